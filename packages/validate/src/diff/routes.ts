import { CONFIG_FILE } from '@ws-shared/layout';
import type { RouteSummary } from '../route-summary.js';
import { groupBy, compareText } from '@ws-shared/collections';
import { firstFew } from '@ws-shared/problems';
import type { RouteChange } from './model.js';
import { pairUp } from './pairing.js';

/** What decides how a request is answered. Where a route is written does not. */
export const ROUTE_TRAITS = {
  exposure: 'exposure',
  url: 'URL',
  match: 'match',
  backend: 'backend',
  tls: 'TLS',
  className: 'class',
  entry: 'entry',
  middlewares: 'middlewares',
  priority: 'priority',
  fault: 'not served',
} as const;

export interface PlacedRoute {
  environment: string | null;
  route: RouteSummary;
}

/** An overlay outside any environment is compared only with itself. */
function address({ environment, route }: PlacedRoute): string {
  const { overlay, host, path, upgradesOnly } = route;
  return JSON.stringify([environment ?? [overlay], host, path, upgradesOnly]);
}

function behaviour(placed: PlacedRoute): string {
  const traits = Object.keys(ROUTE_TRAITS) as (keyof typeof ROUTE_TRAITS)[];
  return address(placed) + JSON.stringify(traits.map((trait) => placed.route[trait]));
}

function isServedPublicly({ route }: PlacedRoute): boolean {
  return route.exposure === 'public' && route.fault === null && !route.upgradesOnly;
}

function sortKey({ change, madePublic, environment, before, after }: RouteChange): string {
  const rank = madePublic ? 0 : 1 + ['removed', 'added', 'changed'].indexOf(change);
  const route = after ?? before;
  return [rank, environment, route?.host, route?.path].join('\n');
}

/**
 * An HTTPRoute's priority shifts with each rule that is added after it. That decides a request only
 * where another rule has the same host and path.
 */
function withoutIdlePriorities(sides: (readonly PlacedRoute[])[]): PlacedRoute[][] {
  const contested = new Set(
    sides.flatMap((side) =>
      [...groupBy(side, address)].flatMap(([key, routes]) => (routes.length > 1 ? key : [])),
    ),
  );
  return sides.map((side) =>
    side.map((placed) =>
      placed.route.resource.startsWith('HTTPRoute/') && !contested.has(address(placed))
        ? { ...placed, route: { ...placed.route, priority: null } }
        : placed,
    ),
  );
}

export function routeChanges(...sides: [old: PlacedRoute[], now: PlacedRoute[]]): RouteChange[] {
  const [old = [], now = []] = withoutIdlePriorities(sides);
  const wasPublic = new Set(old.filter(isServedPublicly).map(address));
  const byResource = (placed: PlacedRoute): string => address(placed) + placed.route.resource;
  const byMatch = (placed: PlacedRoute): string => byResource(placed) + placed.route.match;
  return pairUp(old, now, behaviour, byMatch, byResource, address)
    .filter(({ before, after }) => !before || !after || behaviour(before) !== behaviour(after))
    .map(({ before, after }): RouteChange => ({
      change: before === null ? 'added' : after === null ? 'removed' : 'changed',
      madePublic: after !== null && isServedPublicly(after) && !wasPublic.has(address(after)),
      environment: (after ?? before).environment,
      before: before?.route ?? null,
      after: after?.route ?? null,
    }))
    .sort((a, b) => compareText(sortKey(a), sortKey(b)));
}

/** Without this, an empty "made public" would promise too much. */
export function exposureWarnings(changes: readonly RouteChange[]): string[] {
  const hosts = changes.flatMap(({ before, after }) =>
    after?.exposure === 'unknown' && before?.exposure !== 'unknown' ? after.host : [],
  );
  if (hosts.length === 0) return [];
  const names = firstFew([...new Set(hosts)]);
  return [`${names} may be public: no domain of the environment in ${CONFIG_FILE} says otherwise`];
}
