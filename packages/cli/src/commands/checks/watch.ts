import { formatProblem, UsageError } from '@ws-shared/problems';
import { formatChanges, formatSaved, formatTerminal } from '@ws-shared/reports';
import { watch, type WatchOptions } from '@ws-shared/validate/watch';
import { interruptible } from '../../command.js';
import { noticeColors, printNote, printNotice, printResult, resultColors } from '../../output.js';

interface Flags {
  affected?: boolean;
  base?: string;
  newOnly?: boolean;
  failOn?: unknown;
  shard?: string;
  strict?: boolean;
  cache: boolean;
  format: string;
  json?: boolean;
  output?: string;
}

export function refuseWithWatch(paths: readonly string[], flags: Flags): void {
  const compares = 'compares each save with the one before';
  const prints = 'prints changes to the terminal, not a report';
  const conflicts: [isGiven: boolean | undefined, name: string, reason: string][] = [
    [flags.affected, '--affected', compares],
    [flags.newOnly, '--new-only', compares],
    [flags.failOn !== undefined, '--fail-on', compares],
    [flags.base !== undefined, '--base', compares],
    [flags.shard !== undefined, '--shard', 'follows units that would move between shards'],
    [flags.strict, '--strict', 'gives no verdict in its exit code'],
    [!flags.cache, '--no-cache', 'needs the cache to build only what a save reaches'],
    [flags.json, '--json', prints],
    [flags.format !== 'terminal', `--format ${flags.format}`, prints],
    [flags.output !== undefined, '--output', prints],
    [paths.includes('-'), '- (stdin)', 'reads its input again after each save'],
  ];
  const [, name, reason] = conflicts.find(([isGiven]) => isGiven) ?? [];
  if (name === undefined) return;
  throw new UsageError({
    message: `${name} cannot be used with --watch, which ${reason}`,
    fix: 'Leave out one of the two.',
  });
}

export async function runWatch(
  root: string,
  options: Omit<WatchOptions, 'signal'>,
  verbose?: boolean,
): Promise<void> {
  const context = { root, verbose, colors: resultColors };
  const readerGone = new AbortController();
  process.stdout.once('error', () => readerGone.abort());
  await interruptible(async (interrupt) => {
    const signal = AbortSignal.any([interrupt, readerGone.signal]);
    let noted: string[] | undefined;
    for await (const update of watch(root, { ...options, signal })) {
      if (noted) printResult(formatSaved(update.saved, new Date(), resultColors));
      if ('error' in update) {
        for (const problem of update.error.problems) {
          printNotice(`${noticeColors.red('error:')} ${formatProblem(problem)}`);
        }
      } else {
        const { report, changes, notices, secrets } = update;
        for (const notice of notices) if (!noted?.includes(notice)) printNote(notice);
        printResult(
          changes
            ? formatChanges({ report, changes }, { ...context, secrets })
            : formatTerminal(report, { ...context, secrets }),
        );
      }
      if (!noted) printNotice('Watching for changes. Ctrl-C ends it.');
      noted = 'notices' in update ? update.notices : (noted ?? []);
    }
  });
}
