import type { Place } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { DraftFinding, NotChecked, RuleDescription } from './finding.js';

export type { DraftFinding, Place };

/** Records a reference that could not be judged. */
export type NoteNotChecked = (reference: Place & Pick<NotChecked, 'reason'>) => void;

/** A rule that reads a snapshot. `reads.ts` declares which of its kinds. */
export interface Rule extends RuleDescription {
  /** The rule's findings in one unit can change with another unit's output. */
  acrossOverlays?: true;
  /** The API server refuses the objects that it reports, so they never reach the cluster. */
  isRefusal?: true;
  /**
   * The rule's findings stay true whatever Flux puts for a `${VARIABLE}`, as when two values are
   * equal. Any other rule's finding on such a value counts as not checked.
   */
  holdsForVariables?: true;
  check: (snapshot: Snapshot, notChecked: NoteNotChecked) => DraftFinding[];
}
