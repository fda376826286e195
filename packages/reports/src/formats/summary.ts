import { counted } from '@ws-shared/problems';
import type { Finding, Report } from '@ws-shared/validate';

export function duration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

export function countSeverities(findings: readonly Pick<Finding, 'severity'>[]): {
  errors: number;
  warnings: number;
} {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  return { errors, warnings: findings.length - errors };
}

/** For example `2 errors, 1 warning`. */
export function findingsSummary(findings: readonly Pick<Finding, 'severity'>[]): string {
  const { errors, warnings } = countSeverities(findings);
  const parts = [errors && counted(errors, 'error'), warnings && counted(warnings, 'warning')];
  return parts.filter(Boolean).join(', ') || 'No findings';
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

/** A finding as plain text, for formats that show the file and line by themselves. */
export function findingText({ resource, message, fix }: Omit<Finding, 'overlay'>): string {
  return `${resource === null ? '' : `${resource}: `}${message}\nFix: ${fix}`;
}
