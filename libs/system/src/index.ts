export { printable, redact } from './credentials.js';
export { describeCause, systemProblem } from './files/errors.js';
export { findAbandoned, gitDirAt } from './files/journal.js';
export { isLocked, lock } from './files/lock.js';
export { realPath, Transaction, type FileChange } from './files/transaction.js';
export { outputRoot, tempFolder, writeFiles, writeOutput } from './files/write.js';
export { readStdin, readText } from './files/read.js';
export { run, MissingProgram, type RunResult, type RunOptions } from './programs/run.js';
