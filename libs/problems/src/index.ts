export {
  formatFieldPath,
  formatProblem,
  Refusal,
  UsageError,
  UserError,
  type FieldPath,
  type Problem,
  type SourceLine,
} from './problem.js';
export { counted, didYouMean, firstFew, nearest, saidOf } from './wording.js';
