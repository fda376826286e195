// Tells what a change reaches from what was not checked before it either.
import { isWithin } from '@ws-shared/layout';
import type { Unseen } from '@ws-shared/routing/snapshot';
import type { Unit, Workspace } from '@ws-shared/workspace';

export interface Reach {
  /** The paths that differ from the base. */
  paths: readonly string[];
  /** Why the change reaches each unit, as `affectedBy` gives it in `changes`. */
  units: ReadonlyMap<Unit, readonly string[]>;
}

/** The field for an entry of the report. Without a base there is none. */
type Mark = { isChanged?: boolean };

export function markUnit(reach: Reach | undefined, unit: Unit): Mark {
  return reach ? { isChanged: reach.units.has(unit) } : {};
}

export function markPath(reach: Reach | undefined, path: string): Mark {
  return reach ? { isChanged: reach.paths.some((changed) => isWithin(changed, path)) } : {};
}

/** One unit may hold a hundred deployers, and an edit to one's file does not reach the others. */
export function markPart(
  reach: Reach | undefined,
  workspace: Workspace,
  unit: Unit,
  { cause, file }: Unseen,
): Mark {
  const changes = reach?.units.get(unit);
  if (!changes || (cause !== 'generator' && cause !== 'other-repository')) {
    return markUnit(reach, unit);
  }
  const { files } = workspace.inputs(unit);
  const isNeighbour = (change: string): boolean =>
    change !== file && files.some(({ path, role }) => path === change && role === 'resource');
  return { isChanged: !changes.every(isNeighbour) };
}
