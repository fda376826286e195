import { didYouMean, nearest, UsageError } from '@ws-shared/problems';
import { describeRule, NAMED_RULES, rulePage } from '@ws-shared/rules';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { printResult } from '../../output.js';

function listRules(): string {
  const width = Math.max(...NAMED_RULES.map(({ id }) => id.length));
  return NAMED_RULES.map(({ id, summary }) => `${id.padEnd(width)}  ${summary}`)
    .sort()
    .join('\n');
}

function explain(id?: string): void {
  if (id === undefined) return printResult(listRules());
  const rule = describeRule(id);
  if (rule === undefined) {
    const known = NAMED_RULES.map((one) => one.id);
    throw new UsageError({
      message: `${JSON.stringify(id)} is not a rule`,
      fix: nearest(id, known) ? didYouMean(id, known) : 'Run "ws-shared explain" for the list.',
    });
  }
  // A link to another page of the manual leads nowhere in a terminal.
  const page = rulePage(rule, (text) => text);
  printResult(page.replace(/\[([^\]]+)\]\((?!https?:)[^)\s]+\)/g, '$1'));
}

export function configure(command: Command): void {
  command
    .argument('[rule]', 'as a finding names it; without one, all rules are listed')
    .action(explain);
  addExamples(command, 'ws-shared explain backend-not-found');
}
