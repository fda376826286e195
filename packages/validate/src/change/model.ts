import type { Problem } from '@ws-shared/problems';
import type { AcceptedFinding, FieldChange, ReportedFinding } from '../report.js';
import type { RouteSummary } from '../route-summary.js';

export type ChangeKind = 'added' | 'removed' | 'changed';

/** Why a route is broken or less protected. It may lie in another overlay than the route. */
export interface Cause {
  message: string;
  file: string;
  line: number;
}

/** What decides how a request is answered. Where a route is written does not. */
export const ROUTE_TRAITS = {
  exposure: 'exposure',
  url: 'URL',
  match: 'match',
  backend: 'backend',
  tls: 'TLS',
  className: 'class',
  entry: 'entry',
  middlewares: 'middlewares',
  priority: 'priority',
  fault: 'not served',
} as const;

export interface RouteChange {
  change: ChangeKind;
  /** It is served publicly now, and was not before. */
  madePublic: boolean;
  /** It was served before, and is not now. */
  broken: boolean;
  /** Its requests had to pass authentication or an allow-list, and no longer do. */
  lostProtection: boolean;
  causes: Cause[];
  environment: string | null;
  /** Nothing here deploys its overlay. */
  undeployed?: true;
  before: RouteSummary | null;
  after: RouteSummary | null;
}

/** A host in the values of a chart that was not rendered. A removed one's line is the base's. */
export interface DeclaredChange {
  change: 'added' | 'removed';
  environment: string | null;
  host: string;
  file: string;
  line: number;
}

export type { FieldChange };

export interface ResourceChange {
  change: ChangeKind;
  resource: string;
  fields: FieldChange[];
  /** The unit that had the object before. Such an object is `changed`, even without a field. */
  movedFrom?: string;
}

export interface OverlayChange {
  path: string;
  /** Tells it apart from other deployments of its folder, if there are any. */
  unit?: string;
  environment: string | null;
  deployedBy: string | null;
  /** Nothing here deploys it, so it fails nothing. */
  undeployed?: true;
  /** `broken` does not build after the change; `not-compared` did not before it, or was skipped. */
  status: ChangeKind | 'unchanged' | 'broken' | 'not-compared';
  resources: ResourceChange[];
  /** The objects with values that differ between any two renders. Those values are not compared. */
  random?: string[];
  /** Why it is broken or was not compared. */
  problems: Problem[];
}

/** An object that the change takes from its deployer, or that is deleted with another. */
export interface Deletion {
  /** The object's id, such as `PersistentVolumeClaim/shop/data`. */
  resource: string;
  kind: string;
  environment: string | null;
  /** The id of the unit that has it at the base. */
  unit: string;
  /** The deployer deletes it by itself. Otherwise it is left behind, or waits for a person. */
  isPruned: boolean;
  holdsData: boolean;
  /** Merging the change destroys none of its data. True for an object that holds none. */
  dataSurvives: boolean;
  /** A sentence that says what becomes of the object, and why. */
  reason: string;
  /** The unit that has the object now, if it only moves. `isPruned` says if the first deletes it meanwhile. */
  movedTo?: string;
  /** The deployer, Namespace or CRD that takes it along. */
  deletedWith?: string;
}

export interface VersionChange {
  kind: 'chart' | 'image';
  name: string;
  /** Null on a side that does not use it. */
  before: string | null;
  after: string | null;
  units: string[];
}

/** What `diff --json` prints. */
export interface Diff {
  from: string;
  to: string;
  /**
   * The broken first, then those that lose protection, are made public, removed, added or changed.
   * Within each, the deployed lead.
   */
  routes: RouteChange[];
  declared: DeclaredChange[];
  /** The objects that leave their deployer, and what becomes of them and their data. */
  deletions: Deletion[];
  versions: VersionChange[];
  /** Every overlay that the change could affect. */
  overlays: OverlayChange[];
  /** With `--fail-on`: what fails it, and what would if it were not accepted. */
  failOn?: { findings: ReportedFinding[]; accepted: AcceptedFinding[] };
  /** How many changes `diff.ignore` hides. */
  ignored: number;
  /** What makes the comparison less certain than it looks. */
  warnings: string[];
}
