import { didYouMean, nearest, UsageError } from '@ws-shared/problems';
import { describeRule, NAMED_RULES, rulePage, type RuleDescription } from '@ws-shared/rules';
import type { Command } from 'commander';
import { addExamples } from '../../command.js';
import { printJson, printResult } from '../../output.js';

function listRules(): string {
  const width = Math.max(...NAMED_RULES.map(({ id }) => id.length));
  return NAMED_RULES.map(({ id, summary }) => `${id.padEnd(width)}  ${summary}`)
    .sort()
    .join('\n');
}

function asData({ id, severity, summary, explanation, remedy }: RuleDescription): object {
  return { id, severity, summary, explanation, remedy };
}

function explain(id: string | undefined, { json }: { json?: boolean }): void {
  if (id === undefined) return json ? printJson(NAMED_RULES.map(asData)) : printResult(listRules());
  const rule = describeRule(id);
  if (rule === undefined) {
    const known = NAMED_RULES.map((one) => one.id);
    throw new UsageError({
      message: `${JSON.stringify(id)} is not a rule`,
      fix: nearest(id, known) ? didYouMean(id, known) : 'Run "ws-shared explain" for the list.',
    });
  }
  if (json) return printJson(asData(rule));
  // A link to another page of the manual leads nowhere in a terminal.
  const page = rulePage(rule, (text) => text);
  printResult(page.replace(/\[([^\]]+)\]\((?!https?:)[^)\s]+\)/g, '$1'));
}

export function configure(command: Command): void {
  command
    .argument('[rule]', 'as a finding names it; without one, all rules are listed')
    .option('--json', 'print the result as JSON')
    .action(explain);
  addExamples(command, 'ws-shared explain backend-not-found');
}
