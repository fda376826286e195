import { matchesManyLabels } from '../model/hosts.js';
import type { Route } from '../model/route.js';
import {
  entrypointsOf,
  knownEntrypoints,
  listensOn,
  schemeOn,
  USUAL_ENTRYPOINT,
} from '../traefik/entrypoints.js';
import { compareRouters, matchesHost, routersOf, type Router } from '../traefik/router.js';
import type { TraefikSettings } from '../traefik/settings.js';
import {
  distinctLosers,
  distinctWinners,
  hostPrecision,
  type Decision,
  type Loser,
} from './decision.js';
import type { Request } from './request.js';
import { matchesPath, unmetCondition } from './tests.js';

function mismatchOf(
  { route, pathTest, replacedBy }: Router,
  request: Request,
  entrypoint: string,
  settings: TraefikSettings,
): string | undefined {
  if (!matchesHost(route, request.host)) return 'its wildcard stands for one label only';
  if (!matchesPath(pathTest, request.path)) return 'its path does not match';
  const scheme = schemeOn(route, entrypoint, settings) ?? request.scheme;
  if (!listensOn(route, entrypoint, settings)) {
    const only = route.scheme && route.scheme !== request.scheme ? `, for ${route.scheme}://` : '';
    return `it is served only on entrypoint ${entrypointsOf(route, settings).join(', ')}${only}`;
  }
  if (scheme !== request.scheme) return `it answers only ${scheme}:// on entrypoint ${entrypoint}`;
  if (replacedBy) return 'a later entry of the same object has the same rule, and replaces it';
  return unmetCondition(route, request);
}

function outranked(router: Router, winner: Router): string {
  if (router.route.isDefaultBackend) return 'a default backend gets only what no rule takes';
  if (compareRouters(router, winner) === 0) return 'it ties, and treats the request the same';
  if (router.priority === winner.priority) return 'at equal priority an HTTPRoute comes first';
  const byLength = router.route.priority === undefined ? ' (the length of its rule)' : '';
  return `it matches, but its priority ${router.priority}${byLength} is below ${winner.priority}`;
}

function leftOut(route: Route): Loser {
  const foreign = `class "${route.className}" is not Traefik's`;
  const unsure = ", unless --class or the environment's traefikClasses says so";
  const reason = route.dropped?.message ?? foreign + (route.controller === 'unknown' ? unsure : '');
  return { route, reason };
}

/** What Traefik does with a request that arrives on one entrypoint. */
export function decideOn(
  entrypoint: string,
  routes: readonly Route[],
  request: Request,
  settings: TraefikSettings,
): Decision {
  const candidates = routes.filter(({ host }) => matchesManyLabels(host, request.host));
  const routers = routersOf(candidates, settings);
  const verdicts = routers.map((router) => ({
    router,
    reason: mismatchOf(router, request, entrypoint, settings),
  }));
  const matching = verdicts
    .filter(({ reason }) => reason === undefined)
    .map(({ router }) => router);
  const [first] = matching;
  const best = first ? matching.filter((router) => compareRouters(router, first) === 0) : [];
  const winners = distinctWinners(best.map(({ route }) => route));
  const loaded = new Set(routers.map(({ route }) => route));
  const losers = [
    ...(first ? matching.map((one) => ({ route: one.route, reason: outranked(one, first) })) : []),
    ...candidates.filter((route) => !loaded.has(route)).map(leftOut),
    ...verdicts.flatMap(({ router, reason }) => (reason ? { route: router.route, reason } : [])),
  ];
  return {
    winners,
    losers: distinctLosers(losers, winners),
    entrypoint,
    priority: first?.priority,
  };
}

/**
 * A URL does not say which entrypoint its host's address leads to. This gives the decision of each
 * one that can carry the scheme, the likeliest first: where the host is named most precisely.
 */
export function decideOnEach(
  routes: readonly Route[],
  request: Request,
  settings: TraefikSettings,
): [Decision, ...Decision[]] {
  const usual: string[] = Object.values(USUAL_ENTRYPOINT);
  const decide = (name: string): Decision => decideOn(name, routes, request, settings);
  const isNamedBy = ({ winners, entrypoint = '' }: Decision): boolean =>
    winners.some((route) => entrypointsOf(route, settings).includes(entrypoint));
  const others = knownEntrypoints(routes, settings)
    .filter((name) => !usual.includes(name))
    .map(decide)
    .filter(isNamedBy);
  const decisions: [Decision, ...Decision[]] = [
    decide(USUAL_ENTRYPOINT[request.scheme]),
    ...others,
  ];
  const precision = ({ winners }: Decision): number => Math.max(0, ...winners.map(hostPrecision));
  return decisions.sort((a, b) => precision(b) - precision(a));
}
