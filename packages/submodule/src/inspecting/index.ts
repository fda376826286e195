export { NoSubmodule } from '../repository/gitlink.js';
export { status, type Status } from './status.js';
export { listVersions, type Version, type VersionList } from './versions.js';
