export { findCharts, versionChanges } from './charts.js';
export { release, type ReleaseOptions, type ReleaseResult } from './release.js';
export { tag, type TagResult } from './tag.js';
