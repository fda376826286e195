import type { Problem } from '@ws-shared/problems';
import type { RouteSummary } from '../route-summary.js';
import type { Deletion } from './deletions.js';

export type ChangeKind = 'added' | 'removed' | 'changed';

/** Why a route is broken or less protected. It may lie in another overlay than the route. */
export interface Cause {
  message: string;
  file: string;
  line: number;
}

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

/** `before` is absent for a field that is added, `after` for one that is removed. */
export interface FieldChange {
  /** Such as `spec.containers[name=web].image`. */
  field: string;
  before?: unknown;
  after?: unknown;
}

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
  /** Why it is broken or was not compared. */
  problems: Problem[];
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
  /** Every overlay that the change could affect. */
  overlays: OverlayChange[];
  /** How many changes `diff.ignore` hides. */
  ignored: number;
  /** What makes the comparison less certain than it looks. */
  warnings: string[];
}
