import { posix } from 'node:path';
import { ENVIRONMENT_VALUES_FILE } from '@ws-shared/layout';
import { resourceId } from '@ws-shared/manifests';
import {
  buildFailed,
  RULES,
  runRules,
  severityOf,
  type Rule,
  type ScopeViolation as Violation,
} from '@ws-shared/rules';
import type { Finding, Report } from '../report.js';
import { substitutedLater } from './substitutions.js';
import type { NamedScope, Workspace } from './workspace.js';

/** `own` rules need one overlay's output; `across` rules compare overlays. */
export type Checks = 'all' | 'own' | 'across';

export type Results = Pick<Report, 'findings' | 'notChecked'>;

export function joinResults(parts: readonly Results[]): Results {
  const notChecked: Record<string, number> = {};
  for (const [rule, count] of parts.flatMap((part) => Object.entries(part.notChecked))) {
    notChecked[rule] = (notChecked[rule] ?? 0) + count;
  }
  return { findings: parts.flatMap((part) => part.findings), notChecked };
}

/** Many a problem is worded to follow its file's name, which a finding shows elsewhere. */
function standingAlone(message: string, file: string): string {
  const name = posix.basename(file);
  if (message.startsWith('its ')) return `${name}: ${message}`;
  return /^(?:is|has|did|does|may) /.test(message) ? `${name} ${message}` : message;
}

export function buildFindings(
  workspace: Workspace,
  paths: readonly string[],
  severity = severityOf(buildFailed, workspace.repo.config.validate?.rules),
): Finding[] {
  if (severity === 'off') return [];
  return paths.flatMap((overlay) =>
    workspace.outputOf(overlay).problems.map(({ message, fix, file, line }) => ({
      rule: buildFailed.id,
      severity,
      message: standingAlone(message, file ?? overlay),
      fix: fix ?? buildFailed.remedy,
      file: file ?? overlay,
      line: line ?? 1,
      overlay,
      resource: null,
    })),
  );
}

/** Nobody chose the built-in environment, so it binds only overlays that take their values from it. */
function isHeldTo(workspace: Workspace, { rule, subject }: Violation): boolean {
  const { graph } = workspace.repo;
  const { overlay } = subject;
  if (rule !== 'environment-mismatch' || !graph.has(overlay)) return true;
  if (workspace.environmentOf(overlay)?.settings?.builtIn !== true) return true;
  const names = graph.inputsOf(overlay).files.map(({ path }) => posix.basename(path));
  return names.includes(ENVIRONMENT_VALUES_FILE) || subject.components?.ingress !== undefined;
}

/** The rules that report what is absent, and the kind that each looks for. */
const SOUGHT_KINDS: Record<string, { kind: RegExp; anywhere?: true }> = {
  'middleware-not-found': { kind: /\bMiddleware\b/, anywhere: true },
  'missing-reference-grant': { kind: /\bReferenceGrant\b/ },
  'route-not-admitted': { kind: /\bGateway\b/ },
};

/** The rules whose complaint an overlay that was not built might have answered. */
function blindRules(workspace: Workspace): (scope: NamedScope, rule: string) => boolean {
  const unbuilt = workspace.unbuilt();
  const holders = new Map(
    Object.entries(SOUGHT_KINDS).map(([rule, { kind }]) => [
      rule,
      unbuilt.filter(workspace.outputs.contents.mentions(kind)),
    ]),
  );
  return (scope, rule) =>
    (holders.get(rule) ?? []).some(
      (path) => SOUGHT_KINDS[rule]?.anywhere ?? scope.overlays.includes(path),
    );
}

/** Rules see the whole of each scope, and report on the given overlays. */
export async function ruleResults(
  workspace: Workspace,
  scopes: readonly NamedScope[],
  paths: readonly string[],
  checks: Checks,
): Promise<Results> {
  const isWanted = (rule: Rule): boolean =>
    checks === 'all' || (checks === 'across') === (rule.acrossOverlays === true);
  const targets = new Set(paths);
  const isBlind = blindRules(workspace);
  const isSubstituted = substitutedLater(workspace);
  const parts: Results[] = [];
  for (const scope of scopes) {
    if (scope.subjects.length === 0 || !scope.overlays.some((path) => targets.has(path))) continue;
    const { violations, notChecked } = runRules(scope, {
      settings: workspace.repo.config.validate?.rules,
      rules: RULES.filter(isWanted),
      reportOn: ({ overlay }) => targets.has(overlay),
    });
    const findings: Finding[] = [];
    for (const violation of violations.filter((found) => isHeldTo(workspace, found))) {
      const { rule, severity, message, fix, subject } = violation;
      if (isBlind(scope, rule) || isSubstituted(violation)) {
        notChecked[rule] = (notChecked[rule] ?? 0) + 1;
        continue;
      }
      const { file, line } = await workspace.sources.locate(violation);
      const resource = resourceId(subject.resource);
      findings.push({
        rule,
        severity,
        message,
        fix,
        file,
        line,
        overlay: subject.overlay,
        resource,
      });
    }
    parts.push({ findings, notChecked });
  }
  return joinResults(parts);
}
