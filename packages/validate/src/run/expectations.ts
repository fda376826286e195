import { existsSync } from 'node:fs';
import type { Environment } from '@ws-shared/workspace/config';
import { CONFIG_FILE } from '@ws-shared/layout';
import { expectationFailed, severityOf, snapshotOfScope } from '@ws-shared/rules';
import { isBuilt } from '@ws-shared/workspace';
import type { Finding } from '../report.js';
import { hasEveryMiddleware, middlewareHolders } from './context.js';
import { joinResults, type Results } from './findings.js';
import type { Workspace } from './workspace.js';

const MAY_ROUTE = /\b(?:Ingress|HTTPRoute|Gateway|ReferenceGrant|Middleware|Namespace)/;

/** What a missing file or chart would have held is not known, so it may have been a route. */
function mayHoldRoutes({ outputs, repo: { graph } }: Workspace): (folder: string) => boolean {
  const mayMention = outputs.contents.mayMention(MAY_ROUTE);
  return (folder) => {
    if (mayMention(folder)) return true;
    const { files, folders } = graph.inputsOf(folder);
    return [...files, ...folders].some(({ path }) => !existsSync(graph.disk.absolute(path)));
  };
}

async function check(
  workspace: Workspace,
  environment: Environment,
  members: readonly string[],
  severity: Finding['severity'],
): Promise<Results> {
  const { outputs, repo } = workspace;
  const expectations = environment.expectations ?? [];
  const routing = members.filter(mayHoldRoutes(workspace));
  await outputs.load(routing);
  if (!routing.every((folder) => isBuilt(workspace.outputOf(folder)))) {
    return { findings: [], notChecked: { [expectationFailed.id]: expectations.length } };
  }

  await outputs.load(middlewareHolders(workspace, routing));
  const scope = workspace.scopes().find(({ overlays }) => members.includes(overlays[0] ?? ''));
  const snapshot = snapshotOfScope(
    scope
      ? { ...scope, hasEveryMiddleware: hasEveryMiddleware(workspace) }
      : { subjects: [], middlewares: [], environment },
  );
  const { unmetExpectations } = await import('@ws-shared/routing/matching');
  const unmet = unmetExpectations(expectations, snapshot, environment);
  if (unmet.length === 0) return { findings: [], notChecked: {} };
  const { lineFinder } = await import('@ws-shared/manifests/positions');
  const lineOf = lineFinder(repo.config.text);
  const findings = unmet.map(({ message, fix = expectationFailed.remedy, index }) => ({
    rule: expectationFailed.id,
    severity,
    message,
    fix,
    file: CONFIG_FILE,
    line: lineOf(['environments', environment.name, 'expectations', index]),
    overlay: null,
    resource: null,
  }));
  return { findings, notChecked: {} };
}

/**
 * Checks the expectations of each environment that has one of `overlays`. One that has no routes
 * at all, as after its last were deleted, is checked if `includesEmpty` says so.
 */
export async function expectationResults(
  workspace: Workspace,
  overlays: readonly string[],
  includesEmpty: (environment: string) => boolean,
): Promise<Results> {
  const { repo } = workspace;
  const severity = severityOf(expectationFailed, repo.config.validate?.rules);
  const parts: Results[] = [];
  for (const environment of repo.config.environments) {
    if (severity === 'off' || !environment.expectations?.length) continue;
    const isMember = (folder: string): boolean =>
      repo.environmentOf(folder)?.name === environment.name;
    const members = [...new Set([...repo.overlays, ...overlays])].filter(isMember);
    const hasRoutes = (): boolean => members.some(mayHoldRoutes(workspace));
    if (overlays.some(isMember) || (includesEmpty(environment.name) && !hasRoutes())) {
      parts.push(await check(workspace, environment, members, severity));
    }
  }
  return joinResults(parts);
}
