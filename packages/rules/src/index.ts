export { conflictKeys } from './conflict-keys.js';
export {
  buildFailed,
  expectationFailed,
  pinRegression,
  pinUnreachable,
  unknownSource,
} from './descriptions.js';
export { IGNORE_ANNOTATION } from './reading.js';
export { ALL_RULES, describeRule, RULES, ruleSettingProblems } from './registry.js';
export * from './finding.js';
export type { Rule } from './rule.js';
export { checkSnapshot, type RunOptions } from './run.js';
