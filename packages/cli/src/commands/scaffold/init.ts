import { findRoot } from '@ws-shared/layout';
import { diskTree } from '@ws-shared/scaffold/files';
import { findDefaultBase, planInit } from '@ws-shared/scaffold/init';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { addPlanOptions, finishPlan, type PlanOptions } from './finish.js';

export function configure(command: Command): void {
  addPlanOptions(command).action(async (options: PlanOptions) => {
    const root = findRoot(process.cwd());
    await finishPlan(root, planInit(diskTree(root), await findDefaultBase(root)), options);
  });
  addExamples(command, 'ws-shared init --dry-run');
}
