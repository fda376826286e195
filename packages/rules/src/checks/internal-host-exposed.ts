import { resourceId } from '@ws-shared/manifests';
import { describeTarget, entrypointsOf, exposureOf, type Route } from '@ws-shared/routing';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import {
  ClaimIndex,
  describeSharedEntrypoint,
  entrypointsOrListener,
  hostPathOf,
  proxyOf,
  type Claim,
} from '../conflicts.js';
import { isKind } from '../reading.js';
import { onEveryCopy, routesIn } from '../routes.js';
import type { Diagnostic, Rule } from '../rule.js';

function destinationOf(route: Route): string {
  return `${resourceId(route.resource)} ${route.path} ${describeTarget(route)}`;
}

function hasPublicSuffix(subject: Deployed): boolean {
  const isRoute = isKind(subject.resource, 'Ingress') || isKind(subject.resource, 'HTTPRoute');
  return isRoute && Boolean(subject.domains?.publicDomainSuffix);
}

/** An Ingress and an HTTPRoute meet on the entrypoint of its listener, if one class serves both. */
function onEntrypoints(
  route: Route,
  owner: string,
  { environment }: Snapshot,
  kind = route.kind,
): Claim {
  const className = route.gateway ? route.className : (route.className ?? 'traefik');
  return { key: `${kind} ${className}`, owner, entrypoints: entrypointsOf(route, environment) };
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
  holdsForVariables: true,
  check: (snapshot, notChecked) => {
    const values = snapshot.environment?.values;
    const isDeclared = Boolean(values?.domains?.publicDomainSuffix);
    if (!isDeclared && !snapshot.resources.some(hasPublicSuffix)) return [];
    const claims = routesIn(snapshot)
      .filter((route) => route.host !== '' && route.dropped?.code !== 'not-admitted')
      .map((route) => ({
        route,
        key: proxyOf(route),
        owner: exposureOf(route, isDeclared ? values : { domains: route.subject.domains }),
        entrypoints: entrypointsOrListener(route),
      }));
    const open = claims.filter(({ owner }) => owner === 'public');
    const neighbours = new ClaimIndex(open);
    const ofOtherKind = new ClaimIndex(
      open.map(({ route, owner }) => ({ route, ...onEntrypoints(route, owner, snapshot) })),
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
        neighbours.conflictWith(claim) ??
        ofOtherKind.conflictWith(onEntrypoints(route, owner, snapshot, otherKind));
      const id = `${subject.unit} ${resourceId(route.resource)} ${route.host}`;
      if (neighbour === undefined || seen.has(id)) return [];
      seen.add(id);
      if (snapshot.cluster === null || route.middlewares.some(({ type }) => type === undefined)) {
        const reason =
          snapshot.cluster === null
            ? 'it is in no environment, so nothing says that it is served'
            : 'one of its middlewares is not defined here, and may be an allow-list';
        notChecked({ subject, path: hostPathOf(route), reason });
        return [];
      }
      const shared =
        route.kind === neighbour.route.kind
          ? describeSharedEntrypoint(route, neighbour.route)
          : `entrypoint ${entrypointsOf(route.gateway ? route : neighbour.route, snapshot.environment).join()}`;
      const message = `internal host ${route.host} shares ${shared} with public host ${neighbour.route.host}, and has no allow-list`;
      return { subject, path: hostPathOf(route), message };
    });
    return onEveryCopy(snapshot, diagnostics);
  },
};
