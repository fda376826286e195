import { firstFew } from '@ws-shared/problems';
import type { MergedFinding, Outcome, Report } from '@ws-shared/validate';
import { counts, decide, mergeFindings } from '@ws-shared/validate/answer';
import { effectBlocks } from '../diff/text.js';
import { indent, oneLine, PLAIN, printable, type Palette } from '../text/terminal.js';
import { acceptedText, distinctAccepted, settingLines } from './accepted.js';
import type { FormatContext } from './context.js';
import { excerptReader, type ExcerptReader } from './excerpts.js';
import { caveatsOf, referencesSummary } from './not-checked.js';
import {
  environmentSummaries,
  findingsSummary,
  takesDown,
  unitsSummary,
  verdictSummary,
} from './summary.js';

type Context = Pick<
  FormatContext,
  'root' | 'secrets' | 'colors' | 'verbose' | 'newOnly' | 'strict' | 'diff'
>;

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

/** What was not checked or was set aside. */
export function caveatLines(
  report: Report,
  outcome: Outcome,
  { colors = PLAIN, verbose }: Context,
): string[] {
  return caveatsOf(report, outcome, verbose).map(({ label, text, isUrgent }) => {
    const paint = isUrgent ? colors.yellow : colors.dim;
    return `${paint(`${label}:`)} ${oneLine(text)}`;
  });
}

export function verdictLine(report: Report, outcome: Outcome, context: Context): string {
  const { colors = PLAIN } = context;
  const findings = mergeFindings(report.findings);
  const isClean = outcome.verdict === 'pass' && findings.length === 0;
  const paint = outcome.exitCode === 1 ? colors.red : isClean ? colors.green : colors.yellow;
  const verdict = verdictSummary(findings, report, outcome, context);
  return `${paint(colors.bold(`${verdict}.`))} ${unitsSummary(report, outcome)}.`;
}

function uncheckedLines({ unchecked }: Report, colors: Palette): string[] {
  const lines = unchecked.map(
    ({ rule, file, line, reason }) =>
      `${colors.cyan(oneLine(`${file}:${line}`))}: not checked ${colors.bold(rule)}: ${oneLine(reason)}`,
  );
  return lines.length > 0 ? [...new Set(lines), ''] : [];
}

/** The findings that do not count get a line for each reason. */
function briefLines(brief: readonly MergedFinding[], colors: Palette): string[] {
  const undeployed = brief.filter((finding) => finding.undeployed);
  const old = brief.filter((finding) => !finding.undeployed);
  const units = firstFew([...new Set(undeployed.flatMap(({ overlays }) => overlays))], 2);
  const line = (label: string, text: string): string =>
    `${colors.yellow(`${label}:`)} ${oneLine(text)} (--verbose shows them)`;
  return [
    ...(old.length > 0 ? [line('there before', findingsSummary(old))] : []),
    ...(undeployed.length > 0
      ? [line('not deployed', `${findingsSummary(undeployed)} in ${units}`)]
      : []),
  ];
}

function settingsBlock(report: Report, { colors = PLAIN }: Context): string[] {
  return settingLines(report).map(
    (line) => `${colors.yellow('changes the checks:')} ${oneLine(line)}`,
  );
}

function acceptedLines(report: Report, colors: Palette): string[] {
  return distinctAccepted(report).map((one) => {
    const label = one.isNew ? colors.yellow('accepted in this change:') : colors.dim('accepted:');
    return `${label} ${oneLine(acceptedText(one))}`;
  });
}

export function formatTerminal(report: Report, context: Context): string {
  const { colors = PLAIN, verbose, newOnly, diff } = context;
  const outcome = decide(report, context);
  const findings = mergeFindings(report.findings);
  const isBrief = (finding: MergedFinding): boolean =>
    !verbose &&
    !counts(finding, context) &&
    (finding.undeployed === true || (newOnly === true && finding.isNew === false));
  const excerpt = excerptReader(context);
  const caveats = caveatLines(report, outcome, context);
  const blocks = findings
    .filter((one) => !isBrief(one))
    .map((one) => findingBlock(one, excerpt, context));
  const found = [
    ...blocks,
    ...(verbose ? uncheckedLines(report, colors) : []),
    ...acceptedLines(report, colors),
    ...briefLines(findings.filter(isBrief), colors),
  ];
  const gap = (lines: readonly string[]): string[] =>
    lines.length > 0 && !lines.at(-1)?.endsWith('\n') ? [''] : [];
  const settings = settingsBlock(report, context);
  const effects = diff ? effectBlocks(diff, colors, verbose).map((block) => `${block}\n`) : [];
  // A change is told in the order of its comment. The verdict also ends the run, where a terminal shows it.
  const hasLead = blocks.length + effects.length > 0;
  const body = diff
    ? [
        ...(hasLead
          ? [`${colors.bold(`${verdictSummary(findings, report, outcome, context)}.`)}\n`]
          : []),
        ...settings,
        ...(hasLead ? gap(settings) : []),
        ...found,
        ...(effects.length > 0 ? gap(found) : []),
        ...effects,
        ...caveats,
        ...diff.warnings.map((warning) => `${colors.yellow('note:')} ${oneLine(warning)}`),
      ]
    : [
        ...settings,
        ...caveats,
        ...(blocks.length > 0 ? gap([...settings, ...caveats]) : []),
        ...found,
      ];
  const lines = [
    ...body,
    ...[referencesSummary(report), ...environmentSummaries(report, outcome)]
      .filter(Boolean)
      .map((line) => colors.dim(oneLine(line))),
    verdictLine(report, outcome, context),
  ];
  return `${lines.join('\n')}\n`;
}
