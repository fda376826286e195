export {
  formatFieldPath,
  formatProblem,
  Refusal,
  UsageError,
  UserError,
  type FieldPath,
  type Problem,
} from './problem.js';
export { counted, didYouMean, firstFew, nearest, saidOf } from './wording.js';
