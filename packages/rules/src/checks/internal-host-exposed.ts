import { resourceId } from '@ws-shared/manifests';
import {
  describeTarget,
  exposureOf,
  isRouteObject,
  protectionOf,
  unknownBeyond,
  routesOf,
  type Route,
} from '@ws-shared/routing';
import type { Deployed } from '@ws-shared/routing/snapshot';
import {
  ClaimIndex,
  describeSharedEntrypoint,
  entrypointsOrListener,
  proxyOf,
} from '../conflicts.js';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

function destinationOf(route: Route): string {
  return `${resourceId(route.resource)} ${route.path} ${describeTarget(route)}`;
}

function hasPublicSuffix(subject: Deployed): boolean {
  return isRouteObject(subject.resource) && Boolean(subject.domains?.publicDomainSuffix);
}

export const internalHostExposed: Rule = {
  id: 'internal-host-exposed',
  severity: 'warning',
  summary: 'An internal host shares an entrypoint with a public one, and has no allow-list.',
  explanation: `Keeping a name out of public DNS does not protect it. Traefik answers anyone who reaches the
entrypoint and sends the internal name in the \`Host\` header. To stop that, the route needs a
separate entrypoint, a Gateway with ports of its own, an \`ipAllowList\` Middleware, or \`ClientIP\` in
its rule.

The rule tells internal hosts from public ones by the environment's domain suffixes in
\`ws-shared.yaml\`. If the environment states no public suffix, the rule looks only at the routes that
the ingress chart generates, and uses the suffixes that each unit gives the chart.

A redirect is not reported. Nor is an internal host if the same object also serves the same path and
backend on a public host. Two cases are not checked:

- a route with a Middleware that the repository does not define, because that may be an allow-list;
- a unit that is in no environment, such as an example, because nothing says that it is served at
  all.`,
  remedy:
    'For a chart entry, set confineInternal.entrypoints or confineInternal.allowList in the values. They reach no other route: give that an internal entrypoint or an ipAllowList Middleware.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: (snapshot, notChecked) => {
    const values = snapshot.environment?.values;
    const isDeclared = Boolean(values?.domains?.publicDomainSuffix);
    if (!isDeclared && !snapshot.resources.some(hasPublicSuffix)) return [];
    const claims = routesOf(snapshot)
      .filter(
        (route) => route.host !== '' && route.protocol === 'http' && route.children.length === 0,
      )
      .filter(({ traefik, bindings, dropped }) =>
        traefik ? bindings.length > 0 : dropped?.code !== 'not-admitted',
      )
      .map((route) => ({
        route,
        key: proxyOf(route),
        owner: exposureOf(route, isDeclared ? values : { domains: route.deployed.domains }),
        entrypoints: entrypointsOrListener(route),
      }));
    const open = claims.filter(({ owner }) => owner === 'public');
    const neighbours = new ClaimIndex(open);
    const publicAnyway = new Set(open.map(({ route }) => destinationOf(route)));
    const seen = new Set<string>();
    const drafts = claims.flatMap((claim): DraftFinding | [] => {
      const { route, owner } = claim;
      const subject = route.deployed;
      if (owner !== 'internal' || route.redirect || publicAnyway.has(destinationOf(route)))
        return [];
      const neighbour = neighbours.conflictWith(claim);
      const id = `${subject.unit} ${resourceId(route.resource)} ${route.host}`;
      if (neighbour === undefined || seen.has(id)) return [];
      seen.add(id);
      const unknown = unknownBeyond(protectionOf(route), protectionOf(neighbour.route));
      if (snapshot.cluster === null || unknown.length > 0) {
        const reason =
          snapshot.cluster === null
            ? 'it is in no environment, so nothing says that it is served'
            : 'one of its middlewares is a plugin or is not defined here, and may be an allow-list';
        notChecked({ subject, path: route.hostField, reason });
        return [];
      }
      const shared = describeSharedEntrypoint(route, neighbour.route);
      const message = `internal host ${route.host} shares ${shared} with public host ${neighbour.route.host}, and has no allow-list`;
      return { subject, path: route.hostField, message };
    });
    return onEveryCopy(snapshot, drafts);
  },
};
