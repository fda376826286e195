import { findRoot } from '@ws-shared/layout';
import { formatAffected } from '@ws-shared/reports';
import { affected } from '@ws-shared/validate';
import type { Command } from 'commander';
import { addExamples, interruptible, NO_PLUGINS } from '../../command.js';
import { printJson, printNotice, printResult, resultColors } from '../../output.js';
import { buildProgress } from '../../progress.js';

interface Options {
  base: string;
  offline?: boolean;
  plugins?: boolean;
  json?: boolean;
}

async function listAffected({ base, offline, plugins, json }: Options): Promise<void> {
  const root = findRoot(process.cwd());
  const { overlays, mergeBase } = await interruptible((signal) =>
    affected(root, base, { offline, plugins, signal, onProgress: buildProgress() }),
  );
  if (json) printJson({ overlays, mergeBase });
  else if (overlays.length > 0) printResult(formatAffected(overlays, resultColors));
  else printNotice(`No unit is affected since ${base}.`);
}

export function configure(command: Command): void {
  command
    .requiredOption('--base <ref>', 'compare with where HEAD left this branch, tag or commit')
    .option('--offline', 'ask no remote')
    .option(...NO_PLUGINS)
    .option('--json', 'print the result as JSON')
    .action(listAffected);
  addExamples(command, 'ws-shared affected --base origin/main');
}
