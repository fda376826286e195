import { findRoot } from '@ws-shared/layout';
import { diskTree, planRemoveEnvironment, planRemoveIngress } from '@ws-shared/scaffold';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { printResult } from '../../output.js';
import { addPlanOptions, finishPlan, type PlanOptions } from './finish.js';
import { addEntryOptions, chosenEntries, type EntryOptions } from './options.js';

async function removeIngress(name: string, options: EntryOptions & PlanOptions): Promise<void> {
  const root = findRoot(process.cwd());
  const plan = await planRemoveIngress(diskTree(root), chosenEntries(root, name, options));
  await finishPlan(root, plan, options, { routes: plan.routes });
  if (options.json) return;
  for (const { url } of plan.routes) printResult(`  no longer served: ${url}`);
}

async function removeEnvironment(
  name: string,
  options: PlanOptions & { force?: boolean },
): Promise<void> {
  const root = findRoot(process.cwd());
  await finishPlan(
    root,
    await planRemoveEnvironment(diskTree(root), { name, force: options.force }),
    options,
  );
}

export function configure(command: Command): void {
  const ingress = command
    .command('ingress')
    .description("take an entry out of the chart's values")
    .argument('<name>', 'the name of its Ingress, Service or host');
  addPlanOptions(addEntryOptions(ingress)).action(removeIngress);
  addExamples(ingress, 'ws-shared remove ingress web --overlay apps/web --env lab');

  const environment = command
    .command('environment')
    .description('remove an environment with its overlays and its generated cluster')
    .argument('<name>', "the environment's name")
    .option('--force', 'also delete files that are not committed');
  addPlanOptions(environment).action(removeEnvironment);
  addExamples(environment, 'ws-shared remove environment edge --dry-run');
  addExamples(command, 'ws-shared remove ingress web');
}
