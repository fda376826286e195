export { beforeStaging, keepOrUnstage } from './commits.js';
export { differingFromHead, hiddenEdits, PLAIN_INDEX } from './edits.js';
export { withoutRepository } from './environment.js';
export { changedAt, clearDeadCommitLocks, clearLocksNear } from './locks.js';
export {
  askGit,
  git,
  lines,
  listGit,
  quote,
  tryGit,
  type GitOptions,
  type GitResult,
} from './run.js';
export { filesNotCheckedOut, NOT_CHECKED_OUT } from './sparse.js';
