import { firstFew } from '@ws-shared/problems';
import type { Report } from '@ws-shared/validate';
import { mergeFindings } from '@ws-shared/validate/answer';
import { oneLine, printable } from '../text/terminal.js';
import type { FormatContext } from './context.js';
import {
  clusterSummaries,
  findingText,
  notCheckedSummary,
  overlayName,
  overlaysSummary,
  skippedOverlays,
  unseenSummaries,
  verdictSummary,
} from './summary.js';

function command(name: string, properties: Record<string, string>, message: string): string {
  const list = Object.entries(properties).map(
    ([key, value]) => `${key}=${printable(value).replace(/[%\n:,]/g, encodeURIComponent)}`,
  );
  return `::${name} ${list.join(',')}::${printable(message).replace(/[%\n]/g, encodeURIComponent)}`;
}

/** Workflow commands, which GitHub Actions shows beside the lines of a pull request. */
export function formatGithub(report: Report, { newOnly }: Pick<FormatContext, 'newOnly'>): string {
  const findings = mergeFindings(report.findings);
  const annotations = findings.map((finding) => {
    const { severity, file, line, rule, overlays, isNew, undeployed } = finding;
    const builtIn = overlays.length > 0 ? `\nIn: ${firstFew(overlays)}` : '';
    // GitHub shows only ten of a kind, so what matters less must not take their places.
    const kind = undeployed || (newOnly && isNew === false) ? 'notice' : severity;
    const title = isNew === false ? `${rule} (there before)` : rule;
    return command(kind, { file, line: `${line}`, title }, findingText(finding) + builtIn);
  });
  const reasons = skippedOverlays(report).map((one) =>
    one.reason ? `${overlayName(one)}: ${one.reason}` : overlayName(one),
  );
  const unseen = unseenSummaries(report);
  const lines = [
    ...annotations,
    reasons.length > 0 && command('warning', { title: 'Skipped overlays' }, reasons.join('\n')),
    unseen.length > 0 && command('notice', { title: 'Unseen' }, unseen.join('\n')),
    notCheckedSummary(report),
    ...clusterSummaries(report).map(oneLine),
    `${verdictSummary(findings, report)}. ${overlaysSummary(report)}.`,
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}
