export { buildOverlays, SKIPPED_OFFLINE, type Build, type BuildOptions } from './build.js';
