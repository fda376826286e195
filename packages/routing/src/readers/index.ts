import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import { isRouteObject, ROUTING_KINDS } from '../kinds.js';
import type { Fault, Route } from '../route.js';
import { objectsOfKind, type Deployed, type Snapshot } from '../snapshot/index.js';
import { traefiksOf } from '../settings/traefiks.js';
import type { Traefik } from '../traefik/traefik.js';
import type { Contexts } from './assemble.js';
import { gatewayOwnership } from './classes.js';
import { markCollisions } from './collisions.js';
import { oldGroupFault, whyUnwatched, type Context } from './context.js';
import { readGatewayRoute } from './gateway-route.js';
import { readIngressRoute } from './ingress-route.js';
import { listenersOf } from './listeners.js';
import { readMiddleware } from './middlewares.js';
import { readAnyIngress } from './nginx-ingress.js';
import { joinParents } from './parents.js';
import { readTraefikBackend } from './traefik-services.js';

const READERS: Record<string, ((contexts: Contexts, deployed: Deployed) => Route[]) | undefined> = {
  Ingress: readAnyIngress,
  IngressRoute: readIngressRoute,
  IngressRouteTCP: readIngressRoute,
  IngressRouteUDP: readIngressRoute,
  HTTPRoute: readGatewayRoute,
  GRPCRoute: readGatewayRoute,
  TLSRoute: readGatewayRoute,
  TCPRoute: readGatewayRoute,
  UDPRoute: readGatewayRoute,
};

function makeContexts(snapshot: Snapshot, isTrusting: boolean): Contexts {
  const foreign = { snapshot, isTrusting, readBackend: readTraefikBackend };
  const own = memoized((traefik: Traefik): Context => ({ ...foreign, traefik }));
  return (traefik) => (traefik ? own(traefik) : foreign);
}

export const contextsOf = memoized((snapshot: Snapshot) => makeContexts(snapshot, false));

/** Overlays that share a base each build their own copy of it, which the cluster holds once. */
function withoutCopies(objects: readonly Deployed[]): Deployed[] {
  const byId = groupBy(objects, ({ resource }) => resourceId(resource));
  const copies = new Set(
    [...byId.values()]
      .filter((namesakes) => namesakes.length > 1)
      .flatMap((namesakes) => [
        ...groupBy(namesakes, ({ resource }) => JSON.stringify(resource)).values(),
      ])
      .flatMap((identical) => identical.slice(1)),
  );
  return objects.filter((deployed) => !copies.has(deployed));
}

function read(contexts: Contexts): Route[] {
  const objects = contexts().snapshot.resources.filter(({ resource }) => isRouteObject(resource));
  const routes = withoutCopies(objects).flatMap(
    (deployed) => READERS[deployed.resource.kind]?.(contexts, deployed) ?? [],
  );
  const ingressRoutes = groupBy(
    routes.filter(({ kind }) => kind === 'IngressRoute'),
    ({ traefik }) => traefik,
  );
  const joined = new Map(
    [...ingressRoutes].flatMap(([traefik, own]) => [...joinParents(contexts(traefik), own)]),
  );
  const all = routes.flatMap((route) => joined.get(route) ?? route);
  for (const [traefik, own] of groupBy(all, (route) => route.traefik))
    if (traefik) markCollisions(own);
  return all;
}

/** The routes of a cluster, in the order of its resources. They are read once for each snapshot. */
export const routesOf = memoized((snapshot: Snapshot): Route[] => read(contextsOf(snapshot)));

/** The routes if the cluster gets from elsewhere each object that is absent without proof. */
export const trustedRoutesOf = memoized((snapshot: Snapshot): Route[] =>
  read(makeContexts(snapshot, true)),
);

/** The faults of Middlewares, listeners and the like, whether or not a route uses them. */
function objectFaults(snapshot: Snapshot): Fault[] {
  const contexts = contextsOf(snapshot);
  const traefiks = traefiksOf(snapshot);
  const unread = ROUTING_KINDS.flatMap((kind) => objectsOfKind(snapshot, kind)).flatMap(
    (deployed) => {
      const faults = traefiks.map((traefik) => oldGroupFault(traefik, deployed));
      return faults.every(Boolean) ? (faults[0] ?? []) : [];
    },
  );
  // With several Traefiks, an object is at fault only if none of them can use it.
  const inAll = (lists: Fault[][]): Fault[] =>
    lists.every((list) => list.length > 0) ? (lists[0] ?? []) : [];
  const middlewares = objectsOfKind(snapshot, 'Middleware').flatMap((deployed) =>
    inAll(
      traefiks
        .filter(
          (traefik) =>
            !oldGroupFault(traefik, deployed) &&
            !whyUnwatched(traefik, 'kubernetesCRD', deployed.resource),
        )
        .map((traefik) => readMiddleware(contexts(traefik), deployed))
        .map((read) => (typeof read === 'string' ? [] : [...read.trail.faults])),
    ),
  );
  const listeners = objectsOfKind(snapshot, 'Gateway').flatMap((gateway) => {
    const owner = gatewayOwnership(snapshot, gateway, gateway);
    const readers = owner.traefiks.length > 0 ? owner.traefiks : [undefined];
    if (owner.fault) return [];
    return inAll(
      readers.map((traefik) =>
        listenersOf(contexts(traefik))(gateway).flatMap(({ trail }) => [...trail.faults]),
      ),
    );
  });
  return [...unread, ...middlewares, ...listeners];
}

/** Every fault of a cluster's routing, each with the routes that it leaves out or makes fail. */
export const faultsOf = memoized((snapshot: Snapshot): Map<Fault, Route[]> => {
  const faults = new Map<Fault, Route[]>();
  for (const route of routesOf(snapshot)) {
    const harmful = [
      route.dropped,
      route.failing?.fault,
      ...[...route.backends].map((one) => one.fault),
      ...route.bindings.map((one) => one.dropped),
    ];
    for (const fault of new Set([...route.faults, route.dropped ?? []].flat())) {
      const routes = faults.get(fault) ?? [];
      if (harmful.includes(fault)) routes.push(route);
      faults.set(fault, routes);
    }
  }
  for (const fault of objectFaults(snapshot)) if (!faults.has(fault)) faults.set(fault, []);
  return faults;
});
