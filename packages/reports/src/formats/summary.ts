import { groupBy } from '@ws-shared/collections';
import { counted, firstFew } from '@ws-shared/problems';
import type { ReportedFinding, OverlayResult, Report, UnseenPart } from '@ws-shared/validate';

export function duration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

export function countSeverities(findings: readonly Pick<ReportedFinding, 'severity'>[]): {
  errors: number;
  warnings: number;
} {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return { errors, warnings: findings.length - errors };
}

/** For example `2 errors, 1 warning`. */
export function findingsSummary(findings: readonly Pick<ReportedFinding, 'severity'>[]): string {
  const { errors, warnings } = countSeverities(findings);
  const parts = [errors && counted(errors, 'error'), warnings && counted(warnings, 'warning')];
  return parts.filter(Boolean).join(', ') || 'No findings';
}

/** For example `2 errors, 1 warning (1 new, 3 mended)`. The last part needs a base. */
export function verdictSummary(
  findings: readonly Omit<ReportedFinding, 'overlay'>[],
  { mended }: Report,
): string {
  const hasBase = findings.some(({ isNew }) => isNew !== undefined);
  const added = findings.filter(({ isNew }) => isNew).length;
  const news = [hasBase && `${added || 'none'} new`, mended && `${mended} mended`].filter(Boolean);
  return findingsSummary(findings) + (news.length > 0 ? ` (${news.join(', ')})` : '');
}

/** An overlay's name in a report: its folder, and its deployer too where it has several. */
export function overlayName({ path, unit }: { path: string; unit?: string }): string {
  return unit ?? path;
}

/** For example `Cluster lab: 12 overlays checked (3 only in part), 2 skipped`. It needs deployers. */
export function clusterSummaries({ overlays, unseen }: Report): string[] {
  if (!overlays.some(({ deployedBy, undeployed }) => deployedBy ?? undeployed)) return [];
  const deployed = overlays.filter(({ undeployed, manifest }) => !undeployed && !manifest);
  const hidden = new Set(unseen.map(({ overlay, unit }) => unit ?? overlay));
  const lines = [...groupBy(deployed, ({ environment }) => environment)].map(([name, members]) => {
    const checked = members.filter(({ status }) => status !== 'skipped');
    const partial = checked.filter((member) => hidden.has(overlayName(member))).length;
    const skipped = members.length - checked.length;
    const counts = [
      `${counted(checked.length, 'overlay')} checked${partial > 0 ? ` (${partial} only in part)` : ''}`,
      ...(skipped > 0 ? [`${skipped} skipped`] : []),
    ];
    return `${name === null ? 'In no cluster' : `Cluster ${name}`}: ${counts.join(', ')}`;
  });
  const others = overlays.filter(({ undeployed }) => undeployed).length;
  return [
    ...lines.sort(),
    ...(others > 0 ? [`Not deployed from here: ${counted(others, 'overlay')}`] : []),
  ];
}

const UNSEEN: Partial<Record<UnseenPart['cause'], string>> = {
  chart: 'charts that were not rendered',
  partial: 'overlays that were built only in part',
  generator: 'deployers that could not be followed',
  'other-repository': 'sources in other repositories',
};

/** The overlays that were skipped, but for charts that were not rendered, which are unseen parts. */
export function skippedOverlays({ overlays, unseen }: Report): OverlayResult[] {
  const charts = new Set(
    unseen.flatMap(({ cause, overlay, unit }) => (cause === 'chart' ? (unit ?? overlay) : [])),
  );
  return overlays.filter((one) => one.status === 'skipped' && !charts.has(overlayName(one)));
}

/** The unseen parts, but for whole overlays that failed or were skipped, which are listed as such. */
export function unseenParts(report: Report): UnseenPart[] {
  const skipped = new Set(skippedOverlays(report).map(overlayName));
  return report.unseen.filter(
    ({ cause, overlay, unit }) => cause in UNSEEN && !skipped.has(unit ?? overlay),
  );
}

/** A line for each cause, since a repository may have a hundred charts. */
export function unseenSummaries(report: Report): string[] {
  return [...groupBy(unseenParts(report), ({ cause }) => cause)].flatMap(([cause, parts]) => {
    const lines = [...new Set(parts.map(({ file, line, reason }) => `${file}:${line}: ${reason}`))];
    if (lines.length <= 2) return lines;
    return `${lines.length} ${UNSEEN[cause]}, in ${firstFew([...new Set(parts.map(({ file }) => file))], 2)}`;
  });
}

/** For example `5 overlays: 4 passed, 1 failed (3 cached, 1.2 s)`. */
export function overlaysSummary({ overlays, durationMs }: Report): string {
  if (overlays.length === 0) return 'No overlays were checked';
  const statuses = (['passed', 'failed', 'skipped'] as const).flatMap((status) => {
    const count = overlays.filter((overlay) => overlay.status === status).length;
    return count > 0 ? `${count} ${status}` : [];
  });
  const cached = overlays.filter((overlay) => overlay.cached).length;
  const cost = `${cached > 0 ? `${cached} cached, ` : ''}${duration(durationMs)}`;
  const manifests = overlays.filter(({ manifest }) => manifest).length;
  const checked = [
    overlays.length > manifests && counted(overlays.length - manifests, 'overlay'),
    manifests > 0 && counted(manifests, 'manifest'),
  ];
  return `${checked.filter(Boolean).join(' and ')}: ${statuses.join(', ')} (${cost})`;
}

/** Empty when every reference could be followed. */
export function notCheckedSummary({ notChecked }: Report): string {
  const counts = Object.entries(notChecked).filter(([, count]) => count > 0);
  if (counts.length === 0) return '';
  const list = counts.map(([rule, count]) => `${rule} ${count}`).join(', ');
  return `Not checked (outside what was built, or out of reach): ${list}`;
}

export function takesDown({
  severity,
  routesUndeployed,
}: Pick<ReportedFinding, 'severity' | 'routesUndeployed'>): string {
  if (routesUndeployed) return 'If deployed, would take down';
  return severity === 'error' ? 'Takes down' : 'May take down';
}

/** A finding as plain text, for formats that show the file and line by themselves. */
export function findingText(finding: Omit<ReportedFinding, 'overlay'>): string {
  const { resource, message, fix, routes } = finding;
  const down = routes ? `\n${takesDown(finding)}: ${firstFew(routes)}` : '';
  return `${resource === null ? '' : `${resource}: `}${message}${down}\nFix: ${fix}`;
}
