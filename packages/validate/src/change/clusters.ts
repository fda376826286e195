import { isDeepStrictEqual } from 'node:util';
import { compareText } from '@ws-shared/collections';
import { counted, firstFew } from '@ws-shared/problems';
import { isRouteObject } from '@ws-shared/routing';
import { snapshotOf, type Snapshot, type Unseen } from '@ws-shared/routing/snapshot';
import { isBuilt, type Unit, type Workspace } from '@ws-shared/workspace';
import { pairSnapshots, pairUp, type Pair } from './pairing.js';
import { listDeclared } from '../routes/list.js';
import type { DeclaredChange, Diff } from './model.js';
import { compareRoutes, inOrder, type ClusterSide } from './routes.js';
import type { Change, Reached, Sides } from './change.js';

type Result = Pick<Diff, 'routes' | 'declared' | 'warnings'>;

function declaredChanges(before: ClusterSide, after: ClusterSide): DeclaredChange[] {
  return pairUp(
    listDeclared([before.snapshot]),
    listDeclared([after.snapshot]),
    ({ host }) => host,
  ).flatMap((pair) => {
    if (pair.before === null) return { change: 'added', ...pair.after };
    return pair.after === null ? { change: 'removed', ...pair.before } : [];
  });
}

/**
 * A unit that could be built on one side only is taken to be the same on the other. Else its routes
 * would look removed, and those behind its allow-list public.
 */
function withoutUnits(snapshot: Snapshot, units: ReadonlySet<string>, other: Snapshot): Snapshot {
  if (units.size === 0) return snapshot;
  // What this side says of a part stands: an unrendered chart's values are Traefik's settings.
  const key = ({ unit, cause, kinds }: Unseen): string => JSON.stringify([unit, cause, kinds]);
  const own = new Set(snapshot.unseen.map(key));
  const borrowed = other.unseen.filter((part) => units.has(part.unit) && !own.has(key(part)));
  const resources = snapshot.resources.filter(({ unit }) => !units.has(unit));
  // All that has been worked out about a snapshot is kept by its identity.
  if (borrowed.length === 0 && resources.length === snapshot.resources.length) return snapshot;
  return {
    ...snapshot,
    resources,
    unseen: [...snapshot.unseen, ...borrowed.map((unseen) => ({ ...unseen, declared: [] }))],
  };
}

/** Whether anything that routes depend on may differ. A new image, say, changes no route. */
function mayChangeRoutes({ before, after }: Sides, pair: Pair<Unit>): boolean {
  if (pair.before === null || pair.after === null) return true;
  const seen = (workspace: Workspace, unit: Unit): unknown => {
    const { resources, unseen } = workspace.output(unit);
    return [resources, unseen, unit.destination, workspace.environment(unit)];
  };
  return (
    before.config.text !== after.config.text ||
    !isDeepStrictEqual(seen(before, pair.before), seen(after, pair.after))
  );
}

/** The changed units, and the unchanged ones whose routes may depend on them. */
function withDependents(sides: Change, changed: readonly Pair<Unit>[]): Pair<Unit>[] {
  const own = new Set(changed.flatMap(({ before, after }) => [before, after]));
  const related = new Set([
    ...sides.before.related(changed.flatMap(({ before }) => before ?? [])),
    ...sides.after.related(changed.flatMap(({ after, before }) => after ?? before)),
  ]);
  const others = sides.pairs.filter(
    ({ before, after }) =>
      before &&
      after &&
      (before.isDeployed === after.isDeployed || !sides.before.hasDeployers) &&
      !own.has(before) &&
      !own.has(after) &&
      (related.has(before) || related.has(after)),
  );
  return [...changed, ...others];
}

function unbuiltWarnings(snapshots: readonly Snapshot[], listed: ReadonlySet<string>): string[] {
  const unbuilt = snapshots
    .flatMap(({ unseen }) => unseen)
    .filter(({ unit, cause }) => !listed.has(unit) && ['build-failed', 'skipped'].includes(cause));
  const names = [...new Set(unbuilt.map(({ unit }) => unit))];
  if (names.length === 0) return [];
  const count = counted(names.length, 'unit');
  return [`routes may depend on ${count} that could not be built: ${firstFew(names)}`];
}

/** Nothing that a route may refer to differs, but for other routes. */
function changesOnlyRoutes(sides: Sides, pair: Pair<Unit>): boolean {
  const rest = (workspace: Workspace, unit: Unit | null): unknown => {
    const { resources = [], unseen = [] } = unit ? workspace.output(unit) : {};
    return [resources.filter(({ resource }) => !isRouteObject(resource)), unseen];
  };
  return isDeepStrictEqual(rest(sides.before, pair.before), rest(sides.after, pair.after));
}

/**
 * What the change does to the routes of each cluster, wherever in it they are written. `isClean` says
 * that the rules have been run on both sides, and that the later has no new finding, and no new reference that was not checked.
 */
export async function compareClusters(
  sides: Change,
  affected: readonly Reached[],
  {
    isClean = false,
    isCompared = () => true,
  }: { isClean?: boolean; isCompared?: (pair: Reached) => boolean } = {},
): Promise<Result> {
  const ids = (pairs: readonly Pair<Unit>[]): Set<string> =>
    new Set(pairs.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat()));
  const changed = affected.filter((pair) => !pair.hiddenBy && mayChangeRoutes(sides, pair));
  if (changed.length === 0) return { routes: [], declared: [], warnings: [] };

  const pairs = withDependents(sides, changed);
  const earlier = await sides.before.snapshots(pairs.flatMap(({ before }) => before ?? []));
  const later = await sides.after.snapshots(pairs.flatMap(({ after }) => after ?? []));
  const builds = (side: keyof Sides, unit: Unit | null): boolean =>
    unit === null || isBuilt(sides[side].output(unit));
  const uncompared = ids(
    affected.filter(
      (pair) =>
        pair.hiddenBy ||
        !isCompared(pair) ||
        !builds('before', pair.before) ||
        !builds('after', pair.after),
    ),
  );
  const units = {
    before: new Set(pairs.flatMap(({ before }) => before?.id ?? [])),
    after: new Set(pairs.flatMap(({ after }) => after?.id ?? [])),
  };

  // With the earlier snapshot as evidence, a doubt may become a fault, but every rule must run again.
  // That is needless if only routes changed and they raised no new finding or doubt.
  const needsEvidence = !isClean || !changed.every((pair) => changesOnlyRoutes(sides, pair));

  const result: Result = { routes: [], declared: [], warnings: [] };
  for (const pair of pairSnapshots(earlier, later)) {
    const [old, now] = [pair.before ?? snapshotOf([]), pair.after ?? snapshotOf([])];
    const side = (name: keyof Sides, snapshot: Snapshot): ClusterSide => ({
      workspace: sides[name],
      snapshot,
      units: units[name],
    });
    const before = side('before', withoutUnits(old, uncompared, now));
    const alone = withoutUnits(now, uncompared, old);
    const after = side('after', needsEvidence ? { ...alone, before: before.snapshot } : alone);
    const { routes, warnings } = await compareRoutes(before, after);
    result.routes.push(...routes);
    result.declared.push(...declaredChanges(before, after));
    result.warnings.push(...warnings);
  }
  return {
    routes: inOrder(result.routes),
    declared: result.declared.sort(
      (a, b) => compareText(b.change, a.change) || compareText(a.host, b.host),
    ),
    warnings: [...unbuiltWarnings(later, ids(affected)), ...result.warnings],
  };
}
