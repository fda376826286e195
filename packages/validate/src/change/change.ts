// The one comparison. `validate --base`, `affected`, `diff`, the watch and the check of a pin are views of it.
import type { Differences, Unit, Workspace } from '@ws-shared/workspace';
import { isBuilt } from '@ws-shared/workspace';
import { pairUnits, type Pair } from './pairing.js';
import { reasonFinder, type Reasons } from './reasons.js';

export interface Sides {
  before: Workspace;
  after: Workspace;
}

/** How one state of a repository differs from another. Nothing has been built for it yet. */
export interface Change extends Sides {
  /** The paths that git says differ. A folder stands for everything below it. */
  paths: readonly string[];
  /** Every unit of either side, with its counterpart. */
  pairs: readonly Pair<Unit>[];
  /** Why a unit of the later side may give another result. Undefined if it cannot. */
  reasons(unit: Unit): Reasons | undefined;
}

/** A unit that the change reaches, on each side that has it. */
export type Reached = Pair<Unit> & {
  /** The changed inputs, as paths, then any other reason, as a sentence. */
  because: string[];
  /** The unit that holds its deployer, if that was not built on the other side. */
  hiddenBy?: Unit;
};

export function compare(
  before: Workspace,
  after: Workspace,
  { paths = [], ignored = [] }: Partial<Pick<Differences, 'paths' | 'ignored'>> = {},
): Change {
  const pairs = pairUnits(before.units, after.units);
  return { before, after, paths, pairs, reasons: reasonFinder(before, after, paths, ignored) };
}

/** Both sides' Secret values, to hide in all that is shown of a change. */
export function secretsOf({ before, after }: Sides): string[] {
  return [...before.secrets, ...after.secrets];
}

/**
 * The units that differ. One that loses its deployer leaves the cluster, so it counts as removed
 * although its folder stays, and one that gains a deployer as added.
 */
export async function reachedUnits(
  change: Change,
  pairs = change.pairs,
  asked = pairs,
): Promise<Reached[]> {
  const { before, after } = change;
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
  for (const { before: old, after: now } of asked) {
    if (old && (now === null || (old.isDeployed && !now.isDeployed))) {
      const hidden = await hiddenBy(old, before, after);
      reached.push({ before: old, after: null, because: [], hiddenBy: hidden });
    } else if (
      now &&
      (old === null || (now.isDeployed && !old.isDeployed && before.hasDeployers))
    ) {
      const hidden = await hiddenBy(now, after, before);
      reached.push({ before: null, after: now, because: [], hiddenBy: hidden });
    } else if (old && now) {
      const { edits = [], settings = [], unknown = [] } = change.reasons(now) ?? {};
      const because = [...edits, ...settings, ...unknown];
      if (because.length > 0) reached.push({ before: old, after: now, because });
    }
  }
  return reached;
}
