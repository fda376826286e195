export { conflictKeys } from './conflict-keys.js';
export { buildFailed, expectationFailed, pinRegression, pinUnreachable } from './descriptions.js';
export { IGNORE_ANNOTATION } from './reading.js';
export {
  ALL_RULES,
  describeRule,
  isReadByRules,
  RULE_KINDS,
  RULES,
  ruleSettingProblems,
} from './registry.js';
export {
  severityOf,
  type Diagnostic,
  type Place,
  type Rule,
  type RuleDescription,
  type RuleSettings,
  type Severity,
} from './rule.js';
export {
  checkSnapshot,
  takenAsProvided,
  type RuleResults,
  type Unchecked,
  type Violation,
} from './run.js';
export {
  routesOfScope,
  runRules,
  snapshotOfScope,
  type Scope,
  type ScopeViolation,
  type Subject,
  type SubjectRoute,
} from './scope.js';
export type { ComponentUse } from '@ws-shared/routing/snapshot';
