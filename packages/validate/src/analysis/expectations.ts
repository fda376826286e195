import { CONFIG_FILE } from '@ws-shared/layout';
import type { SourceLine } from '@ws-shared/problems';
import { ROUTING_KINDS } from '@ws-shared/routing/kinds';
import { snapshotOf, type Unseen } from '@ws-shared/routing/snapshot';
import { expectationFailed } from '@ws-shared/rules/descriptions';
import { joinResults, severityOf, toFinding, type Results } from '@ws-shared/rules/finding';
import type { Unit, Workspace } from '@ws-shared/workspace';
import type { Environment } from '@ws-shared/workspace/config';
import { isNamedManifest } from '../run/plan.js';

function mayAnswer({ cause, names, kinds, declared = [] }: Unseen, url: string): boolean {
  if (cause === 'chart') return declared.some(({ host }) => url.includes(host));
  const spelt = (kinds ?? names)?.map((word) => word.toLowerCase());
  return !spelt || ROUTING_KINDS.some((kind) => spelt.includes(kind.toLowerCase()));
}

/** What a missing file or chart would have held is not known, so it may have been a route. */
function lacksInput(workspace: Workspace, { cause, unit }: Unseen): boolean {
  if (cause !== 'build-failed') return false;
  const { files, folders } = workspace.inputs(workspace.unit(unit));
  return [...files, ...folders].some(
    ({ path }) => workspace.graph.disk.at(path).type === 'missing',
  );
}

async function check(
  workspace: Workspace,
  environment: Environment,
  members: readonly Unit[],
): Promise<Results> {
  const { name } = environment;
  const expectations = environment.expectations ?? [];
  const snapshots = (await workspace.snapshots(members)).filter(({ cluster }) => cluster === name);
  const snapshot =
    snapshots.find(({ isDeployed }) => isDeployed) ??
    snapshots[0] ??
    snapshotOf([], { environment });
  const { unmetExpectations } = await import('@ws-shared/routing/matching');
  const unmet = unmetExpectations(expectations, snapshot, environment);
  const reasons = expectations.map(({ url, host }, index) => {
    const unseen = snapshot.unseen.find(
      (one) => mayAnswer(one, url ?? host ?? '') || lacksInput(workspace, one),
    );
    if (unseen) return `${unseen.file} may hold its route, but ${unseen.reason}`;
    return unmet.find((failure) => failure.index === index)?.doubt;
  });
  if (unmet.length === 0 && !reasons.some(Boolean)) return { findings: [], notChecked: [] };

  const { lineFinder } = await import('@ws-shared/manifests/positions');
  const lineAt = lineFinder(workspace.config.text);
  const where = (index: number): SourceLine => ({
    file: CONFIG_FILE,
    line: lineAt(['environments', name, 'expectations', index]),
  });
  const rule = expectationFailed.id;
  return {
    findings: unmet
      .filter(({ index }) => reasons[index] === undefined)
      .flatMap(({ message, fix, index }) =>
        toFinding(
          expectationFailed,
          { message, fix, where: where(index) },
          workspace.config.validate?.rules,
        ),
      ),
    notChecked: reasons.flatMap((reason, index) =>
      reason ? { rule, reason, where: where(index) } : [],
    ),
  };
}

/** Checks the expectations of the environments that `isAsked` names. */
export async function expectationFindings(
  workspace: Workspace,
  units: readonly Unit[],
  isAsked: (environment: string) => boolean,
): Promise<Results> {
  const { config } = workspace;
  const severity = severityOf(expectationFailed, config.validate?.rules);
  const parts: Results[] = [];
  for (const environment of config.environments) {
    const { name, expectations } = environment;
    if (severity === 'off' || !expectations?.length || !isAsked(name)) continue;
    const members = [
      ...new Set([...workspace.units, ...units.filter((unit) => !isNamedManifest(unit))]),
    ].filter(({ destination }) => destination.cluster === name);
    parts.push(await check(workspace, environment, members));
  }
  return joinResults(parts);
}
