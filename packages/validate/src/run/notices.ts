import { SUBMODULE_PATH } from '@ws-shared/layout';
import { differsFromPin } from '@ws-shared/submodule';
import { firstFew } from '@ws-shared/problems';
import type { Workspace } from './workspace.js';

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
