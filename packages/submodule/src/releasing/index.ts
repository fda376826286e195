export { describeNotes } from '../versions/changelog.js';
export { findCharts, withReleasedChart } from './charts.js';
export type { ReleaseCheck } from './check.js';
export { release, type ReleaseOptions, type ReleaseResult } from './release.js';
export { tag, type TagResult } from './tag.js';
