import { firstFew } from '@ws-shared/problems';
import { mergeFindings, type Report } from '@ws-shared/validate';
import { decide } from '@ws-shared/validate/answer';
import type { Changes } from '@ws-shared/validate/watch';
import { declaredBlock, routeBlocks } from './diff/text.js';
import type { FormatContext } from './formats/context.js';
import { excerptReader } from './formats/excerpts.js';
import { caveatLines, findingBlock, verdictLine } from './formats/terminal.js';
import { oneLine, PLAIN, type Palette } from './text/terminal.js';

export function formatSaved(saved: readonly string[], time: Date, colors: Palette = PLAIN): string {
  const what = saved.length > 0 ? firstFew(saved) : 'files';
  return `\n${colors.dim(`[${time.toTimeString().slice(0, 8)}]`)} ${colors.bold(oneLine(`${what} changed`))}`;
}

/** What a save changed, and the totals that a fresh run would give. */
export function formatChanges(
  update: { report: Report; changes: Changes },
  context: Pick<FormatContext, 'root' | 'secrets' | 'colors' | 'verbose'>,
): string {
  const { report, changes } = update;
  const { colors = PLAIN } = context;
  const excerpt = excerptReader(context);
  const news = [
    ...mergeFindings(changes.added).map((finding) =>
      findingBlock({ ...finding, isNew: true }, excerpt, context).trimEnd(),
    ),
    ...mergeFindings(changes.mended).map(
      ({ file, line, rule, message }) =>
        `${colors.green('mended')} ${oneLine(`${file}:${line}: ${rule}: ${message.split('\n')[0]}`)}`,
    ),
    ...routeBlocks(changes, colors),
    ...declaredBlock(changes, colors),
  ];
  const outcome = decide(report);
  const lines = [
    ...caveatLines(report, outcome, context),
    ...(news.length > 0 ? news : [colors.dim('No finding or route came or went.')]),
    ...changes.warnings.map((warning) => `${colors.yellow('note:')} ${oneLine(warning)}`),
    verdictLine(report, outcome, context),
  ];
  return `${lines.join('\n')}\n`;
}
