export { allSettled } from './builds/builds.js';
export type { Build } from './builds/full-output.js';
export { isBuilt, type Output } from './builds/output.js';
export type { BuildDraft } from './builds/findings.js';
export { pickResources } from './builds/resources.js';
export { applyMethod } from './deployers/apply-method.js';
export { applicationKey, withoutOverridden } from './deployers/application/overridden.js';
export type { SetAside } from './deployers/deployment.js';
export { objectSyncOptions, SYNC_OPTIONS_ANNOTATION } from './deployers/sync-options.js';
export { cacheFolder } from './engine/store.js';
export { differencesFrom, differencesIn, type Differences } from './files/commit.js';
export { digest, digestOf } from './files/content.js';
export { editsOf, type Edits } from './files/edited.js';
export { withInputs } from './files/lay-out.js';
export { overlayNeeds, type BuildOption } from './graph/argocd.js';
export { filesNamed, yamlAndJsonFiles, yamlFiles } from './graph/discover.js';
export { Graph } from './graph/graph.js';
export type { Inputs } from './graph/model.js';
export type { Kustomization, Reference } from './graph/model.js';
export { ignoreMatcher, discover } from './graph/roots.js';
export { Engine } from './engine/engine.js';
export {
  checkoutFolder,
  checkoutPlaces,
  foldersAbove,
  readSettings,
  type WorkspaceOptions,
} from './repository.js';
export type { Selection } from './selection.js';
export { STDIN } from './sources/manifests.js';
export { GO_SETTINGS, runProgram, tooSlow } from './sources/programs.js';
export { plainInputs } from './sources/source.js';
export type { Deployer, Source, Unit } from './unit.js';
export { openWorkspace, unitIdentity, type Workspace } from './workspace.js';
export { valuesHolders } from './builds/secrets.js';
export { readChartFile } from './sources/helm-dependencies.js';
export type { DeadValue, ReleaseValues } from './dead-values/find.js';
export { isHook } from './deployers/hooks.js';
