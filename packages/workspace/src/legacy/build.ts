import { availableParallelism } from 'node:os';
import { CONFIG_FILE } from '@ws-shared/layout';
import type { Problem } from '@ws-shared/problems';
import { MissingProgram } from '@ws-shared/system';
import pLimit from 'p-limit';
import type { Repository } from './repository.js';
import { runKustomize } from './kustomize.js';
import { preflight } from '../builds/preflight.js';
import { findProgram } from '../builds/programs.js';

const DEFAULT_TIMEOUT_SECONDS = 120;

/** The one reason to skip that the user asks for. */
export const SKIPPED_OFFLINE = 'it has remote input, and this run is offline';

export type Build =
  | { status: 'built'; text: string }
  | { status: 'failed'; problems: Problem[] }
  | { status: 'skipped'; reason: string };

export interface BuildOptions {
  /** Skip overlays with remote input. */
  offline?: boolean;
  /** How many builds run at once. */
  jobs?: number;
  timeoutSeconds?: number;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export function reasonToSkip(
  { graph, config }: Repository,
  folder: string,
  { offline }: BuildOptions,
): string | undefined {
  const { remotes, plugins } = graph.inputsOf(folder);
  if (offline && remotes.length > 0) return SKIPPED_OFFLINE;
  if (plugins.length === 0 || config.validate?.execPlugins) return undefined;
  return `it runs a kustomize plugin; set validate.execPlugins in ${CONFIG_FILE} to allow that`;
}

async function buildOne(repo: Repository, folder: string, options: BuildOptions): Promise<Build> {
  const seconds =
    options.timeoutSeconds ?? repo.config.validate?.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const limits = { timeoutMs: seconds * 1000, signal: options.signal };
  const { exitCode, stdout, stderr, timedOut } = await runKustomize(repo, folder, limits);
  if (timedOut) {
    const problem = {
      file: repo.graph.node(folder).file,
      message: `did not build within ${seconds} s`,
      fix: `If it needs longer, raise validate.timeout in ${CONFIG_FILE} or pass --timeout.`,
    };
    return { status: 'failed', problems: [problem] };
  }
  if (exitCode === 0) return { status: 'built', text: stdout };
  const { explainFailure } = await import('../builds/failures/explain.js');
  return {
    status: 'failed',
    problems: explainFailure(repo.graph, repo.graph.inputsOf(folder), stderr),
  };
}

/** Hands over each result as it comes, so that the caller need not hold all the text at once. */
export async function buildEach(
  repo: Repository,
  folders: readonly string[],
  options: BuildOptions,
  onBuild: (folder: string, build: Build, durationMs: number) => void,
): Promise<void> {
  const queue: string[] = [];
  const hazardsOf = preflight(repo.graph);
  for (const folder of folders) {
    const reason = reasonToSkip(repo, folder, options);
    if (reason === undefined) queue.push(folder);
    else onBuild(folder, { status: 'skipped', reason }, 0);
  }
  if (queue.length === 0) return;
  const usesHelm = queue.some((folder) => repo.graph.inputsOf(folder).usesHelm);
  const missing = ['kustomize', ...(usesHelm ? ['helm'] : [])].find((name) => !findProgram(name));
  if (missing !== undefined) throw new MissingProgram(missing);

  let done = 0;
  options.onProgress?.(done, queue.length);
  const limit = pLimit(options.jobs ?? availableParallelism());
  const results = await Promise.allSettled(
    queue.map((folder) =>
      limit(async () => {
        options.signal?.throwIfAborted();
        const start = performance.now();
        const problems = hazardsOf(repo.graph.inputsOf(folder));
        const build: Build =
          problems.length > 0
            ? { status: 'failed', problems }
            : await buildOne(repo, folder, options);
        onBuild(folder, build, Math.round(performance.now() - start));
        options.onProgress?.(++done, queue.length);
      }),
    ),
  );
  // Thrown only now, when no build reads the files any more.
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** The full output of each overlay, in the order given. It may hold Secrets, so it is not cached. */
export async function buildOverlays(
  repo: Repository,
  folders: readonly string[],
  options: BuildOptions = {},
): Promise<Map<string, Build>> {
  const builds: [string, Build][] = [];
  await buildEach(repo, folders, options, (folder, build) => builds.push([folder, build]));
  const order = new Map(folders.map((folder, index) => [folder, index]));
  return new Map(builds.sort(([a], [b]) => (order.get(a) ?? 0) - (order.get(b) ?? 0)));
}
