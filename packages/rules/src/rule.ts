import type { Place } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { DraftFinding, NotChecked, RuleDescription } from './finding.js';

export type { DraftFinding, Place };

/** Records a reference that could not be judged. */
export type NoteNotChecked = (reference: Place & Pick<NotChecked, 'reason'>) => void;

/** A rule that reads a snapshot. `reads.ts` declares which of its kinds. */
export interface Rule extends RuleDescription {
  /** Its verdict on one unit can change with another unit's output. */
  acrossOverlays?: true;
  /** The API server refuses the objects that it reports, so they never reach the cluster. */
  isRefusal?: true;
  /**
   * It reports that two values are equal, which stays true whatever Flux puts for a `${VARIABLE}`
   * in them. Any other rule's diagnostic on such a value counts as not checked.
   */
  holdsForVariables?: true;
  check: (snapshot: Snapshot, notChecked: NoteNotChecked) => DraftFinding[];
}
