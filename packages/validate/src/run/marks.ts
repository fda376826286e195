// Tells what a change reaches from what was not checked before it either.
import { isWithin } from '@ws-shared/layout';
import type { Unseen } from '@ws-shared/routing/snapshot';
import type { Unit, Workspace } from '@ws-shared/workspace';
import type { Change } from '../change/change.js';

/** The field for an entry of the report. Without a base there is none. */
type Mark = { isChanged?: boolean };

export function markUnit(change: Change | undefined, unit: Unit): Mark {
  return change ? { isChanged: !!change.reasons(unit)?.edits.length } : {};
}

export function markPath(change: Change | undefined, path: string): Mark {
  return change ? { isChanged: change.paths.some((changed) => isWithin(changed, path)) } : {};
}

/** One unit may hold a hundred deployers, and an edit to one's file does not reach the others. */
export function markPart(
  change: Change | undefined,
  workspace: Workspace,
  unit: Unit,
  { cause, file }: Unseen,
): Mark {
  const changes = change?.reasons(unit)?.edits;
  if (!changes?.length || (cause !== 'generator' && cause !== 'other-repository')) {
    return markUnit(change, unit);
  }
  const { files } = workspace.inputs(unit);
  const isNeighbour = (edit: string): boolean =>
    edit !== file && files.some(({ path, role }) => path === edit && role === 'resource');
  return { isChanged: !changes.every(isNeighbour) };
}
