import type { Place } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { DraftFinding, NotChecked, RuleDescription } from './finding.js';

export type { DraftFinding, Place };

/** Records a reference that could not be judged. */
export type NoteNotChecked = (reference: Place & Pick<NotChecked, 'reason'>) => void;

export interface Rule extends RuleDescription {
  /** Its verdict on one unit can change with another unit's output. */
  acrossOverlays?: true;
  /** The kind whose absence it reports. With the rule off, the cluster is taken to have them all. */
  seeks?: string;
  /** The API server refuses the objects that it reports, so they never reach the cluster. */
  isRefusal?: true;
  /**
   * It reports that two values are equal, which stays true whatever Flux puts for a `${VARIABLE}`
   * in them. Any other rule's diagnostic on such a value counts as not checked.
   */
  holdsForVariables?: true;
  check: (snapshot: Snapshot, notChecked: NoteNotChecked) => DraftFinding[];
}
