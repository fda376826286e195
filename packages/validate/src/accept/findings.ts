import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Finding } from '@ws-shared/rules/finding';
import type { Workspace } from '@ws-shared/workspace';
import type { ChangeSinceBase } from '../change/base.js';
import type { Acceptance, AcceptedFinding, ReportedFinding } from '../report.js';
import { hasEntry, type Subject } from './acceptance.js';
import type { Judge, Judgement } from './judge.js';

const HOST = /(?:\*\.)?[a-z\d][a-z\d-]*(?:\.[a-z\d-]+)+/g;

function hostOf(url: string): string {
  return /^(?:\w+:\/\/)?([^/:]*)/.exec(url)?.[1] ?? url;
}

/**
 * The hosts that a finding takes down. If there are none, the hosts of its object that its message
 * names, or else all hosts of that object.
 */
async function hostsOf(
  { where, message }: Finding,
  { routes }: ReportedFinding,
  snapshots: readonly Snapshot[],
): Promise<string[]> {
  if (routes) return routes.map(hostOf);
  const { routesOf } = await import('@ws-shared/routing');
  const named: string[] = message.match(HOST) ?? [];
  const own = snapshots
    .flatMap((snapshot) => routesOf(snapshot))
    .filter(({ deployed }) => 'subject' in where && deployed === where.subject)
    .map(({ host }) => host || '*');
  if (own.length === 0) return named;
  const both = own.filter((host) => named.includes(host));
  return both.length > 0 ? both : own;
}

/** A finding, with what it is shown as and who has accepted it. */
export interface Judged {
  found: Finding;
  shown: ReportedFinding;
  subject: Subject;
  acceptance?: Acceptance;
}

/** A finding that a commit may accept ends with the line to paste. */
export function withJudgement(one: Judged, { acceptance, trailer }: Judgement): Judged {
  if (trailer === undefined) return { ...one, acceptance };
  const fix = `${one.shown.fix}\nIf it is meant, put this line in a commit's message:\n${trailer}`;
  return { ...one, shown: { ...one.shown, fix, trailer } };
}

export function acceptedAmong(judged: readonly Judged[]): AcceptedFinding[] {
  return judged.flatMap(({ shown, acceptance }) => (acceptance ? { ...shown, ...acceptance } : []));
}

export async function judgeFindings(
  workspace: Workspace,
  reported: readonly [Finding, ReportedFinding][],
  {
    judge,
    snapshots,
    change,
  }: { judge: Judge; snapshots: readonly Snapshot[]; change?: ChangeSinceBase },
): Promise<Judged[]> {
  const judged: Judged[] = [];
  const units = [...(change?.before.units ?? []), ...workspace.units];
  const environments = new Map(units.map(({ id, destination }) => [id, destination.cluster]));
  for (const [found, shown] of reported) {
    const { rule, resource, file, isNew, routes = [] } = shown;
    const needsHosts = workspace.config.accept?.some((entry) => entry.rule === rule && entry.host);
    const subject: Subject = {
      rule,
      resource,
      files: [file],
      hosts: needsHosts ? await hostsOf(found, shown, snapshots) : routes.map(hostOf),
      environment: found.environment ?? environments.get(found.unit ?? '') ?? null,
    };
    const isAboutChange =
      isNew === true && (await import('@ws-shared/rules')).describeRule(rule)?.needsBase === true;
    const judgement: Judgement =
      found.ignored === undefined
        ? await judge.judge(subject, isAboutChange)
        : { acceptance: { reason: found.ignored, acceptedBy: 'annotation' } };
    const isNewEntry = change && judgement.entry && !hasEntry(change.settings, judgement.entry);
    judged.push(
      withJudgement(
        { found, shown: isNewEntry ? { ...shown, isNew: true } : shown, subject },
        judgement,
      ),
    );
  }
  return judged;
}
