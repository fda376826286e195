import { affectedBy, isBuilt, type Unit, type Workspace } from '@ws-shared/workspace';
import { pairUnits, type Pair } from '../revisions/pairing.js';

export interface Sides {
  before: Workspace;
  after: Workspace;
}

/** A unit that the change reaches, on each side that has it. */
export type Reached = Pair<Unit> & {
  /** As `affected` gives them. */
  because: string[];
  /** The unit that holds its deployer, if that was not built on the other side. */
  hiddenBy?: Unit;
};

/** Unpinned remote input is the same on both sides, since both are built now. */
function changedUnits({ before, after }: Sides, changed: readonly string[]): Map<Unit, string[]> {
  const entries = affectedBy(after, changed, { before }).flatMap(({ unit, because }) => {
    const { volatile, kustomizations } = after.inputs(unit);
    const isKnown = kustomizations.every(({ undetermined }) => undetermined === undefined);
    const reasons = because.filter((reason) => !isKnown || reason !== volatile);
    return reasons.length > 0 ? [[unit, reasons] as const] : [];
  });
  return new Map(entries);
}

/**
 * One that loses its deployer leaves the cluster, so it counts as removed although its folder stays,
 * and one that gains a deployer as added. Without `changed`, only those that came or went are listed.
 */
export async function reachedUnits(sides: Sides, changed?: readonly string[]): Promise<Reached[]> {
  const { before, after } = sides;
  const reasons = changed ? changedUnits(sides, changed) : new Map<Unit, string[]>();
  const pairs = pairUnits(before.units, after.units);
  const counterparts = new Map<Unit | null, Unit | null>();
  for (const pair of pairs) counterparts.set(pair.before, pair.after).set(pair.after, pair.before);

  const hiddenBy = async (
    unit: Unit,
    own: Workspace,
    other: Workspace,
  ): Promise<Unit | undefined> => {
    const holders = own.deciders(unit).flatMap((decider) => counterparts.get(decider) ?? []);
    await other.load(holders);
    return holders.find((holder) => !isBuilt(other.output(holder)));
  };
  const reached: Reached[] = [];
  for (const { before: old, after: now } of pairs) {
    if (old && (now === null || (old.isDeployed && !now.isDeployed))) {
      const hidden = await hiddenBy(old, before, after);
      reached.push({ before: old, after: null, because: [], hiddenBy: hidden });
    } else if (
      now &&
      (old === null || (now.isDeployed && !old.isDeployed && before.hasDeployers))
    ) {
      const hidden = await hiddenBy(now, after, before);
      reached.push({ before: null, after: now, because: [], hiddenBy: hidden });
    } else if (old && now && reasons.has(now)) {
      reached.push({ before: old, after: now, because: reasons.get(now) ?? [] });
    }
  }
  return reached;
}
