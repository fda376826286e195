import { posix } from 'node:path';
import { resourceId } from '@ws-shared/manifests';
import type { Problem, SourceLine } from '@ws-shared/problems';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import {
  buildFailed,
  checkSnapshot,
  describeRule,
  joinResults,
  RULES,
  toFinding,
  type Results,
  type Rule,
  type RunOptions,
  type Where,
} from '@ws-shared/rules';
import type { BuildDraft, Unit, Workspace } from '@ws-shared/workspace';
import { rememberVerdict } from './verdicts.js';

/** `own` rules need one unit's output; `across` rules compare units. */
export type Checks = 'all' | 'own' | 'across';

export function resourceAt(where: Where): string | null {
  return 'subject' in where ? resourceId(where.subject.resource) : (where.resource ?? null);
}

/** Many a problem is worded to follow its file's name, which a finding shows elsewhere. */
function withFileName(message: string, file: string): string {
  const name = posix.basename(file);
  if (message.startsWith('its ')) return `${name}: ${message}`;
  return /^(?:is|has|did|does|may) /.test(message) ? `${name} ${message}` : message;
}

/** Why a unit that was loaded does not build, each problem with a place. */
export function buildProblems(workspace: Workspace, unit: Unit): (Problem & SourceLine)[] {
  return workspace.output(unit).problems.map((problem) => {
    const { file = unit.path, line = 1, message } = problem;
    return { ...problem, file, line, message: withFileName(message, file) };
  });
}

/** What went wrong on the way to the units' objects: in a build, or in following a deployer. */
export function unitFindings(workspace: Workspace, units: readonly Unit[]): Results {
  const findings = units.flatMap((unit) =>
    [
      ...buildProblems(workspace, unit).map((problem) => ({ ...problem, rule: buildFailed.id })),
      ...workspace.output(unit).findings,
    ].flatMap(({ rule, message, fix, isUnproven, file, line, resource }: BuildDraft) => {
      const draft = { message, fix, isUnproven, unit: unit.id, where: { file, line, resource } };
      return toFinding(describeRule(rule) ?? buildFailed, draft, workspace.config.validate?.rules);
    }),
  );
  return { findings, notChecked: [] };
}

/** Rules see the whole of each snapshot, and report on the given units. */
export function ruleFindings(
  workspace: Workspace,
  snapshots: readonly Snapshot[],
  units: readonly Unit[],
  checks: Checks,
): Results {
  const isWanted = (rule: Rule): boolean =>
    checks === 'all' || (checks === 'across') === (rule.acrossOverlays === true);
  const reported = new Set(units.map(({ id }) => id));
  const settings = workspace.config.validate?.rules;
  const options: RunOptions = {
    settings,
    rules: RULES.filter(isWanted),
    reportOn: ({ unit }) => reported.has(unit),
  };
  return joinResults(
    snapshots.flatMap((snapshot) => {
      const own = snapshot.units.filter((id) => reported.has(id));
      if (own.length === 0) return [];
      const question = [checks, settings, own];
      return rememberVerdict(workspace, snapshot, question, () => checkSnapshot(snapshot, options));
    }),
  );
}
