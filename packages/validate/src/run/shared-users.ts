import { type Problem, firstFew } from '@ws-shared/problems';
import { mergeFindings } from '../merge-findings.js';
import type { Finding, Report } from '../report.js';
import { openRepository } from '@ws-shared/workspace';
import { validate, type ValidateOptions } from './validate.js';

/** Validates the overlays that use the submodule. With none, it needs no tool. */
export async function validateSharedUsers(root: string, options: ValidateOptions): Promise<Report> {
  const { overlays, graph } = openRepository(root);
  const paths = overlays.filter((folder) => graph.inputsOf(folder).usesSubmodule);
  if (paths.length === 0) return { overlays: [], findings: [], notChecked: {}, durationMs: 0 };
  return (await validate(root, { ...options, paths })).report;
}

/** The errors in what used to build, but for those that the same resource already had. */
export function introducedErrors(before: Report, after: Report): Problem[] {
  const errorsOf = (report: Report): Finding[] =>
    report.findings.filter(({ severity }) => severity === 'error');
  // Lines and wording may move with the version while the fault stays the same.
  const identity = ({ rule, overlay, resource, line }: Finding): string =>
    JSON.stringify([rule, overlay ?? line, resource]);
  const known = new Set(errorsOf(before).map(identity));
  const unbuilt = new Set(before.overlays.filter(({ built }) => !built).map(({ path }) => path));
  const introduced = errorsOf(after).filter(
    (finding) => !known.has(identity(finding)) && !unbuilt.has(finding.overlay ?? ''),
  );
  return mergeFindings(introduced).map(({ rule, message, fix, file, line, overlays }) => ({
    file,
    line,
    message: `${message} (${rule}${overlays.length > 0 ? `, in ${firstFew(overlays)}` : ''})`,
    fix,
  }));
}
