export { printable, redact } from './credentials.js';
export { isRunning, lock } from './files/lock.js';
export { readStdin, readText } from './files/read.js';
export { run, MissingProgram, type RunResult, type RunOptions } from './programs/run.js';
