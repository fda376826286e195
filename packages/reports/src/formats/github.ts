import { type Report, mergeFindings } from '@ws-shared/validate';
import { printable } from '../text/terminal.js';
import { firstFew } from '@ws-shared/problems';
import { findingsSummary, findingText, notCheckedSummary, overlaysSummary } from './summary.js';

function command(name: string, properties: Record<string, string>, message: string): string {
  const list = Object.entries(properties).map(
    ([key, value]) => `${key}=${printable(value).replace(/[%\n:,]/g, encodeURIComponent)}`,
  );
  return `::${name} ${list.join(',')}::${printable(message).replace(/[%\n]/g, encodeURIComponent)}`;
}

/** Workflow commands, which GitHub Actions shows beside the lines of a pull request. */
export function formatGithub(report: Report): string {
  const findings = mergeFindings(report.findings);
  const annotations = findings.map((finding) => {
    const { severity, file, line, rule, overlays } = finding;
    const builtIn = overlays.length > 0 ? `\nIn: ${firstFew(overlays)}` : '';
    return command(
      severity,
      { file, line: `${line}`, title: rule },
      findingText(finding) + builtIn,
    );
  });
  const skipped = report.overlays.filter(({ status }) => status === 'skipped');
  const reasons = skipped.map(({ path, reason }) => (reason ? `${path}: ${reason}` : path));
  const lines = [
    ...annotations,
    // One for all, because GitHub shows only ten of a kind.
    skipped.length > 0 && command('warning', { title: 'Skipped overlays' }, reasons.join('\n')),
    notCheckedSummary(report),
    `${findingsSummary(findings)}. ${overlaysSummary(report)}.`,
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}
