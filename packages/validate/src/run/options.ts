import type { FailOn } from '@ws-shared/rules/outcomes';
import type { WorkspaceOptions } from '@ws-shared/workspace';
import type { Gate } from '../verdict.js';
import type { PlanOptions } from './plan.js';

export interface ValidateOptions extends PlanOptions, WorkspaceOptions, Gate {
  /** The ref to compare with. It tells new findings from old, and switches the pin's checks on. */
  base?: string;
  /** `false` leaves `unchecked` empty, which saves looking for each line. The counts stay. */
  listsUnchecked?: boolean;
  /** With a base: also work out what the change does. `resources` adds each object's changed fields, which costs most. */
  describes?: 'effects' | 'resources';
  /** With a base: these become errors. */
  failOn?: readonly FailOn[];
  /** Also lists the Helm values that have done nothing all along, which costs renders. */
  verbose?: boolean;
  /** An overlay that nothing here deploys counts like any other. */
  keepsSeverities?: boolean;
  /** Says what could not be checked, and why. */
  onNotice?: (notice: string) => void;
}
