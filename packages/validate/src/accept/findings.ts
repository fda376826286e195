import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Finding } from '@ws-shared/rules/finding';
import type { Workspace } from '@ws-shared/workspace';
import type { ChangeSinceBase } from '../change/base.js';
import type { AcceptedFinding, ReportedFinding } from '../report.js';
import { hasEntry, type Subject } from './acceptance.js';
import type { Judge } from './judge.js';

const HOST = /(?:\*\.)?[a-z\d][a-z\d-]*(?:\.[a-z\d-]+)+/g;

export function hostOf(url: string): string {
  return /^(?:\w+:\/\/)?([^/:]*)/.exec(url)?.[1] ?? url;
}

/** The hosts that a finding takes down. Else those of its object that it names, or all of them. */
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

/** Takes the accepted and the ignored findings out, and tells the others how a commit may accept them. */
export async function splitAccepted(
  workspace: Workspace,
  reported: readonly [Finding, ReportedFinding][],
  {
    judge,
    snapshots,
    change,
  }: { judge: Judge; snapshots: readonly Snapshot[]; change?: ChangeSinceBase },
): Promise<{ open: [Finding, ReportedFinding][]; accepted: AcceptedFinding[] }> {
  const open: [Finding, ReportedFinding][] = [];
  const accepted: AcceptedFinding[] = [];
  const units = [...(change?.before.units ?? []), ...workspace.units];
  const environments = new Map(units.map(({ id, destination }) => [id, destination.cluster]));
  for (const [one, finding] of reported) {
    const { rule, resource, file, isNew } = finding;
    const needsHosts = workspace.config.accept?.some((entry) => entry.rule === rule && entry.host);
    const subject: Subject = {
      rule,
      resource,
      files: [file],
      hosts: needsHosts
        ? await hostsOf(one, finding, snapshots)
        : (finding.routes ?? []).map(hostOf),
      environment: one.environment ?? environments.get(one.unit ?? '') ?? null,
    };
    const isAboutChange =
      isNew === true && (await import('@ws-shared/rules')).describeRule(rule)?.needsBase === true;
    const { acceptance, entry, trailer } = await judge.judge(subject, isAboutChange);
    if (one.ignored !== undefined) {
      accepted.push({ ...finding, reason: one.ignored, acceptedBy: 'annotation' });
    } else if (acceptance) {
      const isNewEntry = change && entry && !hasEntry(change.settings, entry);
      accepted.push({ ...finding, ...(isNewEntry && { isNew: true }), ...acceptance });
    } else if (trailer) {
      const fix = `${finding.fix}\nIf it is meant, put this line in a commit's message:\n${trailer}`;
      open.push([one, { ...finding, fix, trailer }]);
    } else open.push([one, finding]);
  }
  return { open, accepted };
}
