import { groupBy } from '@ws-shared/collections';
import { counted, firstFew } from '@ws-shared/problems';
import type { ReportedFinding, Gate, Outcome, OverlayResult, Report } from '@ws-shared/validate';
import { counts, mergeFindings, unitName } from '@ws-shared/validate/answer';
import { distinctAccepted } from './accepted.js';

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

/** The verdict, with the option that gives an exit code which the counts alone would not. */
export function verdictWords(
  { findings }: Report,
  { verdict, exitCode }: Outcome,
  { newOnly }: Gate,
): string {
  const hasErrors = (gate: Gate): boolean => findings.some((finding) => counts(finding, gate));
  if (verdict === 'fail') return hasErrors({ newOnly }) ? 'Failed' : 'Failed with --strict';
  if (verdict === 'pass') return hasErrors({}) ? 'Passed with --new-only' : 'Passed';
  return exitCode === 0 ? 'Incomplete' : 'Incomplete, which fails with --strict';
}

/** For example `Failed. 2 errors, 1 warning (1 new, 3 mended)`. The last part needs a base. */
export function verdictSummary(
  findings: readonly Omit<ReportedFinding, 'overlay'>[],
  report: Report,
  outcome: Outcome,
  gate: Gate,
): string {
  const words = verdictWords(report, outcome, gate);
  if (report.checkedNothing && findings.length === 0) return `${words}. Nothing was checked`;
  const { mended } = report;
  const accepted = distinctAccepted(report).length;
  const hasBase = findings.some(({ isNew }) => isNew !== undefined);
  const added = findings.filter(({ isNew }) => isNew).length;
  const news = [
    hasBase && `${added || 'none'} new`,
    mended && `${mended} mended`,
    accepted && `${accepted} accepted`,
  ].filter(Boolean);
  const isQualified = findings.length === 0 && outcome.verdict === 'incomplete';
  const found = findingsSummary(findings) + (isQualified ? ' in what was checked' : '');
  return `${words}. ${found}${news.length > 0 ? ` (${news.join(', ')})` : ''}`;
}

const COVERAGES = ['checked', 'not checked in full', 'not checked', 'not deployed'] as const;

/** For example `3 units checked`, or `5 units: 4 checked, 1 not checked`. */
export function coverage(units: readonly OverlayResult[], { gaps }: Outcome): string {
  const withGaps = new Set(gaps.map(({ unit }) => unit));
  const groups = groupBy(units, (unit): (typeof COVERAGES)[number] => {
    if (unit.undeployed) return 'not deployed';
    if (!unit.built) return 'not checked';
    return withGaps.has(unitName(unit)) ? 'not checked in full' : 'checked';
  });
  const total = counted(units.length, 'unit');
  const present = COVERAGES.filter((name) => groups.has(name));
  if (present.length === 1) return `${total} ${present[0]}`;
  return `${total}: ${present.map((name) => `${groups.get(name)?.length} ${name}`).join(', ')}`;
}

/** For example `Environment lab: 12 units checked`. It needs deployers. */
export function environmentSummaries({ overlays }: Report, outcome: Outcome): string[] {
  if (!overlays.some(({ deployedBy, undeployed }) => deployedBy ?? undeployed)) return [];
  const deployed = overlays.filter(({ undeployed, manifest }) => !undeployed && !manifest);
  return [...groupBy(deployed, ({ environment }) => environment)]
    .map(([name, units]) => {
      const title = name === null ? 'In no environment' : `Environment ${name}`;
      return `${title}: ${coverage(units, outcome).replace(': ', ', of which ')}`;
    })
    .sort();
}

/** It counts what was checked. Only the verdict speaks of passing, so the two cannot disagree. */
export function unitsSummary({ overlays, durationMs }: Report, outcome: Outcome): string {
  if (overlays.length === 0) return 'No units to check';
  const cached = overlays.filter((overlay) => overlay.cached).length;
  const cost = `${cached > 0 ? `${cached} cached, ` : ''}${duration(durationMs)}`;
  return `${coverage(overlays, outcome)} (${cost})`;
}

/** A run's last line, as plain text. */
export function runSummary(report: Report, outcome: Outcome, gate: Gate): string {
  const verdict = verdictSummary(mergeFindings(report.findings), report, outcome, gate);
  return `${verdict}. ${unitsSummary(report, outcome)}.`;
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
