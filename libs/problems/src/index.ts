export { counted } from './counted.js';
export { Refusal, UsageError, UserError } from './errors.js';
export { didYouMean, nearest } from './nearest.js';
export { formatFieldPath, formatProblem, type FieldPath, type Problem } from './problem.js';
export { firstFew } from './first-few.js';
