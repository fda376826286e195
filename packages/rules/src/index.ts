export { conflictKeys } from './conflict-keys.js';
export {
  buildFailed,
  expectationFailed,
  pinRegression,
  pinUnreachable,
  unknownSource,
  unusedAcceptance,
} from './descriptions.js';
export { asMarkdown, rulePage } from './page.js';
export {
  acceptedRuleProblems,
  ALL_RULES,
  describeRule,
  NAMED_RULES,
  RULES,
  ruleSettingProblems,
} from './registry.js';
export * from './finding.js';
export type { Rule } from './rule.js';
export { checkSnapshot, type RunOptions } from './run.js';
