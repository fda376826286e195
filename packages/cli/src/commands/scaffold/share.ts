import { findRoot } from '@ws-shared/layout';
import { diskTree, planShare } from '@ws-shared/scaffold';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { addPlanOptions, finishPlan, type PlanOptions } from './finish.js';
import { fromRoot } from './options.js';

export function configure(command: Command): void {
  command.argument('<dir...>', "an application's folder, which holds its overlays");
  addPlanOptions(command).action(async (folders: string[], options: PlanOptions) => {
    const root = findRoot(process.cwd());
    await finishPlan(
      root,
      planShare(diskTree(root), { applications: fromRoot(root, folders) }),
      options,
    );
  });
  addExamples(command, 'ws-shared share apps/web');
}
