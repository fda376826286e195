import { bySegments, matchesHost, matchesPath, type PathMatcher } from '../matchers/matcher.js';
import { isFilter } from '../readers/gateway-rules.js';
import type { Fault, Route } from '../route.js';
import { distinctLosers, distinctWinners, unmetCondition, unmetHost } from './decision.js';
import type { Request } from './request.js';
import type { Decision } from './trace.js';

function pathTestOf({ kind, pathType, path, matcher }: Route): PathMatcher {
  if (kind !== 'Ingress') return matcher.path;
  return pathType === 'Exact' ? { on: 'path', by: 'whole', value: path } : bySegments(path);
}

/** A full name beats every wildcard, and a longer wildcard a shorter one. */
function precision(host = ''): number {
  return host === '' || host.startsWith('*') ? host.length : Number.MAX_SAFE_INTEGER;
}

function count(route: Route, kind: string): number {
  return route.matcher.conditions.filter(({ on }) => on === kind).length;
}

/** The order of precedence: what wins, and a score that is higher for the winner. */
const PRECEDENCE: [wins: string, score: (route: Route) => number][] = [
  ['a rule comes before a default backend', (route) => Number(!route.isDefaultBackend)],
  ['a more precise host comes first', (route) => precision(route.host)],
  ['an Exact path comes first', (route) => Number(route.pathType === 'Exact')],
  ['a longer path comes first', (route) => pathTestOf(route).value.length],
  ['a match on the method comes first', (route) => count(route, 'method')],
  ['a match on more headers comes first', (route) => count(route, 'header')],
  ['a match on more query parameters comes first', (route) => count(route, 'query')],
];

/** A Gateway hands a request to the one listener whose hostname fits best. */
function isOnOtherListener({ gateway, scheme }: Route, rivals: readonly Route[]): boolean {
  return rivals.some(
    (rival) =>
      gateway !== undefined &&
      rival.gateway?.name === gateway.name &&
      rival.gateway.namespace === gateway.namespace &&
      rival.gateway.port === gateway.port &&
      rival.scheme === scheme &&
      precision(rival.gateway.hostname) > precision(gateway.hostname),
  );
}

function mismatchOf(route: Route, request: Request, rivals: readonly Route[]): string | undefined {
  if (route.dropped?.code === 'not-admitted' || route.dropped?.code === 'missing-gateway')
    return route.dropped.message;
  if (route.kind === 'IngressRoute') return 'only Traefik reads an IngressRoute';
  const otherHost = unmetHost(route, request);
  if (otherHost) return otherHost;
  if (!matchesPath(pathTestOf(route), request.path)) return 'its path does not match';
  if (route.kind === 'Ingress') return undefined;
  if (route.scheme && route.scheme !== request.scheme) return `its listener is ${route.scheme}://`;
  if (isOnOtherListener(route, rivals)) return 'a listener with a more precise hostname gets it';
  return unmetCondition(route, request);
}

const ANY_CONTROLLERS_FAULTS: readonly string[] = [
  'missing-service',
  'no-such-port',
  'no-reference-grant',
  'no-backend',
];

/**
 * The route as the specification sees it. What only Traefik cannot do is no fault there, and what
 * the specification refuses gets a 500.
 */
function asSpecified(route: Route): Route {
  const holds = (fault?: Fault): fault is Fault =>
    ANY_CONTROLLERS_FAULTS.includes(fault?.code ?? '');
  const fault = [route.failing?.fault, route.dropped].find(holds);
  const backends = route.backends.map((one) => ({
    ...one,
    middlewares: one.middlewares.filter(isFilter),
    namesakes: [],
    fault: holds(one.fault) ? one.fault : undefined,
  }));
  return {
    ...route,
    steps: route.steps.filter(isFilter),
    backends,
    failing: fault && { status: route.kind === 'Ingress' ? 503 : 500, fault },
  };
}

/** What the Ingress and Gateway API specifications ask of any controller. */
export function decideBySpecification(candidates: readonly Route[], request: Request): Decision {
  const reasons = new Map<Route, string | undefined>();
  for (const route of candidates) reasons.set(route, mismatchOf(route, request, candidates));
  const matching = candidates.filter((route) => reasons.get(route) === undefined);

  let best = matching;
  const keep = (reason: string, isKept: (route: Route) => boolean): void => {
    if (!best.some(isKept)) return;
    for (const route of best) if (!isKept(route)) reasons.set(route, `it matches, but ${reason}`);
    best = best.filter(isKept);
  };
  for (const [reason, score] of PRECEDENCE) {
    const top = Math.max(...best.map(score));
    keep(reason, (route) => score(route) === top);
  }
  const naming = candidates.filter(
    (route) => route.host && matchesHost(route.matcher.host, request.host),
  );
  const owners = new Set(naming.map(({ resource }) => resource));
  keep(
    "the default backend of the host's own Ingress comes first",
    ({ isDefaultBackend, resource }) => !isDefaultBackend || owners.has(resource),
  );
  // Between two objects the older wins, and manifests do not tell which that is.
  keep(
    'an earlier rule of the same HTTPRoute comes first',
    (route) =>
      route.kind === 'Ingress' || best.find((one) => one.resource === route.resource) === route,
  );

  const winners = distinctWinners(best.map(asSpecified));
  const losers = [...new Set([...matching, ...candidates])].map((route) => ({
    route,
    reason: reasons.get(route) ?? 'it ties, and treats the request the same',
  }));
  return { winners, losers: distinctLosers(losers, winners) };
}
