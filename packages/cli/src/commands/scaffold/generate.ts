import { findRoot } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { applyAndCommit, diskTree, planGenerate } from '@ws-shared/scaffold';
import { Option, type Command } from 'commander';
import { addExamples, interruptible } from '../../command.js';
import { printResult } from '../../output.js';
import { addPlanOptions, finishPlan, printPlan, type PlanOptions } from './finish.js';
import { collectList } from './options.js';

interface Options extends PlanOptions {
  env?: string[];
  check?: boolean;
  commit?: boolean;
}

async function generate(options: Options): Promise<void> {
  const root = findRoot(process.cwd());
  const plan = await planGenerate(diskTree(root), { environments: options.env });
  const details = { files: plan.files, secrets: plan.secrets };
  if (options.commit && !options.dryRun) {
    const commit = await interruptible((signal) => applyAndCommit(root, plan, signal));
    printPlan(plan, options, { ...details, commit });
    if (commit && !options.json) printResult(`committed ${commit.slice(0, 7)}`);
    return;
  }
  await finishPlan(root, plan, { ...options, dryRun: options.dryRun || options.check }, details);
  const stale = plan.changes.length;
  if (!options.check || stale === 0) return;
  throw new Refusal({
    message: `${stale === 1 ? '1 file is' : `${stale} files are`} out of date`,
    fix: 'Run "ws-shared generate" and commit the result.',
  });
}

export function configure(command: Command): void {
  command
    .option('--env <names>', 'only these environments', collectList)
    .option('--check', 'change nothing; print the difference and exit 1 if there is one')
    .addOption(
      new Option('--commit', 'commit the generated files, and no others').conflicts('check'),
    );
  addPlanOptions(command).action(generate);
  addExamples(command, 'ws-shared generate', 'ws-shared generate --check');
}
