import type { WorkspaceOptions } from '@ws-shared/workspace';
import type { Gate } from '../verdict.js';
import type { PlanOptions } from './plan.js';

export interface ValidateOptions extends PlanOptions, WorkspaceOptions, Gate {
  /** The ref to compare with. It tells new findings from old, and switches the pin's checks on. */
  base?: string;
  /** `false` leaves `unchecked` empty, which saves looking for each line. The counts stay. */
  listsUnchecked?: boolean;
  /** An overlay that nothing here deploys counts like any other. */
  keepsSeverities?: boolean;
  /** Says what could not be checked, and why. */
  onNotice?: (notice: string) => void;
}
