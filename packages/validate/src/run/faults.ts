import { posix } from 'node:path';
import { resourceId } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import { urlOf } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import {
  buildFailed,
  checkSnapshot,
  describeRule,
  RULES,
  severityOf,
  type Place,
  type Rule,
  type RunOptions,
  type Severity,
} from '@ws-shared/rules';
import type { Unit, Workspace } from '@ws-shared/workspace';
import { rememberVerdict } from './verdicts.js';

/** `own` rules need one unit's output; `across` rules compare units. */
export type Checks = 'all' | 'own' | 'across';

/** A field of an object, whose line is looked for only if it is shown, or a line that is known. */
export type Where = Place | { file: string; line: number; resource?: string };

/** A finding whose line may not have been looked for yet. */
export interface Fault {
  rule: string;
  severity: Severity;
  message: string;
  fix: string;
  unit?: Unit;
  where: Where;
  /** The other fields with the same cause. */
  alsoAt?: Place[];
  instances?: string[];
  /** The entries of the routes that stop working. */
  takesDown?: (Place & { url: string })[];
}

export interface Doubt extends Pick<Fault, 'rule' | 'unit' | 'where'> {
  reason: string;
}

export interface Results {
  faults: Fault[];
  doubts: Doubt[];
}

export function joinResults(parts: readonly Results[]): Results {
  return {
    faults: parts.flatMap(({ faults }) => faults),
    doubts: parts.flatMap(({ doubts }) => doubts),
  };
}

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
export function buildProblems(
  workspace: Workspace,
  unit: Unit,
): (Problem & { file: string; line: number })[] {
  return workspace.output(unit).problems.map((problem) => {
    const { file = unit.path, line = 1, message } = problem;
    return { ...problem, file, line, message: withFileName(message, file) };
  });
}

/** What went wrong on the way to the units' objects: in a build, or in following a deployer. */
export function unitFaults(workspace: Workspace, units: readonly Unit[]): Results {
  const faults = units.flatMap((unit) =>
    [
      ...buildProblems(workspace, unit).map((problem) => ({ ...problem, rule: buildFailed.id })),
      ...workspace.output(unit).findings,
    ].flatMap((problem: Problem & { rule: string; resource?: string }): Fault | [] => {
      const { rule: id, message, fix, file = unit.path, line = 1, resource } = problem;
      const rule = describeRule(id) ?? buildFailed;
      const severity = severityOf(rule, workspace.config.validate?.rules);
      if (severity === 'off') return [];
      return {
        rule: id,
        severity,
        message,
        fix: fix ?? rule.remedy,
        unit,
        where: { file, line, resource },
      };
    }),
  );
  return { faults, doubts: [] };
}

/** What the rules say, without the routes and lookups that it was made from. */
function plainResults(snapshot: Snapshot, options: RunOptions): Results {
  const { violations, unchecked } = checkSnapshot(snapshot, options);
  const at = ({ subject, path, part }: Place): Place => ({ subject, path, part });
  return {
    faults: violations.map((violation) => {
      const { rule, severity, message, fix, alsoAt, instances } = violation;
      const takesDown = violation.takesDown?.map((route) => ({
        subject: route.deployed,
        path: route.field,
        url: urlOf(route),
      }));
      return { rule, severity, message, fix, where: at(violation), alsoAt, instances, takesDown };
    }),
    doubts: unchecked.map((doubt) => ({
      rule: doubt.rule,
      reason: doubt.reason,
      where: at(doubt),
    })),
  };
}

/** Rules see the whole of each snapshot, and report on the given units. */
export function ruleFaults(
  workspace: Workspace,
  snapshots: readonly Snapshot[],
  units: readonly Unit[],
  checks: Checks,
): Results {
  const isWanted = (rule: Rule): boolean =>
    checks === 'all' || (checks === 'across') === (rule.acrossOverlays === true);
  const reported = new Map(units.map((unit) => [unit.id, unit]));
  const settings = workspace.config.validate?.rules;
  const options: RunOptions = {
    settings,
    rules: RULES.filter(isWanted),
    reportOn: ({ unit }) => reported.has(unit),
  };
  const { faults, doubts } = joinResults(
    snapshots.flatMap((snapshot) => {
      const own = snapshot.units.filter((id) => reported.has(id));
      if (own.length === 0) return [];
      const question = [checks, settings, own];
      return rememberVerdict(workspace, snapshot, question, () => plainResults(snapshot, options));
    }),
  );
  const inUnit = <One extends { where: Where }>(one: One): One => ({
    unit: reported.get((one.where as Place).subject.unit),
    ...one,
  });
  return { faults: faults.map(inUnit), doubts: doubts.map(inUnit) };
}
