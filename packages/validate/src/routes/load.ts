import { resourceId } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import { isRouteObject } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { checkSnapshot, RULES } from '@ws-shared/rules';
import { hideSecrets } from '@ws-shared/system/secrets';
import {
  isBuilt,
  type Selection,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import { foldersNotCheckedOut, NOT_CHECKED_OUT } from '../checkout.js';
import { buildProblems } from '../analysis/builds.js';
import { isUnused, namedBy, openSelection } from '../run/plan.js';

/** A unit whose routes are left out. */
export interface MissingUnit {
  path: string;
  reason: string;
  /** Why it does not build. Empty if it was skipped. */
  problems: Problem[];
  /** It was asked for by name. */
  isNamed: boolean;
  /** Nothing deploys it, as far as the repository says. */
  isUnused: boolean;
}

export interface LoadedRoutes {
  workspace: Workspace;
  /** Units that were not asked for lend their Middlewares and Services, but not their routes. */
  snapshots: Snapshot[];
  missing: MissingUnit[];
  /** The environments that have more units than were asked for. */
  partial: string[];
}

/** The snapshots of what a selection stands for, built through the cache but not checked. */
export async function loadSnapshots(
  root: string,
  options: Selection & WorkspaceOptions = {},
): Promise<LoadedRoutes> {
  const { workspace, selected: units } = await openSelection(root, options);
  const asked = new Set(units.map(({ id }) => id));
  const snapshots = (await workspace.snapshots(units)).map((snapshot) => ({
    ...snapshot,
    units: snapshot.units.filter((id) => asked.has(id)),
    resources: snapshot.resources.filter(
      (one) => asked.has(one.unit) || !isRouteObject(one.resource),
    ),
    unseen: snapshot.unseen.map((one) => (asked.has(one.unit) ? one : { ...one, declared: [] })),
  }));
  const isNamed = namedBy(workspace, options);
  const unbuilt = units
    .filter((unit) => !isBuilt(workspace.output(unit)))
    .map((unit) => ({
      path: unit.path,
      reason: workspace.output(unit).skipped ?? 'it does not build',
      problems: hideSecrets(buildProblems(workspace, unit), workspace.secrets),
      isNamed: isNamed(unit),
      isUnused: !isNamed(unit) && isUnused(workspace, unit),
    }));
  const absent = options.paths?.length ? [] : await foldersNotCheckedOut(workspace);
  const sparse = absent.map((path) => {
    return { path, reason: NOT_CHECKED_OUT, problems: [], isNamed: false, isUnused: false };
  });
  const isOfRepository = units.some((unit) => workspace.units.includes(unit));
  const unasked = isOfRepository ? workspace.units.filter(({ id }) => !asked.has(id)) : [];
  const partial = [...new Set(unasked.flatMap(({ destination }) => destination.cluster ?? []))];
  return { workspace, snapshots, missing: [...unbuilt, ...sparse], partial };
}

/** One problem for each object that would never reach a cluster, whatever its routes say. */
export async function rejections({ snapshots, workspace }: LoadedRoutes): Promise<Problem[]> {
  const rules = RULES.filter(({ isRefusal }) => isRefusal);
  const findings = snapshots
    .filter(({ isDeployed }) => isDeployed || !snapshots.some((other) => other.isDeployed))
    .flatMap((snapshot) => {
      const reportOn = ({ unit }: { unit: string }): boolean => snapshot.units.includes(unit);
      return checkSnapshot(snapshot, { rules, reportOn }).findings;
    });
  const firsts = new Map(findings.toReversed().map((one) => [one.where.subject, one]));
  const problems = await Promise.all(
    [...firsts.values()].reverse().map(async (finding) => ({
      ...(await workspace.locate(finding.where)),
      message: `a cluster would refuse ${resourceId(finding.where.subject.resource)}: ${finding.message}`,
      fix: finding.fix,
    })),
  );
  return hideSecrets(problems, workspace.secrets);
}

/** Takes the overlays that are in no environment as deployed together. */
export function joinLoose(snapshots: readonly Snapshot[]): Snapshot[] {
  const loose = snapshots.filter(({ cluster }) => cluster === null);
  const [first] = loose;
  if (first === undefined) return [...snapshots];
  const joined = {
    ...first,
    units: loose.flatMap(({ units }) => units),
    resources: loose.flatMap(({ resources }) => resources),
    unseen: loose.flatMap(({ unseen }) => unseen),
  };
  return [...snapshots.filter(({ cluster }) => cluster !== null), joined];
}
