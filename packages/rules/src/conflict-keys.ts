import type { Resource } from '@ws-shared/manifests';
import { routesOf } from '@ws-shared/routing';
import { snapshotOf } from '@ws-shared/routing/snapshot';
import { ownedSecrets } from './checks/tls-secret-conflict.js';

/**
 * Two objects can break `duplicate-route` or `tls-secret-conflict` only if they share a key. So
 * an index by these finds the few that one object must be compared with.
 */
export function conflictKeys(resource: Resource): string[] {
  const routes = routesOf(snapshotOf([resource])).map(({ host, matcher }) =>
    JSON.stringify([host, matcher.path.value.replace(/\/$/, '')]),
  );
  return [...new Set([...routes, ...ownedSecrets(resource).map(({ key }) => key)])];
}
