import { findRoot } from '@ws-shared/layout';
import { formatProblem } from '@ws-shared/problems';
import { loadScopes, type LoadedScopes } from '@ws-shared/validate';
import { rejections } from '@ws-shared/validate/routes';
import type { Command } from 'commander';
import { buildProgress, noticeColors, printNotice } from '../../output.js';

export interface LoadOptions {
  env?: string;
  offline?: boolean;
  cache: boolean;
  json?: boolean;
}

export function addLoadOptions(
  command: Command,
  aboutEnvironment = "only this environment's overlays, read with its settings",
): Command {
  return command
    .argument('[paths...]', 'overlay folders, folders to search, manifest files, or - for stdin')
    .option('--env <name>', aboutEnvironment)
    .option('--offline', 'ask no remote, and skip overlays with remote input')
    .option('--no-cache', 'neither read nor write the build cache');
}

/** Says what is missing from the result. A failed build makes the command exit with 1. */
export async function loadRoutes(
  paths: string[],
  { env, offline, cache }: LoadOptions,
): Promise<LoadedScopes & { missing: string[] }> {
  const cwd = process.cwd();
  const options = { paths, cwd, environment: env, offline, cache, onProgress: buildProgress() };
  const loaded = await loadScopes(findRoot(cwd), options);
  const { failures, skipped } = loaded;
  for (const problem of new Set(failures.map(formatProblem))) {
    printNotice(`${noticeColors.red('error:')} ${problem}`);
    process.exitCode = 1;
  }
  const failed = [...new Set(failures.map(({ overlay, file }) => overlay ?? file))];
  const missing = [...failed.map((path) => ({ path, reason: 'it does not build' })), ...skipped];
  for (const { path, reason } of missing) {
    printNotice(`${noticeColors.yellow('warning:')} the routes of ${path} are left out: ${reason}`);
  }
  for (const problem of new Set((await rejections(loaded)).map(formatProblem))) {
    printNotice(`${noticeColors.yellow('warning:')} ${problem}`);
  }
  return { ...loaded, missing: missing.map(({ path }) => path) };
}
