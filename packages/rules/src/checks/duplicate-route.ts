import { describeTarget, type Route } from '@ws-shared/routing';
import { entriesAt, resourceId } from '@ws-shared/manifests';
import { namespaceOf } from '../reading.js';
import { describeRival, Rivals, type Claim } from '../conflicts/rivals.js';
import { describeSharedDoor, doorsOf, hostPathOf, proxyOf } from '../conflicts/placement.js';
import type { Diagnostic, Rule, Subject } from '../rule.js';
import { onEveryCopy, routesOfScope, type SubjectRoute } from '../scope-routes.js';

type RouteClaim = Claim & { route: Route; subject: Subject };

/** Other controllers tell routes of one host and path apart by these. */
const SPLITS_TRAFFIC =
  /^(?:nginx\.ingress\.kubernetes\.io\/canary$|alb\.ingress\.kubernetes\.io\/conditions\.)/;

function competes({ dropped, resource, controller }: Route): boolean {
  if (dropped?.code === 'not-admitted' || dropped?.code === 'default-backend-ignored') return false;
  return (
    controller === 'traefik' ||
    !entriesAt(resource, 'metadata', 'annotations').some(([key]) => SPLITS_TRAFFIC.test(key))
  );
}

/** Equal for routes that match the same requests with the same priority. */
export function routeKey(route: Route): string {
  const { kind, host, path, pathType, pathMatcher = 'PathPrefix', priority } = route;
  const matchers = { Exact: 'Path', Prefix: 'PathPrefix', RegularExpression: 'PathRegexp' };
  return JSON.stringify([
    proxyOf(route),
    host,
    path || '/',
    pathType === 'ImplementationSpecific' ? pathMatcher : matchers[pathType],
    route.conditions.map((condition) => JSON.stringify(condition)).sort(),
    kind === 'Ingress' ? priority : null,
  ]);
}

function claimOf(route: SubjectRoute): RouteClaim {
  // Without a namespace, equal names may yet be two objects. Different backends show that they are.
  const owner =
    resourceId(route.resource) + (namespaceOf(route.resource) ? '' : describeTarget(route));
  return { route, subject: route.subject, key: routeKey(route), owner, doors: doorsOf(route) };
}

function whatAndWhere(route: Route, rival: Route): string {
  const what = route.isDefaultBackend ? 'the default backend' : (route.host || '*') + route.path;
  return `${what} on ${describeSharedDoor(route, rival)}`;
}

/** An object that lists a route twice, with different backends. */
function repeats(claims: RouteClaim[]): Map<RouteClaim, RouteClaim> {
  const firsts = new Map<string, RouteClaim>();
  const repeated = new Map<RouteClaim, RouteClaim>();
  let current: unknown;
  for (const claim of claims) {
    if (claim.subject !== current) firsts.clear();
    current = claim.subject;
    const slot = claim.key + claim.doors.join();
    const first = firsts.get(slot);
    if (first === undefined) firsts.set(slot, claim);
    else if (describeTarget(first.route) !== describeTarget(claim.route))
      repeated.set(claim, first);
  }
  return repeated;
}

export const duplicateRoute: Rule = {
  id: 'duplicate-route',
  severity: 'error',
  summary: 'Two routes have the same host, path and class, and share an entrypoint.',
  explanation: `Traefik serves one of them and logs nothing, and the winner can flip whenever it reloads. The rule
compares all the overlays of one environment, and reports each object of a conflict.

An Ingress with no entrypoints annotation is on every entrypoint, and one with no class counts as
class \`traefik\`. ImplementationSpecific counts as Prefix. HTTPRoutes conflict when they share a
Gateway's listener and have the same host and match.

It leaves alone:

- the same route on different entrypoints, listeners or classes, or in different environments;
- one object that several overlays build;
- routes with different \`router.priority\`, or Exact beside Prefix, where the winner is certain;
- ingress-nginx canaries and AWS load balancer conditions, which split traffic on purpose.`,
  remedy: 'Remove one of the two, or give it another host, path or entrypoint.',
  acrossOverlays: true,
  check: (scope) => {
    const claims = routesOfScope(scope).filter(competes).map(claimOf);
    const rivals = new Rivals(claims);
    const repeated = repeats(claims);
    const diagnostics = claims.flatMap((claim): Diagnostic | [] => {
      const { route, subject } = claim;
      const first = repeated.get(claim);
      if (first) {
        const targets = `${describeTarget(first.route)} and to ${describeTarget(route)}`;
        const message = `${whatAndWhere(route, first.route)} is routed twice, to ${targets}`;
        return { subject, path: route.field, message };
      }
      const rival = rivals.of(claim);
      if (rival === undefined || rival.subject === subject) return [];
      const message = `${whatAndWhere(route, rival.route)} is also routed by ${describeRival(rival.subject, subject)}`;
      return { subject, path: hostPathOf(route), message };
    });
    return onEveryCopy(scope, diagnostics);
  },
};
