import { entriesAt, resourceId } from '@ws-shared/manifests';
import { describeTarget, routesOf, treatmentOf, treatsAlike, type Route } from '@ws-shared/routing';
import {
  ClaimIndex,
  describeOther,
  describeSharedEntrypoint,
  mayBeApart,
  proxyOf,
  routerLists,
  type Claim,
} from '../conflicts.js';
import { namespaceOf } from '../reading.js';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

type RouteClaim = Claim & { route: Route };

/** Other controllers tell routes of one host and path apart by these annotations. */
const SPLITS_TRAFFIC =
  /^(?:nginx\.ingress\.kubernetes\.io\/canary$|alb\.ingress\.kubernetes\.io\/conditions\.)/;

function competes({ dropped, resource, traefik, protocol, bindings }: Route): boolean {
  if (protocol !== 'http') return false;
  // Mending a misspelt annotation would bring the conflict to life, so both are told at once.
  if (dropped && dropped.code !== 'unreadable-annotation') return false;
  if (traefik) return bindings.length > 0;
  return !entriesAt(resource, 'metadata', 'annotations').some(([key]) => SPLITS_TRAFFIC.test(key));
}

/** A key that is equal for routes that match the same requests, and that no priority tells apart. */
export function routeKey(route: Route): string {
  const { kind, matcher, traefik, parent } = route;
  // An HTTPRoute's priority shifts with the number of its rules, which is no way to choose.
  const isRanked = traefik !== undefined && kind !== 'HTTPRoute';
  return JSON.stringify([
    proxyOf(route),
    parent && [resourceId(parent.resource), parent.field, parent.matcher],
    matcher.host,
    matcher.path.by,
    matcher.path.value || '/',
    matcher.conditions.map((condition) => JSON.stringify(condition)).sort(),
    isRanked ? route.rank : route.isDefaultBackend,
    traefik?.precedence.length ? kind : null,
  ]);
}

function claimOf(route: Route): RouteClaim {
  // Without a namespace, equal names may yet be two objects. Different backends show that they are.
  const owner =
    resourceId(route.resource) + (namespaceOf(route.resource) ? '' : describeTarget(route));
  return { route, key: routeKey(route), owner, entrypoints: routerLists(route) };
}

function whatAndWhere(route: Route, other: Route): string {
  const what = route.isDefaultBackend
    ? 'the default backend'
    : (route.host || '*') + (route.path || '/');
  return `${what} on ${describeSharedEntrypoint(route, other)}`;
}

/** An object that lists a route twice, and treats it differently. */
function repeats(claims: RouteClaim[]): Map<RouteClaim, RouteClaim> {
  const firsts = new Map<string, RouteClaim>();
  const repeated = new Map<RouteClaim, RouteClaim>();
  let current: unknown;
  for (const claim of claims) {
    if (claim.route.deployed !== current) firsts.clear();
    current = claim.route.deployed;
    const slot = claim.key + claim.entrypoints.join();
    const first = firsts.get(slot);
    if (first === undefined) firsts.set(slot, claim);
    else if (!treatsAlike(first.route, claim.route)) repeated.set(claim, first);
  }
  return repeated;
}

export const duplicateRoute: Rule = {
  id: 'duplicate-route',
  severity: 'error',
  summary: 'Two routes have the same host and path, and share an entrypoint.',
  explanation: `Traefik serves only one of the two routes and logs nothing, and it may pick the other one whenever
it reloads. The rule compares the Ingresses, IngressRoutes and HTTPRoutes of one environment, and
reports each object of a conflict.

Routes can conflict even though their manifests differ:

- A route that names no entrypoint is on every default entrypoint.
- One Traefik serves all classes of its controller, so two classes do not keep routes apart.
- Gateways whose listeners have the same port share an entrypoint.
- The path type ImplementationSpecific counts as Prefix.

The routes of a controller other than Traefik conflict only within one class or one listener.

The finding is a warning if both routes treat a request in the same way, or if their classes differ
and Traefik's settings are not known. The rule does not report:

- the same route on different entrypoints, in different Traefiks or in different environments;
- a plain HTTP route beside a TLS route, such as a redirect to HTTPS beside the site;
- one object that several units build;
- a route that Traefik drops, unless a bad annotation is the only reason;
- routes with different priorities, or an Exact path beside a Prefix path, because the winner is
  certain;
- ingress-nginx canaries and AWS load balancer conditions, which split traffic on purpose.`,
  remedy: 'Remove one of the two, or give it another host, path or entrypoint.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: (snapshot) => {
    const claims = routesOf(snapshot).filter(competes).map(claimOf);
    const index = new ClaimIndex(claims);
    // When three routes conflict, the finding names the one that treats requests differently.
    const byTreatment = (claim: RouteClaim): RouteClaim => ({
      ...claim,
      owner: treatmentOf(claim.route),
    });
    const differing = new ClaimIndex(claims.map(byTreatment));
    const repeated = repeats(claims);
    const drafts = claims.flatMap((claim): DraftFinding | [] => {
      const { route } = claim;
      const subject = route.deployed;
      const first = repeated.get(claim);
      if (first) {
        const targets = `${describeTarget(first.route)} and to ${describeTarget(route)}`;
        const message = `${whatAndWhere(route, first.route)} is routed twice, to ${targets}`;
        return { subject, path: route.field, message };
      }
      const unlike = differing.conflictWith(byTreatment(claim));
      const other =
        unlike && claimOf(unlike.route).owner !== claim.owner ? unlike : index.conflictWith(claim);
      if (other === undefined || other.route.deployed === subject) return [];
      const isAlike = treatsAlike(route, other.route);
      const message = `${whatAndWhere(route, other.route)} is also routed by ${describeOther(other.route.deployed, subject)}${isAlike ? ', which treats it the same' : ''}`;
      const isUnproven = isAlike || mayBeApart(route, other.route);
      return { subject, path: route.hostField, message, ...(isUnproven && { isUnproven }) };
    });
    return onEveryCopy(snapshot, drafts);
  },
};
