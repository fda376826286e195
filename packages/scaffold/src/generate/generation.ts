import { environmentNamed, type Config } from '@ws-shared/workspace/config';
import { CONFIG_FILE } from '@ws-shared/layout';
import { locateProblems } from '@ws-shared/manifests/positions';
import { formatProblem, Refusal, type Problem } from '@ws-shared/problems';
import type { Draft } from '../files/index.js';
import { kustomizationFolders } from '../overlays/kustomization.js';
import { readConfig } from '../overlays/environment.js';

/** One run of `generate`. */
export interface Generation {
  draft: Draft;
  config: Config;
  /** The environments to generate, if not all. */
  only?: readonly string[];
  /** The folder of every kustomization. */
  kustomizations: string[];
  /** What git ignores. */
  ignored?: ReadonlySet<string>;
  /** Domains that an environment no longer has. */
  oldSuffixes: string[];
  /** Every generated file, changed or not. */
  files: string[];
  /** A problem with no `file` is about the config. */
  problems: Problem[];
}

export function startGeneration(
  draft: Draft,
  environments: readonly string[] = [],
  ignored?: ReadonlySet<string>,
): Generation {
  const config = readConfig(draft);
  const names = environments.map((name) => environmentNamed(config, name).name);
  const kustomizations = kustomizationFolders(draft, '.', ignored);
  const only = names.length > 0 ? names : undefined;
  return { draft, config, only, kustomizations, ignored, oldSuffixes: [], files: [], problems: [] };
}

/** Runs a step, and keeps its refusal so that all problems are shown at once. */
export function attempt<T>(generation: Generation, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    generation.problems.push(...error.problems);
    return undefined;
  }
}

export function refuseIfFailed({ problems, config }: Generation): void {
  if (problems.length === 0) return;
  const located = problems.flatMap((problem) =>
    problem.file === undefined ? locateProblems([problem], config.text, CONFIG_FILE) : problem,
  );
  const distinct = new Map(located.map((problem) => [formatProblem(problem), problem]));
  throw new Refusal([...distinct.values()]);
}
