import { findRoot } from '@ws-shared/layout';
import { diskTree, planRenameIngress } from '@ws-shared/scaffold';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { addPlanOptions, finishPlan, type PlanOptions } from './finish.js';
import { addEntryOptions, chosenEntries, type EntryOptions } from './options.js';

interface Options extends EntryOptions, PlanOptions {
  keepService?: boolean;
}

async function renameIngress(name: string, newName: string, options: Options): Promise<void> {
  const root = findRoot(process.cwd());
  const request = {
    ...chosenEntries(root, name, options),
    newName,
    keepService: options.keepService,
  };
  const plan = await planRenameIngress(diskTree(root), request);
  await finishPlan(root, plan, options, { urls: plan.urls, secrets: plan.secrets });
}

export function configure(command: Command): void {
  const ingress = command
    .command('ingress')
    .description('rename an entry, its Service and its host')
    .argument('<old>', 'the name of its Ingress, Service or host')
    .argument('<new>', 'the new name')
    .option('--keep-service', 'rename only the Ingress and its host');
  addPlanOptions(addEntryOptions(ingress)).action(renameIngress);
  addExamples(ingress, 'ws-shared rename ingress web shop --dry-run');
  addExamples(command, 'ws-shared rename ingress web shop');
}
