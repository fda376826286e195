export { applyToDisk } from './plan.js';
export { Draft } from './draft.js';
export { actionOf, applyToTree, formatDiff, type FileChange, type Plan } from './plan.js';
export { diskTree, workspaceTree, type FileTree } from './tree.js';
export { generatedBody, generatedLabel, writeGenerated } from './generated.js';
export { referenceTo, tidyPath, whyOffLimits } from './paths.js';
export { walkFolders } from './walk.js';
export { refuseBlindChanges } from './sparse.js';
