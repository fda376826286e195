import type { Resource } from '@ws-shared/manifests';
import { routesOf } from '@ws-shared/routing';
import { routeKey } from './checks/duplicate-route.js';
import { ownedSecrets } from './checks/tls-secret-conflict.js';

/**
 * Two Ingresses can break `duplicate-route` or `tls-secret-conflict` only if they share a key. So
 * an index by these finds the few that one Ingress must be compared with.
 */
export function conflictKeys(ingress: Resource): string[] {
  const routes = routesOf([ingress]).map(routeKey);
  return [...new Set([...routes, ...ownedSecrets(ingress).map(({ key }) => key)])];
}
