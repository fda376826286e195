// Readers of a kustomization's content. They need no disk.
export { isInline, pathsNamed } from './fields.js';
export { helmReleases, type Release, type ValuesLayer } from './releases.js';
export { isRemote } from './remote.js';
