export { affectedBy, type Affected } from './affected.js';
export { changesSince, findMergeBase, type Changes } from './changes.js';
