export { cliPath, wsShared, type CliResult } from './cli.js';
export { hasRealConsumer, HELMS, projectRoot, testData, toolchainBin } from './locations.js';
export { kustomizeBuild } from './kustomize.js';
export { PROPERTY_SEED } from './seed.js';
export { commitAll, copyShared, createRepo, git } from './repositories.js';
export { readFiles, tempDir, writeFiles, type Files } from './scratch.js';
export { startRegistry, type Registry } from './registry.js';
export { isolateProcess } from './isolation.js';
export {
  chartAt,
  copyWorld,
  createWorld,
  installHook,
  pinnedCommit,
  publish,
  release,
  snapshot,
  type World,
} from './world.js';
export { exampleRepo, EXAMPLES } from './examples.js';
export { installPacked, installPackedWithNx, OTHER_NX, npx } from './installed.js';
