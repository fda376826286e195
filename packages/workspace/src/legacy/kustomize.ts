import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Config } from '../config/index.js';
import { run, type RunResult } from '@ws-shared/system';
import { withoutRepository } from '@ws-shared/system/git';
import type { Repository } from './repository.js';
import { copyInputs } from '../builds/copy.js';

/**
 * Builds are short and run side by side, so Go's collector and its extra threads only cost time.
 * The limit switches the collector back on for a large build.
 */
const GO_SETTINGS = { GOGC: 'off', GOMEMLIMIT: '400MiB', GOMAXPROCS: '1' };

const SAME_EVERYWHERE = {
  // Helm would otherwise take a release's namespace from the user's current cluster context.
  HELM_NAMESPACE: 'default',
  // kustomize runs git to clone a remote base.
  ...withoutRepository(),
  GIT_TERMINAL_PROMPT: '0',
};

export function buildFlags({ validate }: Config): string[] {
  return [
    '--enable-helm',
    `--load-restrictor=${validate?.loadRestrictor ?? 'LoadRestrictionsNone'}`,
    // With the first alone, kustomize leaves an exec function out and still succeeds.
    ...(validate?.execPlugins ? ['--enable-alpha-plugins', '--enable-exec'] : []),
  ];
}

/** Paths in the result's `stderr` are relative to the root. */
export async function runKustomize(
  { graph, config }: Repository,
  folder: string,
  limits: { timeoutMs: number; signal?: AbortSignal },
): Promise<RunResult> {
  const { kustomizations, usesHelm, remotes } = graph.inputsOf(folder);
  // A build that is ended early leaves its temporary files behind.
  const hasTemporaries = usesHelm || remotes.length > 0;
  const scratch = hasTemporaries
    ? await realpath(await mkdtemp(join(tmpdir(), 'ws-shared-')))
    : undefined;
  try {
    const writes = scratch !== undefined && kustomizations.some((node) => node.writes);
    const root = writes ? copyInputs(graph, graph.inputsOf(folder), scratch) : graph.root;
    const result = await run('kustomize', ['build', ...buildFlags(config), join(root, folder)], {
      ...limits,
      cwd: root,
      env: { ...GO_SETTINGS, ...SAME_EVERYWHERE, ...(scratch && { TMPDIR: scratch }) },
    });
    return { ...result, stderr: result.stderr.replaceAll(`${root}/`, '').replaceAll(root, '.') };
  } finally {
    if (scratch !== undefined) await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
