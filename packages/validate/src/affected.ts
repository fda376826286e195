import {
  affectedBy,
  changesSince,
  openWorkspace,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import { withAbsentIgnored } from './checkout.js';
import { withRevisions } from './revisions/revision.js';
import { distinctId } from './run/findings.js';

export interface Affected {
  path: string;
  /** Tells it apart from other deployments of its folder, if there are any. */
  unit?: string;
  /** The changed inputs, as paths, then any other reason, as a sentence. */
  because: string[];
}

/** The units that may build to something else than at the base, and why. */
export async function affected(
  root: string,
  base: string,
  options: WorkspaceOptions = {},
): Promise<{ overlays: Affected[]; mergeBase: string }> {
  const listed = await changesSince(root, base);
  const workspace = await openWorkspace(root, options);
  const changes = await withAbsentIgnored(workspace, listed);
  const list = (before?: Workspace): Affected[] =>
    affectedBy(workspace, changes.paths, { ...changes, before }).map(({ unit, because }) => ({
      path: unit.path,
      ...distinctId(unit),
      because,
    }));
  // Only the base's deployers can tell whether a unit is deployed otherwise now.
  const overlays =
    workspace.hasDeployers && changes.paths.length > 0
      ? await withRevisions(workspace, options, async (revisions) =>
          list((await revisions.atBase(changes)).workspace),
        )
      : list();
  return { overlays, mergeBase: changes.mergeBase };
}
