import type { Finding, NotChecked } from '@ws-shared/rules';
import type { Workspace, WorkspaceOptions } from '@ws-shared/workspace';
import type { ReportedFinding } from '../report.js';
import type { Gate } from '../verdict.js';
import type { PlanOptions } from './plan.js';

/** What a run's findings were made from, so that a later run can be compared with it. */
export interface Located {
  workspace: Workspace;
  findings: ReadonlyMap<Finding, ReportedFinding>;
  notChecked: readonly NotChecked[];
}

export interface ValidateOptions extends PlanOptions, WorkspaceOptions, Gate {
  /** The ref to compare with. It tells new findings from old, and switches the pin's checks on. */
  base?: string;
  /** `false` leaves `unchecked` empty, which saves looking for each line. The counts stay. */
  listsUnchecked?: boolean;
  /** An overlay that nothing here deploys counts like any other. */
  keepsSeverities?: boolean;
  /** Says what could not be checked, and why. */
  onNotice?: (notice: string) => void;
  onLocated?: (located: Located) => void;
}
