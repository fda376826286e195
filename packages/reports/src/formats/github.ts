import { groupBy } from '@ws-shared/collections';
import { firstFew } from '@ws-shared/problems';
import type { Report } from '@ws-shared/validate';
import { counts, decide, mergeFindings } from '@ws-shared/validate/answer';
import { inert, oneLine, printable } from '../text/terminal.js';
import { acceptedText, distinctAccepted, settingLines } from './accepted.js';
import type { FormatContext } from './context.js';
import { capitalised, caveatsOf, referencesSummary } from './not-checked.js';
import { environmentSummaries, findingText, runSummary } from './summary.js';

function command(name: string, properties: Record<string, string>, message: string): string {
  const list = Object.entries(properties).map(
    ([key, value]) => `${key}=${printable(value).replace(/[%\n:,]/g, encodeURIComponent)}`,
  );
  return `::${name} ${list.join(',')}::${printable(message).replace(/[%\n]/g, encodeURIComponent)}`;
}

/** Workflow commands, which GitHub Actions shows beside the lines of a pull request. */
export function formatGithub(report: Report, context: FormatContext): string {
  const outcome = decide(report, context);
  const findings = mergeFindings(report.findings);
  const annotations = findings.map((finding) => {
    const { severity, file, line, rule, overlays, isNew, undeployed } = finding;
    const builtIn = overlays.length > 0 ? `\nIn: ${firstFew(overlays)}` : '';
    // GitHub shows only ten of a kind, so what matters less must not take their places.
    const isMinor = undeployed === true || (context.newOnly && isNew === false);
    const kind = isMinor && !counts(finding, context) ? 'notice' : severity;
    const title = isNew === false ? `${rule} (there before)` : rule;
    return command(kind, { file, line: `${line}`, title }, findingText(finding) + builtIn);
  });
  const caveats = groupBy(
    caveatsOf(report, outcome, context.verbose),
    ({ label, isUrgent }) => `${label} ${isUrgent}`,
  );
  const together = (name: string, title: string, texts: string[]): string[] =>
    texts.length > 0 ? [command(name, { title }, texts.join('\n'))] : [];
  const lines = [
    ...together('warning', 'This changes the checks', settingLines(report)),
    ...[...caveats.values()].map((group) => {
      const [{ label, isUrgent }] = group;
      const text = group.map((caveat) => caveat.text).join('\n');
      return command(isUrgent ? 'warning' : 'notice', { title: capitalised(label) }, text);
    }),
    ...annotations,
    ...together('notice', 'Accepted', distinctAccepted(report).map(acceptedText)),
    ...[
      referencesSummary(report),
      ...environmentSummaries(report, outcome),
      runSummary(report, outcome, context),
    ].map((line) => line && inert(oneLine(line))),
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}
