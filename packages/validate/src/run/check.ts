import type { Snapshot } from '@ws-shared/routing/snapshot';
import { joinResults, type Finding, type Results } from '@ws-shared/rules';
import { isBuilt, type Unit, type Workspace } from '@ws-shared/workspace';
import { pairSnapshots, pairUnits } from '../revisions/pairing.js';
import { expectationFindings } from './expectations.js';
import { resourceAt, ruleFindings, unitFindings } from './faults.js';
import { unitOf } from './findings.js';
import { compareFindings, withoutMasked } from './history.js';
import { pinFindings } from './pin.js';
import { isNamedManifest, type Base, type Plan, type PlanOptions, type Scope } from './plan.js';
import { changedSourceFindings } from './sources.js';

interface CheckOptions extends PlanOptions {
  base?: string;
  offline?: boolean;
  onNotice?: (notice: string) => void;
}

export interface Checked extends Results {
  snapshots: Snapshot[];
  /** The findings that the base does not have. Missing without a base. */
  added?: Set<Finding>;
  mended?: number;
}

type Part = Scope & { whole: Scope };

function unitsIn({ targets, dependents }: Scope): Unit[] {
  return [...targets, ...dependents];
}

/**
 * Rules report on the whole run and not just on this shard, so that every shard gives a cause with
 * many places to the same one of them.
 */
async function findAll(
  workspace: Workspace,
  part: Part,
  snapshots: readonly Snapshot[],
  isAsked: (environment: string) => boolean,
  { checks = 'all' }: CheckOptions,
): Promise<Results> {
  const { whole } = part;
  const parts = [unitFindings(workspace, part.targets)];
  if (checks !== 'across') parts.push(ruleFindings(workspace, snapshots, whole.targets, 'own'));
  if (checks !== 'own') {
    const units = unitsIn(part).filter((unit) => !isNamedManifest(unit));
    parts.push(
      ruleFindings(workspace, snapshots, unitsIn(whole), 'across'),
      await expectationFindings(workspace, units, isAsked),
    );
  }
  return joinResults(parts);
}

/** An environment that lost its last unit is in no shard, so the first takes it. */
function environmentFilter(
  workspace: Workspace,
  plan: Plan,
  { shard, paths = [], environment }: CheckOptions,
): (name: string) => boolean {
  const clusters = (units: readonly Unit[]): Set<string | null> =>
    new Set(units.filter((unit) => !isNamedManifest(unit)).map((unit) => unit.destination.cluster));
  const [own, ofAnyShard] = [clusters(unitsIn(plan)), clusters(unitsIn(plan.whole))];
  const [populated, shrunk] = [clusters(workspace.units), clusters(plan.removed)];
  const takesTheRest = (shard?.index ?? 1) === 1 && paths.length === 0;
  return (name) =>
    own.has(name) ||
    (takesTheRest &&
      (environment ?? name) === name &&
      !ofAnyShard.has(name) &&
      (shrunk.has(name) || !populated.has(name)));
}

/** The same units at the base, and those that the change removes. */
function partAtBase(before: Workspace, workspace: Workspace, plan: Plan): Part {
  const pairs = pairUnits(before.units, workspace.units);
  const earlier = new Map(pairs.map((pair) => [pair.after, pair.before]));
  const atBase = ({ targets, dependents }: Scope): Scope => ({
    targets: [...targets.flatMap((unit) => earlier.get(unit) ?? []), ...plan.removed],
    dependents: dependents.flatMap((unit) => earlier.get(unit) ?? []),
  });
  return { ...atBase(plan), whole: atBase(plan.whole) };
}

/** A fault is not mended by hiding it in a unit that no longer builds. */
function countMended(
  workspace: Workspace,
  plan: Plan,
  gone: readonly Finding[],
  before: Workspace,
  { shard, paths = [], environment }: CheckOptions,
): number {
  const seen = new Set(unitsIn(plan).filter((unit) => isBuilt(workspace.output(unit))));
  const counts = new Set<string | undefined>([undefined]);
  for (const { before: old, after: now } of pairUnits(before.units, workspace.units)) {
    const isAsked =
      paths.length === 0 && [undefined, old?.destination.cluster].includes(environment);
    if (now ? seen.has(now) : isAsked && (shard?.index ?? 1) === 1) counts.add(old?.id);
  }
  const identity = ({ rule, where, message }: Finding): string =>
    JSON.stringify([rule, resourceAt(where), message]);
  return new Set(gone.filter(({ unit }) => counts.has(unit)).map(identity)).size;
}

/** Finds the findings of a plan, and with a base also those that were there before. */
export async function checkPlan(
  workspace: Workspace,
  plan: Plan,
  options: CheckOptions,
  base?: Base,
): Promise<Checked> {
  const loading = options.checks === 'own' ? { context: false as const } : {};
  const isAsked = environmentFilter(workspace, plan, options);
  let snapshots = await workspace.snapshots(unitsIn(plan), loading);
  let old: Results | undefined;
  const ofChange: Results[] = [];
  const before = base?.workspace;
  if (before && before !== workspace) {
    const part = partAtBase(before, workspace, plan);
    const earlier = await before.snapshots(unitsIn(part), loading);
    old = await findAll(before, part, earlier, isAsked, options);
    if (options.checks !== 'across')
      ofChange.push(await changedSourceFindings(workspace, plan.targets, before, earlier));
    snapshots = pairSnapshots(earlier, snapshots).flatMap((pair) =>
      pair.after ? { ...pair.after, before: pair.before ?? undefined } : [],
    );
  }

  const parts = [await findAll(workspace, plan, snapshots, isAsked, options), ...ofChange];
  if (before === workspace) old = parts[0];
  if (options.base !== undefined && (options.shard?.index ?? 1) === 1) {
    parts.push(await pinFindings(workspace, { ...options, base: options.base }));
  }
  const { findings, notChecked } = joinResults(parts);
  const own = new Set(unitsIn(plan).map(({ id }) => id));
  const isOwn = ({ unit }: { unit?: string }): boolean => unit === undefined || own.has(unit);
  const checked = {
    findings: findings.filter(isOwn),
    notChecked: notChecked.filter(isOwn),
    snapshots,
  };
  if (!before || !old) return checked;
  const atBase = new Set(old.findings);
  const { added, mended } = compareFindings(old.findings, findings, (finding) =>
    unitOf(atBase.has(finding) ? before : workspace, finding),
  );
  const gone = withoutMasked(mended, added, snapshots);
  return { ...checked, added, mended: countMended(workspace, plan, gone, before, options) };
}
