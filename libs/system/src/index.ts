export { run, MissingProgram, type RunResult, type RunOptions } from './programs/run.js';
