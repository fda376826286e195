import { openWorkspace, type WorkspaceOptions } from '@ws-shared/workspace';
import { readBase } from '@ws-shared/workspace/commit';
import { allowedByBase } from './change/allowances.js';
import { changeSince } from './change/base.js';
import { allReasons } from './change/reasons.js';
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
  ref: string,
  options: WorkspaceOptions = {},
): Promise<{ overlays: Affected[]; mergeBase: string }> {
  const base = await readBase(root, ref);
  const allowed = await allowedByBase(root, base, options);
  const change = await changeSince(await openWorkspace(root, allowed.options), base);
  // Only the base's deployers can tell whether a unit is deployed otherwise now.
  if (change.refusal && change.after.hasDeployers) throw change.refusal;
  const overlays = change.after.units.flatMap((unit) => {
    const reasons = change.reasons(unit);
    return reasons ? { path: unit.path, ...distinctId(unit), because: allReasons(reasons) } : [];
  });
  return { overlays, mergeBase: base.mergeBase };
}
