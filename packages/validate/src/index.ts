export { affected, type Affected } from './affected.js';
export { build, buildUnits, partsLeftOut, type BuildResult, type BuiltUnit } from './build.js';
export { generatedClusterNotices, introducedErrors, validateSharedUsers } from './pin-check.js';
export {
  mergeFindings,
  type AcceptedFinding,
  type ReportedFinding,
  type MergedFinding,
  type OverlayResult,
} from './report.js';
export type { Report, SetAside, ReportedNotChecked, UnseenPart, Verdict } from './report.js';
export type { Gap, Gate, Outcome } from './verdict.js';
export { routeSummaries, summarizeRoutes, type RouteSummary } from './route-summary.js';
export type { Checks } from './run/plan.js';
export type { ValidateOptions } from './run/options.js';
export { validate, type Validation } from './run/validate.js';
