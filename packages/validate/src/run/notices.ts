import { SUBMODULE_PATH } from '@ws-shared/layout';
import { firstFew } from '@ws-shared/problems';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Workspace } from '@ws-shared/workspace';
import type { Plan } from './plan.js';

/** Why a run may not tell the whole truth about what the cluster will get. */
export async function noticesOn(
  workspace: Workspace,
  { targets }: Plan,
  snapshots: readonly Snapshot[],
): Promise<string[]> {
  const notices: string[] = [];
  const reported = new Set(targets.map(({ id }) => id));
  const lists = new Set(snapshots.flatMap(({ unseen, elsewhere }) => [unseen, elsewhere?.unseen]));
  const unbuilt = [...lists]
    .flatMap((list) => list ?? [])
    .filter(({ unit, cause }) => !reported.has(unit) && ['build-failed', 'skipped'].includes(cause))
    .map(({ unit }) => unit);
  if (unbuilt.length > 0) {
    const names = firstFew([...new Set(unbuilt)].sort());
    notices.push(
      `conflicts with the routes of ${names} were not checked, since those were not built`,
    );
  }
  const usesSubmodule = targets.some((unit) => workspace.inputs(unit).usesSubmodule);
  if (usesSubmodule && (await workspace.differsFromPin())) {
    notices.push(
      `${SUBMODULE_PATH} differs from its pin, and was checked as it is on disk; see "ws-shared status"`,
    );
  }
  return notices;
}
