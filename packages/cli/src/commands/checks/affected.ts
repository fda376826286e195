import { findRoot } from '@ws-shared/layout';
import { affectedBy, changesSince, openRepository } from '@ws-shared/workspace';
import { formatAffected } from '@ws-shared/reports';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { printJson, printNotice, printResult, resultColors } from '../../output.js';

async function listAffected({ base, json }: { base: string; json?: boolean }): Promise<void> {
  const repo = openRepository(findRoot(process.cwd()));
  const changes = await changesSince(repo.root, base);
  const overlays = affectedBy(repo, changes.paths, changes);
  if (json) printJson({ overlays, mergeBase: changes.mergeBase });
  else if (overlays.length > 0) printResult(formatAffected(overlays, resultColors));
  else printNotice(`No overlay is affected since ${base}.`);
}

export function configure(command: Command): void {
  command
    .requiredOption('--base <ref>', 'compare with where HEAD left this branch, tag or commit')
    .option('--json', 'print the result as JSON')
    .action(listAffected);
  addExamples(command, 'ws-shared affected --base origin/main');
}
