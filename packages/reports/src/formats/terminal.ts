import { groupBy } from '@ws-shared/collections';
import { counted, firstFew, saidOf } from '@ws-shared/problems';
import type { MergedFinding, Report } from '@ws-shared/validate';
import { mergeFindings } from '@ws-shared/validate/answer';
import { indent, oneLine, PLAIN, printable, type Palette } from '../text/terminal.js';
import type { FormatContext } from './context.js';
import { excerptReader, type ExcerptReader } from './excerpts.js';
import {
  clusterSummaries,
  countSeverities,
  findingsSummary,
  notCheckedSummary,
  overlayName,
  overlaysSummary,
  takesDown,
  skippedOverlays,
  unseenParts,
  unseenSummaries,
  verdictSummary,
} from './summary.js';

type Context = Pick<FormatContext, 'root' | 'colors' | 'verbose' | 'newOnly'>;

function label({ isNew, undeployed }: MergedFinding, colors: Palette): string {
  if (undeployed) return colors.dim(' (not deployed from here)');
  if (isNew === undefined) return '';
  return isNew ? colors.bold(' (new)') : colors.dim(' (there before)');
}

export function findingBlock(
  finding: MergedFinding,
  excerpt: ExcerptReader,
  context: Context,
): string {
  const { colors = PLAIN, verbose } = context;
  const { severity, rule, file, line, resource, overlays, routes } = finding;
  const paint = severity === 'error' ? colors.red : colors.yellow;
  const place = colors.cyan(oneLine(`${file}:${line}`));
  const list = (names: readonly string[]): string => firstFew(names, verbose ? Infinity : 3);
  const builtIn = overlays.filter((overlay) => overlay !== file);
  const where = [resource, builtIn.length > 0 && `in ${list(builtIn)}`].filter(Boolean);
  const details = [
    printable(finding.message.trimEnd()),
    ...excerpt(file, line, 0).map(({ text }) => colors.dim(`${line} | `) + oneLine(text.trim())),
    where.length > 0 && colors.dim(oneLine(where.join(' '))),
    routes && `${paint(`${takesDown(finding).toLowerCase()}:`)} ${oneLine(list(routes))}`,
    `${colors.green('fix:')} ${printable(finding.fix)}`,
  ];
  const heading = `${place}: ${paint(colors.bold(severity))} ${colors.bold(rule)}`;
  return `${heading}${label(finding, colors)}\n${indent(details.filter(Boolean).join('\n'), '  ')}\n`;
}

/** What was skipped or is unseen. */
export function skippedLines(report: Report, colors: Palette, verbose = false): string[] {
  const unseen = unseenParts(report);
  const skipped = skippedOverlays(report);
  const parts = verbose
    ? [...new Set(unseen.map(({ file, line, reason }) => `${file}:${line}: ${reason}`))]
    : unseenSummaries(report);
  return [
    ...[...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
      const paths = firstFew(group.map(overlayName), verbose ? Infinity : 3);
      return `${colors.yellow('skipped')} ${oneLine(reason ? `${paths}: ${saidOf(group.length, reason)}` : paths)}`;
    }),
    ...parts.map((part) => `${colors.yellow('unseen')} ${oneLine(part)}`),
  ];
}

function uncheckedLines({ unchecked }: Report, colors: Palette): string[] {
  const lines = unchecked.map(
    ({ rule, file, line, reason }) =>
      `${colors.cyan(oneLine(`${file}:${line}`))}: not checked ${colors.bold(rule)}: ${oneLine(reason)}`,
  );
  return lines.length > 0 ? [...new Set(lines), ''] : [];
}

function foldedLines(folded: readonly MergedFinding[]): string[] {
  const undeployed = folded.filter((finding) => finding.undeployed);
  const old = folded.filter((finding) => !finding.undeployed);
  const overlays = [...new Set(undeployed.flatMap((finding) => finding.overlays))];
  const place = `${counted(overlays.length, 'overlay')} that nothing here deploys`;
  return [
    ...(old.length > 0 ? [`${findingsSummary(old)} that the base has too`] : []),
    ...(undeployed.length > 0
      ? [`${findingsSummary(undeployed)} in ${place}: ${firstFew(overlays, 2)}`]
      : []),
  ].map((line) => `${oneLine(line)} (--verbose shows them)`);
}

export function formatTerminal(report: Report, context: Context): string {
  const { root, colors = PLAIN, verbose, newOnly } = context;
  const findings = mergeFindings(report.findings);
  const counts = (finding: MergedFinding): boolean => !newOnly || finding.isNew !== false;
  const isFolded = (finding: MergedFinding): boolean =>
    !verbose && (finding.undeployed === true || !counts(finding));
  const skipped = skippedLines(report, colors, verbose);
  const isDoubtful = findings.length > 0 || skipped.length > 0 || report.overlays.length === 0;
  const hasErrors = countSeverities(findings.filter(counts)).errors > 0;
  const paint = hasErrors ? colors.red : isDoubtful ? colors.yellow : colors.green;
  const excerpt = excerptReader(root);
  const lines = [
    ...findings.filter((one) => !isFolded(one)).map((one) => findingBlock(one, excerpt, context)),
    ...(verbose ? uncheckedLines(report, colors) : []),
    ...foldedLines(findings.filter(isFolded)).map((line) => `${colors.yellow('folded')} ${line}`),
    ...skipped,
    ...[notCheckedSummary(report), ...clusterSummaries(report)]
      .filter(Boolean)
      .map((line) => colors.dim(oneLine(line))),
    `${paint(colors.bold(`${verdictSummary(findings, report)}.`))} ${overlaysSummary(report)}.`,
  ];
  return `${lines.join('\n')}\n`;
}
