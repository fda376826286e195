import { entriesAt, resourceId } from '@ws-shared/manifests';
import { describeTarget, type Route } from '@ws-shared/routing';
import type { Deployed } from '@ws-shared/routing/snapshot';
import {
  ClaimIndex,
  describeOther,
  describeSharedEntrypoint,
  entrypointsOrListener,
  hostPathOf,
  proxyOf,
  type Claim,
} from '../conflicts.js';
import { namespaceOf } from '../reading.js';
import { onEveryCopy, routesIn, type DeployedRoute } from '../routes.js';
import type { Diagnostic, Rule } from '../rule.js';

type RouteClaim = Claim & { route: Route; subject: Deployed };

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

function claimOf(route: DeployedRoute): RouteClaim {
  // Without a namespace, equal names may yet be two objects. Different backends show that they are.
  const owner =
    resourceId(route.resource) + (namespaceOf(route.resource) ? '' : describeTarget(route));
  return {
    route,
    subject: route.subject,
    key: routeKey(route),
    owner,
    entrypoints: entrypointsOrListener(route),
  };
}

function whatAndWhere(route: Route, other: Route): string {
  const what = route.isDefaultBackend ? 'the default backend' : (route.host || '*') + route.path;
  return `${what} on ${describeSharedEntrypoint(route, other)}`;
}

/** An object that lists a route twice, with different backends. */
function repeats(claims: RouteClaim[]): Map<RouteClaim, RouteClaim> {
  const firsts = new Map<string, RouteClaim>();
  const repeated = new Map<RouteClaim, RouteClaim>();
  let current: unknown;
  for (const claim of claims) {
    if (claim.subject !== current) firsts.clear();
    current = claim.subject;
    const slot = claim.key + claim.entrypoints.join();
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
  holdsForVariables: true,
  check: (snapshot) => {
    const claims = routesIn(snapshot).filter(competes).map(claimOf);
    const index = new ClaimIndex(claims);
    const repeated = repeats(claims);
    const diagnostics = claims.flatMap((claim): Diagnostic | [] => {
      const { route, subject } = claim;
      const first = repeated.get(claim);
      if (first) {
        const targets = `${describeTarget(first.route)} and to ${describeTarget(route)}`;
        const message = `${whatAndWhere(route, first.route)} is routed twice, to ${targets}`;
        return { subject, path: route.field, message };
      }
      const other = index.conflictWith(claim);
      if (other === undefined || other.subject === subject) return [];
      const message = `${whatAndWhere(route, other.route)} is also routed by ${describeOther(other.subject, subject)}`;
      return { subject, path: hostPathOf(route), message };
    });
    return onEveryCopy(snapshot, diagnostics);
  },
};
