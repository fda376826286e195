import { type Report, mergeFindings, type MergedFinding } from '@ws-shared/validate';
import { groupBy } from '@ws-shared/collections';
import { indent, oneLine, PLAIN, printable, type Palette } from '../text/terminal.js';
import { firstFew } from '@ws-shared/problems';
import type { FormatContext } from './context.js';
import { excerptReader, type ExcerptReader } from './excerpts.js';
import { countSeverities, findingsSummary, notCheckedSummary, overlaysSummary } from './summary.js';

function findingBlock(finding: MergedFinding, excerpt: ExcerptReader, colors: Palette): string {
  const { severity, rule, file, line, resource, overlays } = finding;
  const paint = severity === 'error' ? colors.red : colors.yellow;
  const place = colors.cyan(oneLine(`${file}:${line}`));
  const builtIn = overlays.filter((overlay) => overlay !== file);
  const where = [resource, builtIn.length > 0 && `in ${firstFew(builtIn)}`].filter(Boolean);
  const details = [
    printable(finding.message.trimEnd()),
    ...excerpt(file, line, 0).map(({ text }) => colors.dim(`${line} | `) + oneLine(text.trim())),
    where.length > 0 && colors.dim(oneLine(where.join(' '))),
    `${colors.green('fix:')} ${printable(finding.fix)}`,
  ];
  const heading = `${place}: ${paint(colors.bold(severity))} ${colors.bold(rule)}`;
  return `${heading}\n${indent(details.filter(Boolean).join('\n'), '  ')}\n`;
}

export function skippedLines({ overlays }: Report, colors: Palette): string[] {
  const skipped = overlays.filter(({ status }) => status === 'skipped');
  return [...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
    const paths = firstFew(group.map(({ path }) => path));
    return `${colors.yellow('skipped')} ${oneLine(reason ? `${paths}: ${reason}` : paths)}`;
  });
}

export function formatTerminal(
  report: Report,
  { root, colors = PLAIN }: Pick<FormatContext, 'root' | 'colors'>,
): string {
  const findings = mergeFindings(report.findings);
  const { errors, warnings } = countSeverities(findings);
  const skipped = skippedLines(report, colors);
  const isDoubtful = warnings > 0 || skipped.length > 0;
  const paint = errors > 0 ? colors.red : isDoubtful ? colors.yellow : colors.green;
  const excerpt = excerptReader(root);
  const notChecked = notCheckedSummary(report);
  const lines = [
    ...findings.map((finding) => findingBlock(finding, excerpt, colors)),
    ...skipped,
    ...(notChecked ? [colors.dim(notChecked)] : []),
    `${paint(colors.bold(`${findingsSummary(findings)}.`))} ${overlaysSummary(report)}.`,
  ];
  return `${lines.join('\n')}\n`;
}
