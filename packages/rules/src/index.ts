export { conflictKeys } from './conflict-keys.js';
export { buildFailed, expectationFailed, pinRegression, pinUnreachable } from './descriptions.js';
export { IGNORE_ANNOTATION } from './reading.js';
export { ALL_RULES, describeRule, RULES, ruleSettingProblems } from './registry.js';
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
  type RunOptions,
  takenAsProvided,
  type RuleResults,
  type Unchecked,
  type Violation,
} from './run.js';
