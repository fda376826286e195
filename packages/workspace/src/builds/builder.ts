import { availableParallelism } from 'node:os';
import { posix } from 'node:path';
import { cached, memoized } from '@ws-shared/collections';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import type { Resource } from '@ws-shared/manifests';
import { UserError, type Problem } from '@ws-shared/problems';
import { MissingProgram } from '@ws-shared/system';
import { hideQuotedSecrets, hideSecrets, rememberCopies } from '@ws-shared/system/secrets';
import pLimit, { type LimitFunction } from 'p-limit';
import { forgetDeployment } from '../cache/deployment.js';
import { entryName } from '../cache/store.js';
import type { Environment } from '../config/index.js';
import type { UnreachedRemote } from '../fetch/failure.js';
import type { Inputs } from '../graph/index.js';
import type { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import { helm } from '../sources/helm.js';
import { kustomize } from '../sources/kustomize.js';
import { directory, manifest } from '../sources/manifests.js';
import type { Plan, Rendered, SourceKind, UnitProblem } from '../sources/source.js';
import type { Capabilities, Source, Unit } from '../unit.js';
import { capabilitiesFor } from './capabilities.js';
import { crdsIn, entryFor, holdsData, type Built, type Entry } from './entry.js';
import { preflight } from './preflight.js';
import { outlineResources } from './resources.js';
import { secretOrigins, sourceFiles } from './secret-origins.js';

const SOURCE_KINDS = { kustomize, helm, directory, manifest };

function sourceKind(source: Source): SourceKind<Source> {
  return SOURCE_KINDS[source.kind];
}

/** What a build needs to know of the other units. */
interface Surroundings {
  unit(id: string): Unit;
  environment(unit: Unit): Environment | undefined;
  /** All that decides where a unit's fields were written. */
  sourcesKey(unit: Unit): string;
}

/** Builds units, each distinct source once, and through the cache where every input is as it was. */
export class Builder {
  private readonly builds = new Map<string, Promise<Built>>();
  private readonly progress = { done: 0, total: 0 };
  private readonly limit: LimitFunction;
  private readonly hazardsIn: (inputs: Inputs) => Promise<Problem[]>;

  constructor(
    private readonly repo: Repository,
    private readonly locator: Locator,
    private readonly around: Surroundings,
  ) {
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
    const environment = this.around.environment(unit);
    return capabilitiesFor(this.repo, unit.source, this.inputs(unit), environment);
  }

  async plan(unit: Unit, lost: readonly UnreachedRemote[] = []): Promise<Plan> {
    const { repo, locator } = this;
    const [inputs, capabilities] = [this.inputs(unit), this.capabilities(unit)];
    const context = { repo, unit, inputs, capabilities, locator };
    const plan = await sourceKind(unit.source).plan(unit.source, context, lost);
    const unreached = plan.fetches && (await this.build(unit, plan)).problems[0]?.unreached;
    return unreached ? this.plan(unit, [...lost, unreached]) : plan;
  }

  /** What snapshots need of the unit's output. `onRender` gets the whole, if it is built just now. */
  async build(unit: Unit, given?: Plan, onRender?: (rendered: Rendered) => void): Promise<Built> {
    const plan = given ?? (await this.plan(unit));
    const { source, deployer } = unit;
    const { store, memory } = this.repo;
    const postBuild = 'postBuild' in source ? source.postBuild : undefined;
    const omitted = plan.leftOut.map(({ mention }) => mention);
    const recipe = JSON.stringify([source.kind, plan.key, omitted, postBuild]);
    return cached(this.builds, recipe, async () => {
      const key = await this.cacheKey(unit, plan, recipe);
      const known = { cached: true, isStored: true, durationMs: 0 };
      const entry = key && (store.read(key) as Entry | undefined);
      if (entry) return { ...entry, problems: [], ...known, key };
      const failure = key && (store.read(this.failureKey(unit, key)) as Entry | undefined);
      if (failure) return { problems: [], ...failure, ...known };

      const built = await this.queued(plan, () => this.buildAnew(unit, plan, key, onRender));
      if (!built.isStored && !plan.isSettled) memory.observer.isRepeatable = false;
      if (deployer && built.hasSecretInDeployer) await this.forget(this.around.unit(deployer.unit));
      return built;
    });
  }

  /** The whole output. It may hold Secrets, so it is never cached. */
  async render(unit: Unit, given?: Plan): Promise<Rendered> {
    const plan = given ?? (await this.plan(unit));
    let fresh: Rendered | undefined;
    await this.build(unit, plan, (whole) => (fresh = whole));
    const rendered = fresh ?? (await this.queued(plan, () => this.renderNow(unit, plan)));
    if ('problems' in rendered && rendered.mayPass) this.repo.memory.observer.isRepeatable = false;
    const origins = secretOrigins(this.repo, unit, this.inputs(unit));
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

  private async cacheKey(unit: Unit, plan: Plan, recipe: string): Promise<string | undefined> {
    const { store, contents, memory, installed } = this.repo;
    if (!store.isEnabled || plan.isVolatile || unit.holdsSecrets) return undefined;
    const inputs = this.inputs(unit);
    // A remote base may use Helm without our seeing it.
    const mayUseHelm = inputs.remotes.length > 0 && installed.includes('helm');
    const programs = [...new Set([...plan.programs, ...(mayUseHelm ? ['helm'] : [])])];
    const contentDigest = contents.digest(inputs);
    const versions = await Promise.all(
      programs.map((name) => memory.observer.ask('version', name)),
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
    return entryName('failure', key, this.around.sourcesKey(unit), neighbours, submodule);
  }

  private async queued<Result>({ programs }: Plan, step: () => Promise<Result>): Promise<Result> {
    if (programs.length === 0) return step();
    const { progress, repo } = this;
    const missing = programs.find((name) => !repo.installed.includes(name));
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

  /** Only a unit's output shows that a value in its deployer is a Secret's, and by then that is cached. */
  private async forget(holder: Unit): Promise<void> {
    forgetDeployment(this.repo);
    const { key } = await this.build(holder);
    if (key) this.repo.store.remove(key);
  }

  private async renderNow(unit: Unit, plan: Plan): Promise<Rendered> {
    const { source, holdsSecrets } = unit;
    const hazards = plan.programs.length > 0 ? await this.hazardsIn(this.inputs(unit)) : [];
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
    const origins = { sources: sourceFiles(this.repo, this.inputs(unit)), holdsSecrets };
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
    const { repo, locator } = this;
    const inputs = this.inputs(unit);
    const start = performance.now();
    const rendered = await this.renderNow(unit, plan);
    onRender?.(rendered);
    const problems = 'problems' in rendered ? [...rendered.problems] : [];
    let resources = 'resources' in rendered ? rendered.resources : [];
    try {
      if ('text' in rendered) resources = outlineResources(rendered.text, unit.path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const file = inputs.kustomizations[0]?.file;
      problems.push(
        ...error.problems.map(({ message }) => ({ file, message: `its output ${message}` })),
      );
    }
    // Parsed strings are slices that would keep the whole of the build's text in memory.
    const [entry, data] = JSON.parse(
      JSON.stringify([
        entryFor({ repo, unit, inputs, locator }, resources, rendered),
        resources.filter(holdsData),
      ]),
    ) as [Entry, Resource[]];
    const hasSecretInDeployer =
      unit.deployer && rememberCopies(resources, { kept: unit.deployer.resource.spec });
    const leaks =
      rememberCopies(resources, { ...secretOrigins(repo, unit, inputs), kept: entry }) ||
      hasSecretInDeployer;
    const skipped = 'skipped' in rendered ? rendered.skipped : undefined;
    const isWhole = problems.length === 0 && !skipped;
    const words = JSON.stringify(problems);
    // Charts are pulled beforehand, and an offline run leaves all other remote input out.
    const fetches = !repo.options.offline && inputs.remotes.some(({ role }) => role !== 'chart');
    const isLasting =
      isWhole ||
      (!('mayPass' in rendered && rendered.mayPass) && !fetches && hideSecrets(words) === words);
    const isStored = !!key && isLasting && !leaks && repo.contents.isUntouched(inputs);
    if (isStored && isWhole) repo.store.write(key, entry);
    else if (isStored)
      repo.store.write(this.failureKey(unit, key), { ...entry, problems, skipped });
    return {
      ...entry,
      problems,
      skipped,
      cached: false,
      isStored,
      durationMs: Math.round(performance.now() - start),
      key: isStored && isWhole ? key : undefined,
      data,
      crds: crdsIn(rendered),
      hasSecretInDeployer,
    };
  }
}
