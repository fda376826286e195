#!/usr/bin/env node
// What `npx changeset` runs here: Changesets itself, and after `version` the stamping step.
// The lock file keeps @changesets/cli in tools/node_modules, so that this command has the name.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const { resolve } = createRequire(import.meta.url);
const args = process.argv.slice(2);

function step(...command) {
  const { status } = spawnSync(process.execPath, command, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

step(resolve('@changesets/cli/bin.js'), ...args);
if (args[0] === 'version')
  step(resolve('tsx/cli'), join(import.meta.dirname, 'src/release/stamp.ts'));
