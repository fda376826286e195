#!/usr/bin/env node
import { chunkLoader } from './chunks.js';
import type * as Program from './program.js';
import { VERSION } from './version.js';

/** The chunk that `program.ts` is in, filled in by the bundler. */
declare const WS_SHARED_PROGRAM: string;

const args = process.argv.slice(2);

// Answered before anything else is loaded, because scripts ask for it often.
if (args.length === 1 && (args[0] === '--version' || args[0] === '-V')) {
  process.stdout.on('error', () => (process.exitCode = 2)).write(`${VERSION}\n`);
} else {
  const { runProgram } = chunkLoader(import.meta.dirname)(WS_SHARED_PROGRAM) as typeof Program;
  await runProgram(args);
}
