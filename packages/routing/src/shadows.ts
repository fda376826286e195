import { resourceId } from '@ws-shared/manifests';
import { describeMatch, describeTarget, treatsAlike } from './describe.js';
import { matchesManyLabels, matchesOneLabel } from './matchers/hosts.js';
import {
  matchesHost,
  matchesPath,
  type HostMatcher,
  type PathMatcher,
} from './matchers/matcher.js';
import { compareRoutes, isServed, routesAround } from './ranking.js';
import type { Binding, Route } from './route.js';
import { reachedBindings } from './traefik/entrypoints.js';

export interface Shadow {
  /** The route that never wins, or wins only by chance. */
  hidden: Route;
  by: Route;
  isTie: boolean;
}

export function coversPath(wide: PathMatcher, narrow: PathMatcher): boolean {
  if (wide.by === 'text' && wide.value.length <= 1) return true;
  if (wide.by === 'pattern' || narrow.by === 'pattern')
    return wide.by === narrow.by && wide.value === narrow.value;
  if (wide.by === 'whole' && narrow.by !== 'whole') return false;
  // Text prefix `/api` also takes `/apiary`, which the segments `/api` do not.
  if (wide.by === 'segments' && narrow.by === 'text')
    return narrow.value.startsWith(`${wide.value}/`);
  return matchesPath(wide, narrow.value);
}

function coversHost(wide?: HostMatcher, narrow?: HostMatcher): boolean {
  if (wide === undefined || narrow === undefined) return wide === undefined;
  if (narrow.by === 'whole') return matchesHost(wide, narrow.value);
  if (wide.by === 'labels' && narrow.by !== 'pattern')
    return matchesManyLabels(wide.value, narrow.value);
  if (wide.by === 'label' && narrow.by === 'label')
    return matchesOneLabel(wide.value, narrow.value);
  return wide.by === narrow.by && wide.value === narrow.value;
}

/** Two versions of one object never meet in a cluster. */
export function areVersions(a: Route, b: Route): boolean {
  return a.deployed !== b.deployed && resourceId(a.resource) === resourceId(b.resource);
}

function covers(wide: Route, narrow: Route): boolean {
  const [a, b] = [wide.matcher, narrow.matcher];
  if (!coversPath(a.path, b.path) || !coversHost(a.host, b.host) || areVersions(wide, narrow))
    return false;
  const asked = b.conditions.map((condition) => JSON.stringify(condition));
  return a.conditions.every((condition) => asked.includes(JSON.stringify(condition)));
}

export function isOn({ bindings }: Route, { entrypoint, scheme }: Binding): boolean {
  return bindings.some(
    (own) => own.entrypoint === entrypoint && own.scheme === scheme && !own.dropped,
  );
}

function shadowOf(hidden: Route, routes: readonly Route[]): Shadow | undefined {
  const rivals = routesAround(routes, hidden.host, hidden.matcher.path.value);
  const winnerOn = (binding: Binding): Route | undefined => {
    const takesOver = (rival: Route): boolean =>
      // The alternatives of one rule are one router.
      (rival.field !== hidden.field || rival.kind === 'HTTPRoute') &&
      rival !== hidden &&
      rival.traefik === hidden.traefik &&
      rival.parent === hidden.parent &&
      isOn(rival, binding) &&
      covers(rival, hidden);
    // Each list is in Traefik's order, so the search ends at the first route that ranks lower.
    const firsts = rivals.flatMap(
      (list) => list.find((rival) => compareRoutes(rival, hidden) > 0 || takesOver(rival)) ?? [],
    );
    return firsts.filter((rival) => compareRoutes(rival, hidden) <= 0).sort(compareRoutes)[0];
  };
  const winners = reachedBindings(hidden).map(winnerOn);
  const misroutes = (one?: Route): one is Route => !!one && !treatsAlike(one, hidden);
  // The weakest of the winners tells whether the hidden route ever has a chance.
  const by = winners.every(misroutes) ? winners.sort(compareRoutes).at(-1) : undefined;
  return by && { hidden, by, isTie: compareRoutes(by, hidden) === 0 };
}

/** The routes whose every request one other route takes, and treats differently. */
export function shadowsOf(routes: readonly Route[]): Shadow[] {
  return routes.flatMap((route): Shadow | [] => {
    const { replacedBy: by } = route;
    if (route.isDefaultBackend || route.dropped || !route.traefik) return [];
    if (by) return treatsAlike(by, route) ? [] : { hidden: route, by, isTie: true };
    return (isServed(route) && shadowOf(route, routes)) || [];
  });
}

/** Says what happens to the hidden route, which is the sentence's subject and is left out. */
export function describeShadow({ hidden, by, isTie }: Shadow): string {
  const owner = by.resource === hidden.resource ? '' : ` of ${resourceId(by.resource)}`;
  const rival = `${describeMatch(by)} on ${by.host || 'any host'}${owner}`;
  const effect = `and sends its requests to ${describeTarget(by)}`;
  if (hidden.replacedBy) return `can never win: a later entry has the same rule ${effect}`;
  return isTie
    ? `wins only by chance: ${rival} has the same priority (${by.rank}) ${effect}`
    : `can never win: ${rival} comes first in Traefik (priority ${by.rank} against ${hidden.rank}) ${effect}`;
}
