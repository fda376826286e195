export { formatAffected } from './affected.js';
export { buildNotices, formatBuild } from './build.js';
export { formatDiffMarkdown } from './diff/markdown.js';
export { formatDiffText } from './diff/text.js';
export { hasChanges } from './diff/wording.js';
export { formatReport, FORMATS, type Format } from './formats/index.js';
export { skippedLines, formatTerminal } from './formats/terminal.js';
export { formatExplanation } from './routes/format-explanation.js';
export { formatRoutes } from './routes/format-routes.js';
