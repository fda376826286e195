import { SUBMODULE_PATH } from '@ws-shared/layout';
import { MissingProgram, run } from '@ws-shared/system';
import { firstFew } from '@ws-shared/problems';
import type { Workspace } from './workspace.js';

async function differsFromPin(root: string): Promise<boolean> {
  const args = ['diff', '--quiet', '--ignore-submodules=none', '--', SUBMODULE_PATH];
  try {
    return (await run('git', ['--no-optional-locks', ...args], { cwd: root })).exitCode === 1;
  } catch (error) {
    if (error instanceof MissingProgram) return false;
    throw error;
  }
}

/** Why a run may not tell the whole truth about what the cluster will get. */
export async function noticesOf(
  workspace: Workspace,
  targets: readonly string[],
): Promise<string[]> {
  const { graph, root } = workspace.repo;
  const notices: string[] = [];
  const reported = new Set(targets);
  const unseen = workspace.unbuilt().filter((path) => !reported.has(path));
  if (unseen.length > 0) {
    notices.push(
      `routes were not compared with ${firstFew(unseen)}, which failed to build or were skipped`,
    );
  }
  const usesSubmodule = targets.some(
    (path) => graph.has(path) && graph.inputsOf(path).usesSubmodule,
  );
  const isMounted = (): boolean => graph.disk.locate(SUBMODULE_PATH, '.git').type !== 'missing';
  if (usesSubmodule && isMounted() && (await differsFromPin(root))) {
    notices.push(
      `${SUBMODULE_PATH} differs from its pin, and was checked as it is on disk; see "ws-shared status"`,
    );
  }
  return notices;
}
