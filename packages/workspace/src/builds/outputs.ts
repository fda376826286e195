import { posix } from 'node:path';
import { ENVIRONMENT_VALUES_FILE, INGRESS_CHART } from '@ws-shared/layout';
import { isRecord, isResource, resourceId, toYamlStream } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import {
  holdsVariable,
  type Deployed,
  type Unseen,
  withNamespaces,
} from '@ws-shared/routing/snapshot';
import { digest } from '../files/content.js';
import type { Environment } from '../config/index.js';
import { applyMethod } from '../deployers/apply-method.js';
import { isEncryptedWhole } from '../deployers/data.js';
import { noteVolatile, onceFor } from '../engine/reads.js';
import { isApplied } from '../deployers/hooks.js';
import { yamlFiles } from '../graph/discover.js';
import type { Inputs } from '../graph/index.js';
import { SourceFiles } from '../locate/files.js';
import { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { LeftOut, Plan, Rendered, UnitProblem } from '../sources/source.js';
import { destinationsOf, type Capabilities, type Unit, type UnitObject } from '../unit.js';
import { faultsAsApplied } from './api-faults.js';
import { Builder } from './builder.js';
import { capabilitiesFor } from './capabilities.js';
import { excuse } from './excuses.js';
import {
  ignoredInputs,
  inArgoNamespace,
  readsOutsideFolder,
  releasesWithoutNamespace,
  unfetchedInputs,
  unreadableValues,
  type BuildDraft,
} from './findings.js';
import { outlineResources, pickResources } from './resources.js';
import { BuiltObjects, type Built } from './objects.js';
import { secretsCopied } from './secrets.js';
import { describe, installsTraefik, namesSpelt, remoteAddresses } from './unseen.js';

/** What a unit gives its cluster, as far as snapshots keep it. */
export interface Output {
  readonly resources: readonly Deployed[];
  /** For each of `resources` that is kept only in part, a digest of the whole. */
  readonly digests: readonly (string | undefined)[];
  readonly images: readonly string[];
  /** Why it does not build. */
  readonly problems: readonly Problem[];
  /** Why nothing of it was built. */
  readonly skipped?: string;
  readonly findings: readonly BuildDraft[];
  /** What it could not show: all of itself, a part, or what a deployer in it stands for. */
  readonly unseen: readonly Unseen[];
  /** The Secret values that its objects or its deployer repeat, and that no output may show. */
  readonly secrets: readonly string[];
  /** Whether it has a build to keep. Its plan alone may show that nothing can be built. */
  readonly hasBuild: boolean;
  /** How long its build took. Missing if that came from the cache. */
  readonly durationMs?: number;
}

export function isBuilt({ problems, skipped }: Pick<Output, 'problems' | 'skipped'>): boolean {
  return problems.length === 0 && skipped === undefined;
}

/** A unit's whole output, with namespaces filled in. */
export type Build =
  | { status: 'built'; text: string; secrets: string[] }
  | { status: 'failed'; problems: Problem[] }
  | { status: 'skipped'; reason: string };

/** Waits for all before it throws, so that no build reads the files any more. */
export async function allSettled<Result>(steps: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(steps);
  return Promise.all(steps);
}

const hasPostBuild = onceFor(({ files, disk }: Repository) =>
  yamlFiles(files).some(disk.matcher(/^[ \t]*postBuild:/m)),
);

const digestOf = onceFor((resource: object) => digest(JSON.stringify(resource)));

const isUnitObject = (value: unknown): value is UnitObject =>
  isRecord(value) && typeof value.unit === 'string' && isResource(value.resource);

function appliedIn(unit: Unit, { objects }: Built): Built['objects'] {
  return objects.filter(({ resource }) => isApplied(unit, resource) && !isEncryptedWhole(resource));
}

/** Turns builds into what snapshots and reports need, with a place for everything. */
export class Outputs {
  readonly locator: Locator;
  readonly builder: Builder;
  readonly objects: BuiltObjects;
  /** Every unit by its id, those too that only lead to others. */
  readonly units = new Map<string, Unit>();
  /** The units that show which APIs a cluster serves. It grows while deployers are followed. */
  peers: readonly Unit[] = [];

  constructor(
    private readonly repo: Repository,
    private readonly environment: (unit: Unit) => Environment | undefined,
  ) {
    const files = new SourceFiles(repo.graph.disk);
    this.locator = new Locator(
      files,
      (id) => this.unit(id),
      (unit) => this.inputs(unit),
    );
    this.builder = new Builder(repo, this.locator, this);
    this.objects = new BuiltObjects(repo, this.builder, this.locator);
  }

  unit(id: string): Unit {
    const unit = this.units.get(id);
    if (unit === undefined) throw new Error(`there is no unit ${id}`);
    return unit;
  }

  inputs(unit: Unit): Inputs {
    return this.builder.inputs(unit);
  }

  /** The units that decide how this one is deployed, at any remove. */
  deciders(unit: Unit): Unit[] {
    const found = new Set([unit]);
    for (const { deployer } of found) {
      for (const id of deployer ? [deployer.unit, ...deployer.reads.units] : [])
        found.add(this.unit(id));
    }
    return [...found].slice(1);
  }

  /** What the unit's charts are told about its cluster. */
  capabilities(unit: Unit): Capabilities {
    const inputsOf = (one: Unit): Inputs => this.inputs(one);
    return capabilitiesFor(this.repo, unit, this.environment(unit), this.peers, inputsOf);
  }

  /** All but files that decides where the unit's fields were written. It holds no id, since a draft's differs. */
  readonly placement = onceFor((unit: Unit): string => {
    const { source, destination, deployer, doubt } = unit;
    const withoutIds = (key: string, value: unknown): unknown =>
      key === 'object' && isUnitObject(value) && this.units.has(value.unit)
        ? this.describe(value)
        : value;
    const holder = deployer && [deployer.id, deployer.field, this.describe(deployer)];
    return digest(JSON.stringify([source, destination.namespace, doubt, holder], withoutIds));
  });

  private describe({ unit, resource }: UnitObject): string[] {
    return [this.placement(this.unit(unit)), digestOf(resource)];
  }

  /** A query about a unit, whose result may point into the unit's files and its deployers'. */
  query<Value>(
    name: string,
    unit: Unit,
    key: unknown,
    work: () => Value | Promise<Value>,
  ): Promise<Value> {
    return this.repo.query(name, [this.placement(unit), key], work);
  }

  /** The unit's objects and nothing else, which needs no line to be found. */
  async resources(unit: Unit): Promise<Deployed[]> {
    return this.deployed(unit, await this.objects.outline(unit));
  }

  private deployed(unit: Unit, built: Built): Deployed[] {
    const usesEnvironmentValues = this.inputs(unit).files.some(
      ({ path }) =>
        path === ENVIRONMENT_VALUES_FILE || path.endsWith(`/${ENVIRONMENT_VALUES_FILE}`),
    );
    const deployed = appliedIn(unit, built).map(
      ({ resource, generated, domains, isChartCrd, unsetVariables }) => ({
        resource,
        generated,
        domains,
        isChartCrd,
        unsetVariables,
        unit: unit.id,
        components: built.components,
        usesEnvironmentValues: usesEnvironmentValues || unit.source.kind === 'manifest',
      }),
    );
    return withNamespaces(deployed, destinationsOf([unit]));
  }

  async output(unit: Unit): Promise<Output> {
    const { plan, key } = await this.builder.recipe(unit);
    const built = await this.objects.outline(unit);
    const resources = this.deployed(unit, built);
    const hasFailed = built.problems.length > 0;
    const outcome = excuse(unit, plan, built.problems, resources.length === 0);
    const skipped = built.skipped ?? outcome.skipped;
    const problems = await this.placed(unit, outcome.problems);

    const parts = plan.leftOut.map((part) => this.unseen(unit, part, part));
    const isWholeMissing =
      hasFailed ||
      (skipped !== undefined &&
        (plan.leftOut.length === 0 ||
          (built.skipped !== undefined && (unit.source.kind === 'kustomize' || !plan.isSettled))));
    if (isWholeMissing) {
      const cause = skipped === undefined ? 'build-failed' : 'skipped';
      parts.push(this.unseen(unit, { cause, reason: skipped ?? 'it does not build' }));
    } else if (unit.doubt !== undefined && skipped === undefined) {
      parts.push(this.unseen(unit, { cause: 'partial', reason: unit.doubt }));
    }
    if (built.objects.some(({ resource }) => isEncryptedWhole(resource))) {
      const reason = 'SOPS has encrypted one of its objects whole, so not even its name is known';
      parts.push(this.unseen(unit, { cause: 'generator', reason }));
    }
    return {
      resources: this.withVariables(unit, await this.withApiFaults(unit, built, resources)),
      digests: appliedIn(unit, built).map((one) => one.digest),
      images: built.images,
      problems,
      skipped,
      findings: await this.findings(unit, plan, resources, problems.length > 0),
      unseen: await Promise.all(parts),
      secrets: built.secrets,
      hasBuild: !plan.isSettled,
      durationMs: this.builder.durations.get(key),
    };
  }

  /** The text of another render, if that differs from the first. Only other people's charts make values up. */
  async secondOutput(unit: Unit): Promise<string | undefined> {
    const recipe = await this.builder.recipe(unit);
    const { usesHelm, charts } = recipe.inputs;
    const isOurs =
      charts.length > 0 && charts.every((name) => posix.basename(name) === INGRESS_CHART);
    if (!usesHelm || isOurs) return undefined;
    const first = await this.builder.render(unit, recipe);
    const second = await this.builder.renderAgain(unit, recipe);
    if (!('text' in first) || !('text' in second) || first.text === second.text) return undefined;
    const build = await this.fullOutput(unit, second);
    return build.status === 'built' ? build.text : undefined;
  }

  async fullOutput(unit: Unit, given?: Rendered): Promise<Build> {
    const recipe = await this.builder.recipe(unit);
    const { plan, inputs } = recipe;
    const severities = this.repo.config.validate?.rules ?? {};
    const unfetched = (await unfetchedInputs(unit, plan, this.locator))
      .filter(({ rule }) => (severities[rule] ?? 'error') === 'error')
      .map(({ message, fix, file, line }) => ({ message, fix, file, line }));
    if (unfetched.length > 0) return { status: 'failed', problems: unfetched };
    const rendered = given ?? (await this.builder.render(unit, recipe));
    if ('skipped' in rendered) return { status: 'skipped', reason: rendered.skipped };
    const found = 'problems' in rendered ? rendered.problems : [];
    const isEmpty =
      plan.reasonToSkip !== undefined &&
      'text' in rendered &&
      outlineResources(rendered.text, unit.path).length === 0;
    const { problems, skipped } = excuse(unit, plan, found, isEmpty);
    if (skipped !== undefined) return { status: 'skipped', reason: skipped };
    if (problems.length > 0)
      return { status: 'failed', problems: await this.placed(unit, problems) };
    const resources =
      'text' in rendered
        ? pickResources(rendered.text, { has: () => true }, unit.path)
        : 'resources' in rendered
          ? rendered.resources
          : [];
    const secrets = secretsCopied({ repo: this.repo, unit, inputs }, resources, undefined);
    if ('text' in rendered && !unit.deployer && unit.source.kind === 'kustomize') {
      return { status: 'built', text: rendered.text, secrets };
    }
    const applied = resources.filter((resource) => isApplied(unit, resource));
    const objects = applied.map((resource) => ({ resource, unit: unit.id }));
    const placed = withNamespaces(objects, destinationsOf([unit]));
    return { status: 'built', text: toYamlStream(placed.map(({ resource }) => resource)), secrets };
  }

  private async findings(
    unit: Unit,
    plan: Plan,
    resources: readonly Deployed[],
    hasFailed: boolean,
  ): Promise<BuildDraft[]> {
    const [inputs, { locator, repo }] = [this.inputs(unit), this];
    const suspects = inArgoNamespace(unit, inputs, resources);
    const misplaced =
      suspects.length > 0
        ? await this.query('chart namespace', unit, suspects, () =>
            releasesWithoutNamespace(unit, this.inputs(unit), suspects, locator),
          )
        : [];
    const unreadable =
      !hasFailed && plan.leftOut.some(({ cause }) => cause === 'chart')
        ? await this.query('values', unit, [], () =>
            unreadableValues(unit, this.inputs(unit), locator),
          )
        : [];
    return [
      ...(await ignoredInputs(unit, inputs, repo, locator)),
      ...(await unfetchedInputs(unit, plan, locator)),
      ...(hasFailed ? [] : await readsOutsideFolder(unit, inputs, repo, locator)),
      ...misplaced,
      ...unreadable,
    ];
  }

  private placed(unit: Unit, problems: readonly UnitProblem[]): Promise<Problem[]> {
    const { locator } = this;
    const { deployer } = unit;
    return Promise.all(
      problems.map(async ({ at = deployer && { field: deployer.field }, ...problem }) => {
        if (problem.file !== undefined) return problem;
        return {
          ...problem,
          ...(await locator.place(at ? locator.field(unit, at) : locator.top(unit))),
        };
      }),
    );
  }

  /** Describes what a unit could not show. Without a `part`, it is about the whole unit. */
  async unseen(unit: Unit, what: LeftOut, part?: LeftOut): Promise<Unseen> {
    const { repo, locator } = this;
    const { cause, reason, kinds } = what;
    const key = [{ ...what, reason: undefined }, part !== undefined, unit.holdsSecrets];
    const described = await this.query('not checked', unit, key, async () => {
      const inputs = this.inputs(unit);
      const { releaseName, ...place } = await describe(unit, what, locator);
      const names = namesSpelt(repo, unit, inputs, locator, part);
      const hidesTraefik = !part && cause !== 'partial' && installsTraefik(repo, inputs);
      return {
        ...place,
        names: releaseName ? [...names, releaseName] : names,
        hasRemoteInput: kinds === undefined && (inputs.remotes.length > 0 || inputs.usesHelm),
        ...remoteAddresses(inputs, what, locator),
        ...(hidesTraefik && { hidesTraefik }),
      };
    });
    return { unit: unit.id, cause, reason, kinds, ...described };
  }

  /** The objects of `output`, in its order and whole but for the schemas of CRDs. Use it in a query. */
  async wholeObjects(unit: Unit): Promise<Deployed[]> {
    const [built, whole] = await Promise.all([
      this.objects.outline(unit),
      this.objects.whole(unit),
    ]);
    // A build that is not kept runs again, and may then fail.
    if (whole.length !== built.objects.length) return (noteVolatile(), []);
    const objects = built.objects.map((one, index) => ({
      ...one,
      resource: whole[index] ?? one.resource,
    }));
    const hasVariables = this.mayBeFilled(unit);
    return this.deployed(unit, { ...built, objects }).map((one) => ({ ...one, hasVariables }));
  }

  /** Gives each object what the API server says against it when the unit's deployer applies it. */
  private async withApiFaults(
    unit: Unit,
    built: Built,
    resources: Deployed[],
  ): Promise<Deployed[]> {
    const isClientSide = ({ resource }: Deployed): boolean => {
      const { tool, way } = applyMethod(unit, resource);
      return tool === 'argocd' && way === 'client-side';
    };
    const sizes =
      built.isLarge && resources.some(isClientSide)
        ? await this.objects.oversized(unit)
        : undefined;
    const outlined = appliedIn(unit, built);
    return resources.map((object, index) => {
      const { resource = object.resource, faults = [] } = outlined[index] ?? {};
      const size = sizes && isClientSide(object) ? sizes[resourceId(resource)] : undefined;
      if (faults.length === 0 && size === undefined) return object;
      const schemaFaults = faultsAsApplied(unit, object.resource, faults, {
        size,
        hasVariables: this.mayBeFilled(unit),
        hasRemoteInput: this.inputs(unit).remotes.length > 0,
      });
      return schemaFaults.length > 0 ? { ...object, schemaFaults } : object;
    });
  }

  /** Without a deployer to say so, any `postBuild` in the repository may fill in a variable. */
  private mayBeFilled(unit: Unit): boolean {
    const { disk } = this.repo;
    return (
      unit.hasVariables ??
      (!unit.deployer &&
        (unit.source.kind === 'manifest' || disk.mentions(this.inputs(unit), /\$\{/)) &&
        hasPostBuild(this.repo))
    );
  }

  private withVariables(unit: Unit, resources: Deployed[]): Deployed[] {
    if (!this.mayBeFilled(unit)) return resources;
    return resources.map((one) => ({
      ...one,
      hasVariables: holdsVariable(JSON.stringify(one.resource)),
    }));
  }
}
