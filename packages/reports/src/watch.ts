import { firstFew } from '@ws-shared/problems';
import { hideSecretsIn } from '@ws-shared/system/secrets';
import { mergeFindings, type Report } from '@ws-shared/validate';
import type { Changes } from '@ws-shared/validate/watch';
import { declaredBlock, routeBlocks } from './diff/text.js';
import type { FormatContext } from './formats/context.js';
import { excerptReader } from './formats/excerpts.js';
import { countSeverities, findingsSummary, overlaysSummary } from './formats/summary.js';
import { findingBlock, skippedLines } from './formats/terminal.js';
import { oneLine, PLAIN, type Palette } from './text/terminal.js';

export function formatSaved(saved: readonly string[], time: Date, colors: Palette = PLAIN): string {
  const what = saved.length > 0 ? firstFew(saved) : 'files';
  return `\n${colors.dim(`[${time.toTimeString().slice(0, 8)}]`)} ${colors.bold(oneLine(`${what} changed`))}`;
}

/** What a save changed, and the totals that a fresh run would give. */
export function formatChanges(
  update: { report: Report; changes: Changes },
  context: Pick<FormatContext, 'root' | 'colors' | 'verbose'>,
): string {
  const { report, changes } = hideSecretsIn({ report: update.report, changes: update.changes });
  const { root, colors = PLAIN, verbose } = context;
  const excerpt = excerptReader(root);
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
  const findings = mergeFindings(report.findings);
  const skipped = skippedLines(report, colors, verbose);
  const isDoubtful = findings.length > 0 || skipped.length > 0 || report.overlays.length === 0;
  const hasErrors = countSeverities(findings).errors > 0;
  const paint = hasErrors ? colors.red : isDoubtful ? colors.yellow : colors.green;
  const lines = [
    ...(news.length > 0 ? news : [colors.dim('No finding or route came or went.')]),
    ...changes.warnings.map((warning) => `${colors.yellow('note:')} ${oneLine(warning)}`),
    ...skipped,
    `${paint(colors.bold(`${findingsSummary(findings)}.`))} ${overlaysSummary(report)}.`,
  ];
  return `${lines.join('\n')}\n`;
}
