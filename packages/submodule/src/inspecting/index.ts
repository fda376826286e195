export { NoSubmodule } from '../repository/gitlink.js';
export { describeNotes } from '../versions/changelog.js';
export { status, type Status } from './status.js';
export { listVersions, type Version, type VersionList } from './versions.js';
