import { memoized } from '@ws-shared/collections';
import { ENVIRONMENT_VALUES_FILE } from '@ws-shared/layout';
import { toYamlStream, type Resource } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import {
  holdsVariable,
  type Deployed,
  type Unseen,
  withNamespaces,
} from '@ws-shared/routing/snapshot';
import { digest } from '../cache/store.js';
import type { Environment } from '../config/index.js';
import { isEncryptedWhole } from '../deployers/data.js';
import { isApplied } from '../deployers/hooks.js';
import { yamlFiles } from '../graph/discover.js';
import type { Inputs } from '../graph/index.js';
import { SourceFiles } from '../locate/files.js';
import { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { LeftOut, Plan, UnitProblem } from '../sources/source.js';
import { destinationsOf, type Unit } from '../unit.js';
import { Builder } from './builder.js';
import type { Built } from './entry.js';
import { excuse } from './excuses.js';
import {
  ignoredInputs,
  inArgoNamespace,
  releasesWithoutNamespace,
  unfetchedInputs,
  unreadableValues,
  type BuildDraft,
} from './findings.js';
import { outlineResources, pickResources } from './resources.js';
import { WholeObjects } from './whole-objects.js';
import { describe, installsTraefik, namesSpelt } from './unseen.js';

/** What a unit gives its cluster, as far as snapshots keep it. */
export interface Output {
  resources: Deployed[];
  /** For each of `resources` that is kept only in part, a digest of the whole. */
  digests: (string | undefined)[];
  /** Why it does not build. */
  problems: readonly Problem[];
  /** Why nothing of it was built. */
  skipped?: string;
  findings: BuildDraft[];
  /** What it could not show: all of itself, a part, or what a deployer in it stands for. */
  unseen: Unseen[];
  cached: boolean;
  /** The next run will find its build in the cache. */
  isStored: boolean;
  durationMs: number;
}

export function isBuilt({ problems, skipped }: Pick<Output, 'problems' | 'skipped'>): boolean {
  return problems.length === 0 && skipped === undefined;
}

/** A unit's whole output, with namespaces filled in. */
export type Build =
  | { status: 'built'; text: string }
  | { status: 'failed'; problems: Problem[] }
  | { status: 'skipped'; reason: string };

/** Waits for all before it throws, so that no build reads the files any more. */
export async function allSettled<Result>(steps: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(steps);
  return Promise.all(steps);
}

const isChecked = (unit: Unit, resource: Resource): boolean =>
  isApplied(unit, resource) && !isEncryptedWhole(resource);

const hasPostBuild = memoized(({ files, contents }: Repository) =>
  yamlFiles(files).some(contents.matcher(/^[ \t]*postBuild:/m)),
);

/** Turns builds into what snapshots and reports need, with a place for everything. */
export class Outputs {
  readonly locator: Locator;
  readonly builder: Builder;
  readonly whole: WholeObjects;
  /** Every unit by its id, those too that only lead to others. */
  readonly units = new Map<string, Unit>();

  constructor(
    private readonly repo: Repository,
    environment: (unit: Unit) => Environment | undefined,
  ) {
    const files = new SourceFiles(repo.graph.disk);
    this.locator = new Locator(
      files,
      (id) => this.unit(id),
      (unit) => this.inputs(unit),
    );
    const { sourcesKey } = this;
    const unit = (id: string): Unit => this.unit(id);
    this.builder = new Builder(repo, this.locator, { unit, environment, sourcesKey });
    this.whole = new WholeObjects(repo, this.builder);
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

  /** All that decides where the unit's fields were written: its files and its deployers'. */
  readonly sourcesKey = memoized((unit: Unit): string => {
    const { source, destination, deployer } = unit;
    const digests = [unit, ...this.deciders(unit)].map((one) =>
      this.repo.contents.digest(this.inputs(one)),
    );
    return digest(
      JSON.stringify([source, destination.namespace, deployer?.id, deployer?.field, digests]),
    );
  });

  mayRemember({ source, holdsSecrets }: Unit): boolean {
    const isPiped = source.kind === 'manifest' && source.text !== undefined;
    return this.repo.store.isEnabled && !holdsSecrets && !isPiped;
  }

  /** Keeps a value between runs, for as long as the unit's files and its deployers' stay the same. */
  remember<Value>(unit: Unit, key: unknown, compute: () => Promise<Value>): Promise<Value> {
    if (!this.mayRemember(unit)) return compute();
    return this.repo.store.remember([key, this.sourcesKey(unit)], compute);
  }

  /** The unit's objects and nothing else, which needs no line to be found. */
  async resources(unit: Unit): Promise<Deployed[]> {
    return this.deployed(unit, await this.builder.build(unit));
  }

  private deployed(unit: Unit, { objects, components }: Built): Deployed[] {
    const usesEnvironmentValues = this.inputs(unit).files.some(
      ({ path }) =>
        path === ENVIRONMENT_VALUES_FILE || path.endsWith(`/${ENVIRONMENT_VALUES_FILE}`),
    );
    const applied = objects.filter(({ resource }) => isChecked(unit, resource));
    const deployed = applied.map(({ resource, generated, domains, isChartCrd }) => ({
      resource,
      generated,
      domains,
      isChartCrd,
      unit: unit.id,
      components,
      usesEnvironmentValues: usesEnvironmentValues || unit.source.kind === 'manifest',
    }));
    return withNamespaces(deployed, destinationsOf([unit]));
  }

  async output(unit: Unit): Promise<Output> {
    const plan = await this.builder.plan(unit);
    const built = await this.builder.build(unit, plan);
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
      resources: this.withVariables(unit, resources),
      digests: built.objects
        .filter(({ resource }) => isChecked(unit, resource))
        .map((one) => one.digest),
      problems,
      skipped,
      findings: await this.findings(unit, plan, resources, problems.length > 0),
      unseen: await Promise.all(parts),
      cached: built.cached,
      isStored: built.isStored,
      durationMs: built.durationMs,
    };
  }

  async fullOutput(unit: Unit): Promise<Build> {
    const plan = await this.builder.plan(unit);
    const severities = this.repo.config.validate?.rules ?? {};
    const unfetched = (await unfetchedInputs(unit, plan, this.locator))
      .filter(({ rule }) => (severities[rule] ?? 'error') === 'error')
      .map(({ message, fix, file, line }) => ({ message, fix, file, line }));
    if (unfetched.length > 0) return { status: 'failed', problems: unfetched };
    const rendered = await this.builder.render(unit, plan);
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
    if ('text' in rendered && !unit.deployer && unit.source.kind === 'kustomize') {
      return { status: 'built', text: rendered.text };
    }
    const resources =
      'text' in rendered
        ? pickResources(rendered.text, { has: () => true }, unit.path)
        : 'resources' in rendered
          ? rendered.resources
          : [];
    const applied = resources.filter((resource) => isApplied(unit, resource));
    const objects = applied.map((resource) => ({ resource, unit: unit.id }));
    const placed = withNamespaces(objects, destinationsOf([unit]));
    return { status: 'built', text: toYamlStream(placed.map(({ resource }) => resource)) };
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
        ? await this.remember(unit, 'chart-namespace', () =>
            releasesWithoutNamespace(unit, inputs, suspects, locator),
          )
        : [];
    const unreadable =
      !hasFailed && plan.leftOut.some(({ cause }) => cause === 'chart')
        ? await this.remember(unit, 'values', () =>
            Promise.resolve(unreadableValues(unit, inputs, locator)),
          )
        : [];
    return [
      ...(await ignoredInputs(unit, inputs, repo, locator)),
      ...(await unfetchedInputs(unit, plan, locator)),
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

  private async unseen(unit: Unit, what: LeftOut, part?: LeftOut): Promise<Unseen> {
    const { repo, locator } = this;
    const { cause, reason, kinds } = what;
    const inputs = this.inputs(unit);
    const key = ['unseen', { ...what, reason: undefined }, unit.doubt];
    const { releaseName, ...described } = await this.remember(unit, key, () =>
      describe(unit, what, locator),
    );
    const names = [
      ...namesSpelt(repo, unit, inputs, locator, part),
      ...(releaseName ? [releaseName] : []),
    ];
    const hasRemoteInput = kinds === undefined && (inputs.remotes.length > 0 || inputs.usesHelm);
    const hidesTraefik = !part && cause !== 'partial' && installsTraefik(repo, inputs);
    return {
      unit: unit.id,
      cause,
      reason,
      kinds,
      ...described,
      names,
      hasRemoteInput,
      ...(hidesTraefik && { hidesTraefik }),
    };
  }

  /** Without a deployer to say so, any `postBuild` in the repository may fill in a variable. */
  private withVariables(unit: Unit, resources: Deployed[]): Deployed[] {
    const { contents } = this.repo;
    const mayBeFilled =
      unit.hasVariables ??
      (!unit.deployer &&
        (unit.source.kind === 'manifest' || contents.mentions(this.inputs(unit), /\$\{/)) &&
        hasPostBuild(this.repo));
    if (!mayBeFilled) return resources;
    return resources.map((one) => ({
      ...one,
      hasVariables: holdsVariable(JSON.stringify(one.resource)),
    }));
  }
}
