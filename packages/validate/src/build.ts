import { groupBy } from '@ws-shared/collections';
import { isResource, parseYaml, resourceId, type Resource } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import type { Unseen } from '@ws-shared/routing/snapshot';
import { hideSecrets } from '@ws-shared/system/secrets';
import { withoutSecrets } from '@ws-shared/system/secrets/objects';
import {
  valuesHolders,
  applicationKey,
  withoutOverridden,
  type Selection,
  type Unit,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import { foldersNotCheckedOut, NOT_CHECKED_OUT } from './checkout.js';
import { isUnused, namedBy, openSelection } from './run/plan.js';

export interface BuiltUnit {
  unit: Unit;
  resources: Resource[];
  /** The Secrets that were left out, as `resourceId` gives them. */
  secrets: string[];
}

export interface BuildResult {
  built: BuiltUnit[];
  /** What is missing from `built`, in whole or in part. */
  missing: { overlay: string; problems: Problem[] }[];
  /** The overlays that were passed over because nothing deploys them. */
  undeployed: string[];
}

/** The parts that a build left out. One that gives only Secrets has no bearing on the rest. */
export function partsLeftOut(workspace: Workspace, unit: Unit | null): Unseen[] {
  return (unit ? workspace.output(unit).unseen : []).filter(
    ({ cause, kinds }) => ['chart', 'partial'].includes(cause) && kinds === undefined,
  );
}

/** A part that gives only Secrets is not missed, since they are left out anyway. */
function unseenProblems(workspace: Workspace, unit: Unit): Problem[] {
  const { unseen, findings } = workspace.output(unit);
  return unseen
    .filter(({ kinds }) => !kinds?.every((kind) => kind === 'Secret'))
    .map(({ file, line, reason }) => {
      const finding = findings.find((one) => one.file === file && one.line === line);
      return { file, line, message: finding?.message ?? reason };
    });
}

function asApplied(built: readonly BuiltUnit[]): BuiltUnit[] {
  const objects = built.flatMap(({ unit, resources }) =>
    resources.map((resource) => ({ unit: unit.id, resource })),
  );
  const applied = withoutOverridden(
    objects,
    built.map(({ unit }) => unit),
  );
  const byUnit = groupBy(applied, ({ unit }) => unit);
  return built.map((one) => ({
    ...one,
    resources: byUnit.get(one.unit.id)?.map(({ resource }) => resource) ?? [],
  }));
}

/** The objects that the units give their clusters, without Secrets. */
export async function buildUnits(
  workspace: Workspace,
  units: readonly Unit[],
): Promise<Pick<BuildResult, 'built' | 'missing'>> {
  const builds = await workspace.fullOutput(units);
  await workspace.load(units);
  const holders = valuesHolders(workspace);
  const built: BuiltUnit[] = [];
  const missing: BuildResult['missing'] = [];
  const failed = units.filter(({ id }) => builds.get(id)?.status === 'failed');
  const stopped = new Set(failed.map(applicationKey));
  for (const unit of units) {
    const build = builds.get(unit.id);
    const problems = build?.status === 'failed' ? build.problems : unseenProblems(workspace, unit);
    if (build?.status === 'skipped' && problems.length === 0)
      problems.push({ message: build.reason });
    const isHeldBack = build?.status === 'built' && stopped.has(applicationKey(unit));
    if (isHeldBack) {
      problems.push({ message: `another source of ${unit.deployer?.id} does not build` });
    }
    if (problems.length > 0) missing.push({ overlay: unit.id, problems });
    if (build?.status !== 'built' || isHeldBack) continue;
    const all = parseYaml(build.text, unit.path).filter(isResource);
    const secrets = all.filter(({ kind, apiVersion }) => kind === 'Secret' && apiVersion === 'v1');
    const copies = [...build.secrets, ...workspace.secrets];
    const resources = withoutSecrets(all, { copies, valuesHolders: holders });
    built.push({ unit, resources, secrets: secrets.map(resourceId) });
  }
  return { built: asApplied(built), missing: hideSecrets(missing, workspace.secrets) };
}

/** What the clusters get. An overlay that nothing deploys is built only when it is named. */
export async function build(
  root: string,
  options: Selection & WorkspaceOptions = {},
): Promise<BuildResult> {
  const { workspace, selected } = await openSelection(root, options);
  const isNamed = namedBy(workspace, options);
  const inUse = selected.filter((unit) => isNamed(unit) || !isUnused(workspace, unit));
  const wanted = new Set(inUse.length > 0 ? inUse : selected);
  const { built, missing } = await buildUnits(workspace, [...wanted]);
  const absent = options.paths?.length ? [] : await foldersNotCheckedOut(workspace);
  for (const overlay of absent) {
    missing.push({ overlay, problems: [{ message: NOT_CHECKED_OUT }] });
  }
  const undeployed = selected.filter((unit) => !wanted.has(unit)).map(({ id }) => id);
  return { built, missing, undeployed };
}
