export { affectedBy, type Affected } from './affected/affected.js';
export { changesSince, type Changes, findMergeBase } from './affected/changes.js';
export { SKIPPED_OFFLINE, buildOverlays, type Build } from './builds/build.js';
export { copyInputs } from './builds/copy.js';
export { pickResources } from './builds/resources.js';
export { type OutputOptions, isBuilt, Outputs, type Output } from './cache/outputs.js';
export { digest, Store } from './cache/store.js';
export { componentUseOf } from './components/index.js';
export { gitIn, ask } from './git/commands.js';
export { askRemote } from './git/remote.js';
export {
  declaredUrl,
  sharedCheckout,
  stagedPin,
  differingFiles,
  committedPin,
} from './git/submodule.js';
export { buildOptions, type BuildOption } from './graph/argocd.js';
export { findFiles } from './graph/discover.js';
export { Graph, type Inputs } from './graph/graph.js';
export type { Kustomization } from './graph/model.js';
export { ignoreMatcher, discover } from './graph/roots.js';
export { openRepository, overlaysOf, type Repository } from './repository.js';
export { openSources, type Sources } from './sources/index.js';
