import { availableParallelism } from 'node:os';
import { UserError, type Problem } from '@ws-shared/problems';
import { MissingProgram } from '@ws-shared/system';
import { hideQuotedSecrets } from '@ws-shared/system/secrets';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Keeping } from '../engine/engine.js';
import { noteVolatile, onceFor } from '../engine/reads.js';
import type { UnreachedRemote } from '../fetch/failure.js';
import { digestOf } from '../files/content.js';
import type { Inputs } from '../graph/index.js';
import type { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import { generated } from '../sources/generated.js';
import { helm } from '../sources/helm.js';
import { kustomize } from '../sources/kustomize.js';
import { directory, manifest } from '../sources/manifests.js';
import { settled, type Plan, type Rendered, type SourceKind } from '../sources/source.js';
import type { Capabilities, Source, Unit } from '../unit.js';
import { preflight } from './preflight.js';
import { refusals } from './refusals.js';
import { secretOrigins } from './secrets.js';

const SOURCE_KINDS = { kustomize, helm, directory, manifest, generated };

function sourceKind(source: Source): SourceKind<Source> {
  return SOURCE_KINDS[source.kind];
}

/** What a build needs to know of the other units. */
interface Surroundings {
  capabilities(unit: Unit): Capabilities;
  /** All but files that decides where a unit's fields were written. */
  placement(unit: Unit): string;
}

/** How a unit is built in this run. */
export interface Recipe {
  plan: Plan;
  inputs: Inputs;
  /** A digest of all that decides the program's output. Units with one such key share one build. */
  buildKey: string;
  /** A digest of all that decides the unit's output, with what Flux does to it after the build. */
  key: string;
}

const hasFailed = (rendered: Rendered): boolean => 'problems' in rendered && !!rendered.problems[0];

/** Whoever holds a clone can open its cache, and need not have access to its remote bases. */
export function mayHoldRemoteSecret({ fetches }: Plan, rendered: Rendered): boolean {
  return fetches === true && 'text' in rendered && /Secret/.test(rendered.text);
}

const keeping = (plan: Plan): Keeping<Rendered> => ({
  mayKeep: (rendered) => !hasFailed(rendered) && !mayHoldRemoteSecret(plan, rendered),
  isBulky: true,
});

/** Runs kustomize and Helm, each distinct build once, unless an earlier run has stored its output. */
export class Builder {
  /** How long each build of this run took, by its `buildKey`. */
  readonly durations = new Map<string, number>();
  private readonly progress = { done: 0, total: 0 };
  /** Holds the number of programs that run at once to `--jobs`. */
  readonly limit: LimitFunction;
  private readonly hazardsIn: (inputs: Inputs) => Promise<Problem[]>;

  constructor(
    private readonly repo: Repository,
    private readonly locator: Locator,
    private readonly around: Surroundings,
  ) {
    this.limit = pLimit(repo.options.jobs ?? availableParallelism());
    this.hazardsIn = preflight(repo.graph);
  }

  private readonly inputsOfSource = onceFor((source: Source) =>
    sourceKind(source).inputs(source, this.repo),
  );

  /** All that a unit's build reads. */
  inputs({ source }: Unit): Inputs {
    return this.inputsOfSource(source);
  }

  readonly recipe = onceFor((unit: Unit) => this.recipeWithout(unit, []));

  /** The program's whole output, or why there is none. */
  async render(unit: Unit, recipe: Recipe): Promise<Rendered> {
    const { plan, key, buildKey } = recipe;
    if (plan.isSettled) return plan.render();
    const { engine } = this.repo;
    let isOwn = false;
    let built: Rendered | undefined;
    const run = (): Promise<Rendered> => this.queued(plan, () => this.run(unit, recipe));
    const build = (): Promise<Rendered> =>
      engine.query('build', buildKey, () => ((isOwn = true), run()), keeping(plan));
    // A failure points into the unit's deployer, so units do not share one.
    const explain = async (): Promise<Rendered | undefined> => {
      built = await build();
      return !hasFailed(built) ? undefined : isOwn ? built : run();
    };
    const mayKeep = (failure?: Rendered): boolean => failure !== undefined && hasFailed(failure);
    const placed = [key, this.around.placement(unit)];
    const failure = await engine.query('failure', placed, explain, { mayKeep });
    return failure ?? withPostBuild(built ?? (await build()), unit.source);
  }

  /** Another run of the program on the same input, which shows what a chart makes up each time. */
  async renderAgain(unit: Unit, recipe: Recipe): Promise<Rendered> {
    const { plan, buildKey } = recipe;
    if (plan.isSettled) return plan.render();
    const again = { ...recipe, buildKey: `${buildKey} again` };
    const run = (): Promise<Rendered> => this.queued(plan, () => this.run(unit, again));
    const built = await this.repo.engine.query('build', again.buildKey, run, keeping(plan));
    return withPostBuild(built, unit.source);
  }

  /** `lost` is the remote input that earlier attempts of this run failed to get. */
  private async recipeWithout(unit: Unit, lost: readonly UnreachedRemote[]): Promise<Recipe> {
    const { repo, locator } = this;
    const { source } = unit;
    const [inputs, capabilities] = [this.inputs(unit), this.around.capabilities(unit)];
    const context = { repo, unit, inputs, capabilities, locator };
    const problems = await refusals(context);
    const plan =
      problems.length > 0
        ? settled({ problems })
        : await sourceKind(source).plan(source, context, lost);
    // A remote base may use Helm without our seeing it.
    const mayUseHelm = plan.fetches && repo.installed.includes('helm');
    const programs = new Set([...plan.programs, ...(mayUseHelm ? ['helm'] : [])]);
    const { observer, store } = repo.engine;
    // A program does not change within a run, so only a result that outlives it needs the version.
    const versions = store.isOnDisk
      ? [...programs].map((name) => observer.ask('version', name))
      : [];
    const parts = [
      source.kind,
      plan.key,
      plan.leftOut.map(({ mention }) => mention),
      repo.disk.digest(inputs),
      await Promise.all(versions),
    ];
    const buildKey = digestOf(parts);
    const key = digestOf([buildKey, 'postBuild' in source && source.postBuild, unit.secrets]);
    const recipe = { plan, inputs, buildKey, key };
    const rendered = plan.fetches && (await this.render(unit, recipe));
    const unreached = rendered && 'problems' in rendered && rendered.problems[0]?.unreached;
    return unreached ? this.recipeWithout(unit, [...lost, unreached]) : recipe;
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

  private async run(unit: Unit, { plan, inputs, buildKey }: Recipe): Promise<Rendered> {
    const start = performance.now();
    const hazards = plan.programs.length > 0 ? await this.hazardsIn(inputs) : [];
    const rendered: Rendered = hazards.length > 0 ? { problems: hazards } : await plan.render();
    this.durations.set(buildKey, Math.round(performance.now() - start));
    const mayPass = 'problems' in rendered && (rendered.mayPass || plan.fetches);
    if (plan.isVolatile || mayPass) noteVolatile();
    if (!('problems' in rendered) || plan.programs.length === 0) return rendered;
    const origins = secretOrigins(this.repo, unit, inputs);
    const problems = rendered.problems.map((problem) => ({
      ...problem,
      message: hideQuotedSecrets(problem.message, origins),
    }));
    return { problems };
  }
}

async function withPostBuild(built: Rendered, source: Source): Promise<Rendered> {
  if (!('text' in built) || !('postBuild' in source) || !source.postBuild) return built;
  const { applyPostBuild } = await import('../deployers/flux/post-build.js');
  try {
    return applyPostBuild(built.text, source.postBuild);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { problems: error.problems.map(({ message, fix }) => ({ message, fix })) };
  }
}
