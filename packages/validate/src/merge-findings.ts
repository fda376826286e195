import type { Finding } from './report.js';
import { groupBy, compareText } from '@ws-shared/collections';

/** A fault in a base is found once in each overlay built on it, but is mended in one place. */
export interface MergedFinding extends Omit<Finding, 'overlay'> {
  overlays: string[];
}

/** One finding for each place to edit: errors first, then by file and line. */
export function mergeFindings(findings: readonly Finding[]): MergedFinding[] {
  const groups = groupBy(findings, ({ rule, severity, file, line, resource, message, fix }) =>
    JSON.stringify([rule, severity, file, line, resource, message, fix]),
  );
  return [...groups.values()]
    .map((group) => ({
      ...group[0],
      overlays: [...new Set(group.flatMap(({ overlay }) => overlay ?? []))],
    }))
    .sort(
      (a, b) =>
        compareText(a.severity, b.severity) || compareText(a.file, b.file) || a.line - b.line,
    );
}
