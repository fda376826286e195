import { findRoot } from '@ws-shared/layout';
import { formatBuild, buildNotices } from '@ws-shared/reports';
import { build } from '@ws-shared/validate';
import type { Command } from 'commander';
import { addExamples, NO_PLUGINS } from '../../command.js';
import { noticeColors, printJson, printNotice, printData } from '../../output.js';
import { buildProgress } from '../../progress.js';

interface Options {
  env?: string;
  offline?: boolean;
  plugins?: boolean;
  cache: boolean;
  json?: boolean;
}

async function printBuild(
  paths: string[],
  { env, offline, plugins, cache, json }: Options,
): Promise<void> {
  const cwd = process.cwd();
  const options = {
    paths,
    cwd,
    environment: env,
    offline,
    plugins,
    cache,
    onProgress: buildProgress(),
  };
  const result = await build(findRoot(cwd), options);
  if (json) printJson(result.built.flatMap(({ resources }) => resources));
  else printData(formatBuild(result.built));
  for (const notice of buildNotices(result, noticeColors)) printNotice(notice);
  if (result.missing.length > 0 || result.built.length === 0) process.exitCode = 1;
}

export function configure(command: Command): void {
  command
    .argument('[paths...]', 'overlay folders, or folders to search')
    .option('--env <name>', 'only this cluster')
    .option('--offline', 'ask no remote, and leave out what is not cached')
    .option(...NO_PLUGINS)
    .option('--no-cache', 'neither read nor write the build cache')
    .option('--json', 'print the objects as a JSON array')
    .action(printBuild);
  addExamples(
    command,
    'ws-shared build --env lab',
    'ws-shared build | kubeconform -strict -summary',
  );
}
