import { compareText, groupBy } from '@ws-shared/collections';
import { CONFIG_FILE } from '@ws-shared/layout';
import { firstFew } from '@ws-shared/problems';
import { placeOf, type Route } from '@ws-shared/routing';
import { lostUrls } from '@ws-shared/routing/matching';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Workspace } from '@ws-shared/workspace';
import { pairUp, type Pair } from './pairing.js';
import { routeSummaries, type RouteSummary } from '../route-summary.js';
import { isUnused } from '../run/plan.js';
import { ROUTE_TRAITS, type RouteChange } from './model.js';
import { causeAt, causeOfOutage, newOutage, outageFinder, type Outage } from './outages.js';
import { doubtfulProtection, whyUnprotected } from './protection.js';

/** A cluster before or after the change. */
export interface ClusterSide {
  workspace: Workspace;
  snapshot: Snapshot;
  /** The units whose routes are compared. The snapshot holds others, that they depend on. */
  units: ReadonlySet<string>;
}

export interface ComparedRoute {
  route: Route;
  summary: RouteSummary;
  outages: Outage[];
}

function address({ summary: { host, path, upgradesOnly } }: ComparedRoute): string {
  return JSON.stringify([host, path, upgradesOnly]);
}

function behaviour(one: ComparedRoute): string {
  const traits = Object.keys(ROUTE_TRAITS) as (keyof typeof ROUTE_TRAITS)[];
  const { summary } = one;
  // The words for one fault may differ between the sides.
  const values = traits.map((trait) => (trait === 'fault' ? !summary.fault : summary[trait]));
  return address(one) + JSON.stringify(values);
}

function isServedPublicly(one: ComparedRoute): boolean {
  return one.summary.exposure === 'public' && isServed(one) && !one.summary.upgradesOnly;
}

function isServed({ outages }: ComparedRoute): boolean {
  return outages.every(({ isProven }) => !isProven);
}

async function routesOn({ workspace, snapshot, units }: ClusterSide): Promise<ComparedRoute[]> {
  const own = [...routeSummaries(snapshot)].filter(([route]) => units.has(route.deployed.unit));
  if (own.length === 0) return [];
  const findOutages = await outageFinder(workspace, snapshot);
  return own.map(([route, summary]) => {
    const outages = findOutages(route, summary);
    const fault = summary.fault ?? outages.find(({ isProven }) => isProven)?.message ?? null;
    return { route, summary: { ...summary, fault }, outages };
  });
}

/**
 * An HTTPRoute's priority shifts with each rule that is added after it. That decides a request only
 * where another rule has the same host and path.
 */
function withoutIdlePriorities(sides: (readonly ComparedRoute[])[]): ComparedRoute[][] {
  const contested = new Set(
    sides.flatMap((side) =>
      [...groupBy(side, address)].flatMap(([key, routes]) => (routes.length > 1 ? key : [])),
    ),
  );
  return sides.map((side) =>
    side.map((one) =>
      one.route.kind === 'HTTPRoute' && !contested.has(address(one))
        ? { ...one, summary: { ...one.summary, priority: null } }
        : one,
    ),
  );
}

/** Finds the route that gets another's requests where that one does not exist. */
function fallbackAmong(
  routes: readonly ComparedRoute[],
): (one: ComparedRoute) => ComparedRoute | undefined {
  const prefixes = routes
    .filter(isServed)
    .filter(
      ({ route, summary }) =>
        ['Prefix', 'ImplementationSpecific'].includes(route.pathType) &&
        route.matcher.conditions.length === 0 &&
        !summary.upgradesOnly,
    );
  const byHost = groupBy(prefixes, ({ summary }) => summary.host);
  return ({ summary }) =>
    byHost
      .get(summary.host)
      ?.filter((other) => summary.path.startsWith(other.summary.path))
      .filter((other) => other.summary.entry === summary.entry)
      .sort((a, b) => b.summary.path.length - a.summary.path.length)[0];
}

function pairRoutes(old: ComparedRoute[], now: ComparedRoute[]): Pair<ComparedRoute>[] {
  const byResource = (one: ComparedRoute): string => address(one) + one.summary.resource;
  const byMatch = (one: ComparedRoute): string => byResource(one) + one.summary.match;
  const unchanged = (one: ComparedRoute): string => behaviour(one) + one.summary.resource;
  return pairUp(old, now, unchanged, behaviour, byMatch, byResource, address);
}

/** Without this, an empty "made public" would promise too much. */
function exposureWarnings(changes: readonly RouteChange[]): string[] {
  const hosts = changes.flatMap(({ before, after }) =>
    after?.exposure === 'unknown' && before?.exposure !== 'unknown' ? after.host : [],
  );
  if (hosts.length === 0) return [];
  const names = firstFew([...new Set(hosts)]);
  return [`${names} may be public: no domain of the environment in ${CONFIG_FILE} says otherwise`];
}

export async function compareRoutes(
  earlier: ClusterSide,
  later: ClusterSide,
): Promise<{ routes: RouteChange[]; warnings: string[] }> {
  const [old = [], now = []] = withoutIdlePriorities([
    await routesOn(earlier),
    await routesOn(later),
  ]);
  const sides = { before: earlier.workspace, after: later.workspace };
  const wasPublic = new Set(old.filter(isServedPublicly).map(address));
  const [tookBefore, takesNow] = [fallbackAmong(old), fallbackAmong(now)];
  const unanswered = groupBy(lostUrls(earlier.snapshot, later.snapshot), ({ route }) => route);
  const routes: RouteChange[] = [];
  const doubts: string[] = [];
  for (const { before, after } of pairRoutes(old, now)) {
    const outage =
      before && after && isServed(before) ? newOutage(before.outages, after.outages) : undefined;
    // A new path may bypass the protection of its host, and so may what is left of a removed one.
    const from = before ?? tookBefore(after);
    const to = after ?? takesNow(before);
    const isSameSite = after !== null || to?.summary.backend === before.summary.backend;
    const isComparable =
      from && to && isServed(from) && isServed(to) && isSameSite && !to.summary.upgradesOnly;
    const lost = isComparable ? await whyUnprotected(sides.after, from, to) : [];
    if (isComparable && lost.length === 0) doubts.push(...doubtfulProtection(from, to));
    const isSame = before && after && behaviour(before) === behaviour(after);
    // A URL that goes with its Service is only removed.
    const [gone] = (before && isServed(before) && unanswered.get(before.route)) || [];
    const isLost = gone && (gone.successor ?? gone.service) !== undefined;
    const causes = outage
      ? [await causeOfOutage(sides, outage)]
      : isLost
        ? [await causeAt(sides.before, placeOf(gone.route), `${gone.url} now gets 404`)]
        : [];
    if (isSame && causes.length + lost.length === 0) continue;
    const { workspace, snapshot } = after ? later : earlier;
    const unit = workspace.unit((after ?? before).route.deployed.unit);
    routes.push({
      change: before === null ? 'added' : after === null ? 'removed' : 'changed',
      madePublic: after !== null && isServedPublicly(after) && !wasPublic.has(address(after)),
      broken: causes.length > 0,
      lostProtection: lost.length > 0,
      causes: [...causes, ...lost],
      environment: snapshot.cluster,
      ...(isUnused(workspace, unit) && { undeployed: true }),
      before: before?.summary ?? null,
      after: after && { ...after.summary, fault: after.summary.fault ?? outage?.message ?? null },
    });
  }
  return { routes, warnings: [...new Set(doubts), ...exposureWarnings(routes)] };
}

export function inOrder(changes: readonly RouteChange[]): RouteChange[] {
  const key = (change: RouteChange): string => {
    const { broken, lostProtection, madePublic, environment, before, after } = change;
    const kinds = ['removed', 'added', 'changed'].map((kind) => kind === change.change);
    const rank = [broken, lostProtection, madePublic, ...kinds].indexOf(true);
    const route = after ?? before;
    return [rank, change.undeployed ? 1 : 0, environment, route?.host, route?.path].join('\n');
  };
  return changes.toSorted((a, b) => compareText(key(a), key(b)));
}
