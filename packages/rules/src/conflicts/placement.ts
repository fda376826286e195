import type { Route } from '@ws-shared/routing';
import { listAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';

/** Where the route's host is written, or the route itself if it names none. */
export function hostPathOf({ kind, resource, field, host }: Route): FieldPath {
  if (kind === 'Ingress') return host === '' ? field : [...field.slice(0, 3), 'host'];
  const index = listAt(resource, 'spec', 'hostnames').indexOf(host);
  return index < 0 ? field : ['spec', 'hostnames', index];
}

/** Routes can meet only behind one ingress class, or one Gateway. Traefik takes a classless Ingress. */
export function proxyOf({ gateway, className = 'traefik' }: Route): string {
  return gateway ? `Gateway ${gateway.namespace}/${gateway.name}` : `class ${className}`;
}

/** Its entrypoints or its listener. Empty for all of them. */
export function doorsOf({ gateway, entrypoints }: Route): string[] {
  return gateway?.listener === undefined ? entrypoints : [gateway.listener];
}

/** Such as `entrypoint web`, for two routes that overlap. */
export function describeSharedDoor(route: Route, other: Route): string {
  const [own, others] = [doorsOf(route), doorsOf(other)];
  const door = own.find((name) => others.includes(name)) ?? own[0] ?? others[0];
  const noun = route.gateway ? 'listener' : 'entrypoint';
  const place = door === undefined ? `every ${noun}` : `${noun} ${door}`;
  return route.gateway ? `${place} of ${proxyOf(route)}` : place;
}
