import { describeTarget, entrypointsOf, exposureOf, type Route } from '@ws-shared/routing';
import { resourceId } from '@ws-shared/manifests';
import { Rivals, type Claim } from '../conflicts/rivals.js';
import { describeSharedDoor, doorsOf, hostPathOf, proxyOf } from '../conflicts/placement.js';
import { isKind } from '../reading.js';
import type { Diagnostic, Rule, Scope, Subject } from '../rule.js';
import { onEveryCopy, routesOfScope } from '../scope-routes.js';

function destinationOf(route: Route): string {
  return `${resourceId(route.resource)} ${route.path} ${describeTarget(route)}`;
}

function hasPublicSuffix(subject: Subject): boolean {
  const isRoute = isKind(subject.resource, 'Ingress') || isKind(subject.resource, 'HTTPRoute');
  return isRoute && Boolean(subject.domains?.publicDomainSuffix);
}

/** An Ingress and an HTTPRoute meet on the entrypoint of its listener, if one class serves both. */
function onEntrypoints(
  route: Route,
  owner: string,
  { environment }: Scope,
  kind = route.kind,
): Claim {
  const className = route.gateway ? route.className : (route.className ?? 'traefik');
  return { key: `${kind} ${className}`, owner, doors: entrypointsOf(route, environment) };
}

export const internalHostExposed: Rule = {
  id: 'internal-host-exposed',
  severity: 'warning',
  summary: 'An internal host shares an entrypoint with a public one, and has no allow-list.',
  explanation: `Keeping a name out of public DNS does not protect it. Traefik answers anyone who reaches the
entrypoint and sends the internal name as the \`Host\` header. Only a separate entrypoint or Gateway,
or an \`ipAllowList\` Middleware, stops that.

The environment's suffixes in \`ws-shared.yaml\` tell internal hosts from public ones. If it states no
public suffix, the suffixes that each overlay gives the chart do, for the routes that the chart makes.

It leaves alone a redirect, and the internal host of a route that the same object also serves
publicly. Two cases are counted as not checked: a route with a Middleware that the repository does not
define, which may be an allow-list, and an overlay that is in no environment, such as an example,
because nothing says that it is served at all.`,
  remedy:
    'For a chart entry, set confineInternal.entrypoints or confineInternal.allowList in the values. They reach no other route: give that an internal entrypoint or an ipAllowList Middleware.',
  acrossOverlays: true,
  check: (scope, notChecked) => {
    const values = scope.environment?.values;
    const isDeclared = Boolean(values?.domains?.publicDomainSuffix);
    if (!isDeclared && !scope.subjects.some(hasPublicSuffix)) return [];
    const claims = routesOfScope(scope)
      .filter((route) => route.host !== '' && route.dropped?.code !== 'not-admitted')
      .map((route) => ({
        route,
        key: proxyOf(route),
        owner: exposureOf(route, isDeclared ? values : { domains: route.subject.domains }),
        doors: doorsOf(route),
      }));
    const open = claims.filter(({ owner }) => owner === 'public');
    const neighbours = new Rivals(open);
    const ofOtherKind = new Rivals(
      open.map(({ route, owner }) => ({ route, ...onEntrypoints(route, owner, scope) })),
    );
    const publicAnyway = new Set(open.map(({ route }) => destinationOf(route)));
    const seen = new Set<string>();
    const diagnostics = claims.flatMap((claim): Diagnostic | [] => {
      const { route, owner } = claim;
      const { subject } = route;
      if (owner !== 'internal' || route.redirect || publicAnyway.has(destinationOf(route)))
        return [];
      const otherKind = route.gateway ? 'Ingress' : 'HTTPRoute';
      const neighbour =
        neighbours.of(claim) ?? ofOtherKind.of(onEntrypoints(route, owner, scope, otherKind));
      const id = `${subject.overlay} ${resourceId(route.resource)} ${route.host}`;
      if (neighbour === undefined || seen.has(id)) return [];
      seen.add(id);
      if (scope.name === null || route.middlewares.some(({ type }) => type === undefined)) {
        notChecked(subject);
        return [];
      }
      const shared =
        route.kind === neighbour.route.kind
          ? describeSharedDoor(route, neighbour.route)
          : `entrypoint ${entrypointsOf(route.gateway ? route : neighbour.route, scope.environment).join()}`;
      const message = `internal host ${route.host} shares ${shared} with public host ${neighbour.route.host}, and has no allow-list`;
      return { subject, path: hostPathOf(route), message };
    });
    return onEveryCopy(scope, diagnostics);
  },
};
