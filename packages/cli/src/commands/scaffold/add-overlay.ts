import { findRoot } from '@ws-shared/layout';
import { diskTree, planOverlay } from '@ws-shared/scaffold';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { addPlanOptions, finishPlan, type PlanOptions } from './finish.js';
import { collect, collectList, fromRoot } from './options.js';
import { askRequired, settleOverlays } from './prompts.js';

interface Options extends PlanOptions {
  env?: string[];
  base?: string[];
  namespace?: string;
  component?: boolean;
}

async function addOverlay(given: string[], options: Options): Promise<void> {
  const root = findRoot(process.cwd());
  const question = { message: 'Overlay folder', placeholder: 'apps/web/overlays/local' };
  const folders = given.length > 0 ? given : [await askRequired('<dir>', question)];
  const plan = planOverlay(diskTree(root), {
    overlays: await settleOverlays(root, fromRoot(root, folders), options.env),
    environments: options.env,
    bases: fromRoot(root, options.base),
    namespace: options.namespace,
    component: options.component,
  });
  await finishPlan(root, plan, options);
}

export function configureAddOverlay(command: Command): void {
  command
    .description("create an overlay that gets its environment's values")
    .argument('[dir...]', 'the overlay, or with --env the folder that holds overlays/')
    .option('--env <names>', "environments (default: the overlay's)", collectList)
    .option('--base <dir>', 'a kustomization to build on (default: base beside overlays/)', collect)
    .option('-n, --namespace <name>', "the overlay's namespace")
    .option('--component', 'use the ingress-management component in place of the chart');
  addPlanOptions(command).action(addOverlay);
  addExamples(command, 'ws-shared add overlay apps/web --env local,lab --namespace shop');
}
