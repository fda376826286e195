import { availableParallelism } from 'node:os';
import { posix } from 'node:path';
import { cached, memoized } from '@ws-shared/collections';
import { INGRESS_CHART, SUBMODULE_PATH } from '@ws-shared/layout';
import { entriesAt, resourceId, type Resource } from '@ws-shared/manifests';
import { UserError, type Problem } from '@ws-shared/problems';
import { ROUTE_KINDS } from '@ws-shared/routing';
import { keptFields, type ComponentUse, type Deployed } from '@ws-shared/routing/snapshot';
import { MissingProgram } from '@ws-shared/system';
import {
  hideQuotedSecrets,
  hideSecrets,
  rememberCopies,
  rememberHandedOn,
  type SecretOrigins,
  type SourceFile,
} from '@ws-shared/system/secrets';
import pLimit, { type LimitFunction } from 'p-limit';
import { digest, entryName } from '../cache/store.js';
import { toolVersion } from '../cache/versions.js';
import type { Environment } from '../config/index.js';
import { readData } from '../deployers/data.js';
import type { Inputs } from '../graph/index.js';
import type { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import { ChartCache } from '../sources/chart-cache.js';
import { helm } from '../sources/helm.js';
import { kustomize } from '../sources/kustomize.js';
import { directory, manifest } from '../sources/manifests.js';
import type { Plan, Rendered, SourceKind, UnitProblem } from '../sources/source.js';
import type { Capabilities, Source, Unit } from '../unit.js';
import { capabilitiesFor } from './capabilities.js';
import { componentUse } from './components.js';
import { preflight } from './preflight.js';
import { findProgram } from './programs.js';
import { crdTexts, findCrd, outline, outlineResources, pickResources } from './resources.js';

const SOURCE_KINDS = { kustomize, helm, directory, manifest };

function sourceKind(source: Source): SourceKind<Source> {
  return SOURCE_KINDS[source.kind];
}

/** What is cached of a build. It holds no Secret's values. */
interface Entry {
  objects: Pick<Deployed, 'resource' | 'generated' | 'domains'>[];
  components?: ComponentUse;
  problems?: UnitProblem[];
  skipped?: string;
}

export interface Built extends Entry {
  problems: UnitProblem[];
  cached: boolean;
  durationMs: number;
  /** Its name in the cache, if it may be kept there. */
  key?: string;
  /** The ConfigMaps and Secrets of a fresh build, whole. */
  data?: Resource[];
  /** The CRDs of a fresh build, whole. */
  crds?: (Resource | string)[];
}

const holdsData = ({ kind }: Resource): boolean => kind === 'ConfigMap' || kind === 'Secret';

function crdsIn(rendered: Rendered): (Resource | string)[] {
  if ('text' in rendered) return crdTexts(rendered.text);
  return 'resources' in rendered
    ? rendered.resources.filter(({ kind }) => kind === 'CustomResourceDefinition')
    : [];
}

function withoutValues(secret: Resource): Resource {
  const blanked = ['data', 'stringData']
    .filter((key) => key in secret)
    .map(
      (key) =>
        [key, Object.fromEntries(entriesAt(secret, key).map(([name]) => [name, 'ENC[]']))] as const,
    );
  return { ...secret, ...Object.fromEntries(blanked), sops: {} };
}

/** Builds units, each distinct source once, and through the cache where every input is as it was. */
export class Builder {
  /** Each unit's name in the cache, by its id. */
  private readonly keys = new Map<string, string>();
  private readonly builds = new Map<string, Promise<Built>>();
  private readonly versions = new Map<string, Promise<string>>();
  private readonly crds = new Map<string, Promise<Resource | undefined>>();
  private readonly renders = new Map<string, Promise<Rendered>>();
  private readonly progress = { done: 0, total: 0 };
  private readonly charts: ChartCache;
  private readonly limit: LimitFunction;
  private readonly hazardsIn: (inputs: Inputs) => Problem[];

  constructor(
    private readonly repo: Repository,
    private readonly locator: Locator,
    private readonly environment: (unit: Unit) => Environment | undefined,
    /** All that decides where a unit's fields were written. */
    private readonly sourcesKey: (unit: Unit) => string,
  ) {
    this.charts = new ChartCache(repo);
    this.limit = pLimit(repo.options.jobs ?? availableParallelism());
    this.hazardsIn = preflight(repo.graph);
  }

  private readonly inputsOfSource = memoized((source: Source) =>
    sourceKind(source).inputs(source, this.repo),
  );

  /** All that a unit's build reads. */
  inputs({ source }: Unit): Inputs {
    return this.inputsOfSource(source);
  }

  get hasBuilt(): boolean {
    return this.progress.total > 0;
  }

  capabilities(unit: Unit): Capabilities {
    return capabilitiesFor(this.repo, unit.source, this.inputs(unit), this.environment(unit));
  }

  async plan(unit: Unit): Promise<Plan> {
    const { repo, charts, locator } = this;
    const [inputs, capabilities] = [this.inputs(unit), this.capabilities(unit)];
    return sourceKind(unit.source).plan(unit.source, {
      repo,
      unit,
      inputs,
      capabilities,
      charts,
      locator,
    });
  }

  /** What snapshots need of the unit's output. `onRender` gets the whole, if it is built just now. */
  build(unit: Unit, plan: Plan, onRender?: (rendered: Rendered) => void): Promise<Built> {
    const { source } = unit;
    const postBuild = 'postBuild' in source ? source.postBuild : undefined;
    const omitted = plan.leftOut.map(({ mention }) => mention);
    const recipe = JSON.stringify([source.kind, plan.key, omitted, postBuild]);
    return cached(this.builds, recipe, async () => {
      const key = await this.cacheKey(unit, plan, recipe);
      if (key) this.keys.set(unit.id, key);
      const entry = key && (this.repo.store.read(key) as Entry | undefined);
      if (entry) return { ...entry, problems: [], cached: true, durationMs: 0, key };
      const failure =
        key && (this.repo.store.read(this.failureKey(unit, key)) as Entry | undefined);
      if (failure) return { problems: [], ...failure, cached: true, durationMs: 0 };
      return this.queued(plan, () => this.buildAnew(unit, plan, key, onRender));
    });
  }

  /** The whole output. It may hold Secrets, so it is never cached. */
  async render(unit: Unit, plan: Plan): Promise<Rendered> {
    let fresh: Rendered | undefined;
    await this.build(unit, plan, (whole) => (fresh = whole));
    const rendered = fresh ?? (await this.queued(plan, () => this.renderNow(unit, plan)));
    const origins = this.secretOrigins(unit);
    // Those who show one unit's output cannot see the Secrets that are outside it.
    if ('text' in rendered && (origins.holdsSecrets || origins.sources?.length)) {
      try {
        const resources = outlineResources(rendered.text, unit.path);
        rememberCopies(resources, { ...origins, kept: rendered.text });
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        rememberCopies([], { ...origins, kept: rendered.text });
      }
    }
    return rendered;
  }

  /** A ConfigMap or Secret with its data. An encrypted one has `ENC[]` for each value. */
  async withData(unit: Unit, { kind, metadata }: Resource): Promise<Resource | undefined> {
    const plan = await this.plan(unit);
    const built = await this.build(unit, plan);
    const key = built.key && digest(built.key + resourceId({ apiVersion: '', kind, metadata }));
    const known = key && (this.repo.store.read(key) as Resource | undefined);
    if (known) return known;
    if (built.data === undefined) {
      const rendered = await this.render(unit, plan);
      const wanted = { has: (name: string) => name === 'ConfigMap' || name === 'Secret' };
      if ('text' in rendered) built.data = pickResources(rendered.text, wanted, unit.path);
      else built.data = 'resources' in rendered ? rendered.resources.filter(holdsData) : [];
    }
    const named = built.data.filter(
      (one) => one.kind === kind && one.metadata?.name === metadata?.name,
    );
    const found = named.find((one) => one.metadata?.namespace === metadata?.namespace) ?? named[0];
    if (found === undefined) return undefined;
    if (kind === 'Secret' && !found.sops) {
      // Of Argo CD's own Secrets, a generator hands on only names and addresses.
      const values = found.metadata?.labels?.['argocd.argoproj.io/secret-type']
        ? {}
        : readData(found);
      await rememberHandedOn(Object.values(values).filter((value) => value !== null));
      return found;
    }
    const harmless = kind === 'Secret' ? withoutValues(found) : found;
    const mayKeep =
      !rememberCopies(built.data, { kept: harmless }) &&
      this.repo.contents.isUntouched(this.inputs(unit));
    if (key && mayKeep) this.repo.store.write(key, harmless);
    return harmless;
  }

  /** The name of the unit's build in the cache. Undefined if it may not be kept there. */
  async storedAs(unit: Unit): Promise<string | undefined> {
    return (await this.build(unit, await this.plan(unit))).key;
  }

  /** A CRD of the unit with its schemas. */
  wholeCrd(unit: Unit, name: string): Promise<Resource | undefined> {
    return cached(this.crds, `${unit.id}\0${name}`, async () => {
      const plan = await this.plan(unit);
      const built = await this.build(unit, plan);
      const find = async (): Promise<Resource | undefined> => {
        const rendered = built.crds
          ? undefined
          : cached(this.renders, unit.id, () => this.render(unit, plan));
        return findCrd(rendered ? crdsIn(await rendered) : (built.crds ?? []), name);
      };
      return built.key ? this.repo.store.remember(['crd', built.key, name], find) : find();
    });
  }

  private async cacheKey(unit: Unit, plan: Plan, recipe: string): Promise<string | undefined> {
    const { store, contents } = this.repo;
    if (!store.isEnabled || plan.isVolatile || unit.holdsSecrets) return undefined;
    const inputs = this.inputs(unit);
    // A remote base may use Helm without our seeing it.
    const mayUseHelm = inputs.remotes.length > 0 && findProgram('helm') !== undefined;
    const programs = [...new Set([...plan.programs, ...(mayUseHelm ? (['helm'] as const) : [])])];
    const contentDigest = contents.digest(inputs);
    const versions = await Promise.all(
      programs.map((name) => cached(this.versions, name, () => toolVersion(name, store))),
    );
    return entryName(recipe, versions, contentDigest);
  }

  /** A failure's words also point into the deployer, and suggest the neighbours of a missing file. */
  private failureKey(unit: Unit, key: string): string {
    const { disk } = this.repo.graph;
    const { files, folders } = this.inputs(unit);
    const missing = [...files, ...folders].filter(({ path }) => disk.at(path).type === 'missing');
    const neighbours = missing.map(({ path }) => disk.namesIn(posix.dirname(path)));
    const submodule = missing.length > 0 && disk.namesIn(SUBMODULE_PATH);
    return entryName('failure', key, this.sourcesKey(unit), neighbours, submodule);
  }

  private async queued<Result>({ programs }: Plan, step: () => Promise<Result>): Promise<Result> {
    if (programs.length === 0) return step();
    const { progress, repo } = this;
    const missing = programs.find((name) => !findProgram(name));
    if (missing !== undefined) throw new MissingProgram(missing);
    progress.total += 1;
    return this.limit(async () => {
      repo.options.signal?.throwIfAborted();
      if (progress.done === 0) repo.options.onProgress?.(0, progress.total);
      const result = await step();
      repo.options.onProgress?.(++progress.done, progress.total);
      return result;
    });
  }

  private sourceFiles(unit: Unit): SourceFile[] {
    return this.inputs(unit).files.map(({ path, field }) => ({
      path: this.repo.graph.disk.absolute(path),
      isSecret: /^secretGenerator$/i.test(`${field[0]}`),
    }));
  }

  private secretOrigins(unit: Unit): SecretOrigins {
    const copiesValues = this.inputs(unit).kustomizations.some(({ file }) =>
      this.repo.contents.matches(file, /^(?:replacements|vars):/m),
    );
    return { sources: copiesValues ? this.sourceFiles(unit) : [], holdsSecrets: unit.holdsSecrets };
  }

  /** Only a unit's output shows that a value in its deployer is a Secret's, and by then that is cached. */
  private forgetDeployerWithSecrets({ deployer }: Unit, resources: readonly Resource[]): boolean {
    if (!deployer || !rememberCopies(resources, { kept: deployer.resource.spec })) return false;
    const key = this.keys.get(deployer.unit);
    if (key) this.repo.store.remove(key);
    return true;
  }

  private async renderNow(unit: Unit, plan: Plan): Promise<Rendered> {
    const { source } = unit;
    const hazards = plan.programs.length > 0 ? this.hazardsIn(this.inputs(unit)) : [];
    if (hazards.length > 0) return { problems: hazards, mayPass: true };
    const rendered = await plan.render();
    if ('text' in rendered && 'postBuild' in source && source.postBuild) {
      const { applyPostBuild } = await import('../deployers/flux/post-build.js');
      try {
        return { text: applyPostBuild(rendered.text, source.postBuild) };
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { problems: error.problems.map(({ message, fix }) => ({ message, fix })) };
      }
    }
    if (!('problems' in rendered) || plan.programs.length === 0) return rendered;
    const origins = { sources: this.sourceFiles(unit), holdsSecrets: unit.holdsSecrets };
    const hidden = (problem: UnitProblem): UnitProblem => ({
      ...problem,
      message: hideQuotedSecrets(problem.message, origins),
    });
    return { ...rendered, problems: rendered.problems.map(hidden) };
  }

  private async buildAnew(
    unit: Unit,
    plan: Plan,
    key: string | undefined,
    onRender?: (rendered: Rendered) => void,
  ): Promise<Built> {
    const { contents, store } = this.repo;
    const start = performance.now();
    const rendered = await this.renderNow(unit, plan);
    onRender?.(rendered);
    const problems = 'problems' in rendered ? [...rendered.problems] : [];
    let resources = 'resources' in rendered ? rendered.resources : [];
    try {
      if ('text' in rendered) resources = outlineResources(rendered.text, unit.path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const file = this.inputs(unit).kustomizations[0]?.file;
      problems.push(
        ...error.problems.map(({ message }) => ({ file, message: `its output ${message}` })),
      );
    }
    // Parsed strings are slices that would keep the whole of the build's text in memory.
    const [entry, data] = JSON.parse(
      JSON.stringify([this.entryFor(unit, resources), resources.filter(holdsData)]),
    ) as [Entry, Resource[]];
    const inputs = this.inputs(unit);
    const isFromDeployer = this.forgetDeployerWithSecrets(unit, resources);
    const leaks =
      rememberCopies(resources, { ...this.secretOrigins(unit), kept: entry }) || isFromDeployer;
    const skipped = 'skipped' in rendered ? rendered.skipped : undefined;
    const isWhole = problems.length === 0 && !skipped;
    const isStorable = isWhole && !leaks;
    const words = JSON.stringify(problems);
    const isLastingFailure =
      !isWhole &&
      !leaks &&
      !('mayPass' in rendered && rendered.mayPass) &&
      inputs.remotes.every(({ role }) => role === 'chart') &&
      hideSecrets(words) === words;
    if (key && (isStorable || isLastingFailure) && contents.isUntouched(inputs)) {
      if (isWhole) store.write(key, entry);
      else store.write(this.failureKey(unit, key), { ...entry, problems, skipped });
    }
    const durationMs = Math.round(performance.now() - start);
    return {
      ...entry,
      problems,
      skipped,
      cached: false,
      durationMs,
      key: isStorable ? key : undefined,
      data,
      crds: crdsIn(rendered),
    };
  }

  /** A build shows neither what our chart was given nor which components ran: its sources do. */
  private entryFor(unit: Unit, resources: readonly Resource[]): Entry {
    const inputs = this.inputs(unit);
    const usesChart = inputs.charts.some((name) => posix.basename(name) === INGRESS_CHART);
    const objects = resources.map((resource) => {
      const isTraced = usesChart && ROUTE_KINDS.includes(resource.kind);
      const { generated, domains } = (isTraced && this.locator.origin(unit, resource)) || {};
      return { resource: keptFields(outline(resource)), generated, domains };
    });
    const components = resources.length > 0 ? componentUse(this.repo.graph, inputs) : {};
    return { objects, components };
  }
}
