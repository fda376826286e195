import {
  actionOf,
  applyToDisk,
  formatDiff,
  refuseBlindChanges,
  type Plan,
} from '@ws-shared/scaffold/files';
import type { Command } from 'commander';
import {
  noticeColors,
  printData,
  printJson,
  printNotice,
  printResult,
  resultColors,
} from '../../output.js';

export interface PlanOptions {
  dryRun?: boolean;
  json?: boolean;
}

export function addPlanOptions(command: Command): Command {
  return command
    .option('--dry-run', 'print the difference and change nothing')
    .option('--json', 'print the result as JSON');
}

const DONE = { create: 'created', update: 'updated', remove: 'removed' };

function colored(diff: string): string {
  return diff.replace(/^[-+].*/gm, (line) =>
    line.startsWith('+') ? resultColors.green(line) : resultColors.red(line),
  );
}

/** Prints what a plan did, or in a dry run what it would do. `details` join the JSON. */
export function printPlan(plan: Plan, { dryRun, json }: PlanOptions, details: object = {}): void {
  const changes = plan.changes.map((change) => ({ path: change.path, action: actionOf(change) }));
  if (json) {
    const diff = dryRun ? formatDiff(plan) : undefined;
    printJson({ changes, dryRun: dryRun === true, diff, notes: plan.notes, ...details });
    return;
  }
  for (const note of plan.notes) printNotice(`${noticeColors.yellow('note:')} ${note}`);
  if (changes.length === 0) printResult('Nothing to change.');
  else if (dryRun) printData(colored(formatDiff(plan)));
  else printResult(changes.map(({ path, action }) => `${DONE[action]} ${path}`).join('\n'));
}

export async function finishPlan(
  root: string,
  plan: Plan,
  options: PlanOptions,
  details?: object,
): Promise<void> {
  await refuseBlindChanges(root, plan);
  if (!options.dryRun) applyToDisk(root, plan);
  printPlan(plan, options, details);
}
