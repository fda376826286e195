import type { Resource } from '@ws-shared/manifests';
import { httpRouteRoutes } from './http-route.js';
import { ingressRoutes } from './ingress.js';
import { Inventory, isRoutingResource } from './inventory.js';
import type { Route } from './route.js';

const READERS = new Map([
  ['Ingress', ingressRoutes],
  ['HTTPRoute', httpRouteRoutes],
]);

/** Overlays that share a base each build their own copy of it, which the cluster holds once. */
function withoutCopies(resources: readonly Resource[]): Resource[] {
  const seen = new Set<string>();
  return resources.filter((resource) => seen.size < seen.add(JSON.stringify(resource)).size);
}

/**
 * The routes of resources that are deployed together, in their order. Pass the Gateways, classes,
 * Middlewares and Services too: what is not among them is taken to exist and to be in order.
 */
export function routesOf(resources: readonly Resource[]): Route[] {
  const inventory = new Inventory(resources);
  const routing = resources.filter((each) => READERS.has(each.kind) && isRoutingResource(each));
  return withoutCopies(routing).flatMap(
    (resource) => READERS.get(resource.kind)?.(resource, inventory) ?? [],
  );
}
