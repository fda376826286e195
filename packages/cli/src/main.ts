#!/usr/bin/env node
import { VERSION } from './version.js';

const args = process.argv.slice(2);

// Answered before anything else is loaded, because scripts ask for it often.
if (args.length === 1 && (args[0] === '--version' || args[0] === '-V')) {
  process.stdout.on('error', () => (process.exitCode = 2)).write(`${VERSION}\n`);
} else {
  const { runProgram } = await import('./program.js');
  await runProgram(args);
}
