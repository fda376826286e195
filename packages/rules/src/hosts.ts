import { listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { isKind } from '@ws-shared/routing';
import { itemPaths } from './reading.js';

export interface WrittenHost {
  host: string;
  path: FieldPath;
}

/** Each host once, where it is first written. */
function distinct(resource: Resource, paths: FieldPath[]): WrittenHost[] {
  const hosts = new Map<string, WrittenHost>();
  for (const path of paths) {
    const host = textAt(resource, ...path);
    if (host !== undefined && !hosts.has(host)) hosts.set(host, { host, path });
  }
  return [...hosts.values()];
}

/** The hosts that an Ingress or an HTTPRoute answers for. */
export function servedHosts(resource: Resource): WrittenHost[] {
  const paths = isKind(resource, 'HTTPRoute')
    ? itemPaths(resource, ['spec', 'hostnames'])
    : itemPaths(resource, ['spec', 'rules']).map((rule) => [...rule, 'host']);
  return distinct(resource, paths);
}

export function certifiedHosts(ingress: Resource): WrittenHost[] {
  const entries = itemPaths(ingress, ['spec', 'tls']);
  return distinct(
    ingress,
    entries.flatMap((entry) => itemPaths(ingress, [...entry, 'hosts'])),
  );
}

/** The hosts that the object serves, and then the hosts that only its certificates name. */
export function allHosts(resource: Resource): WrittenHost[] {
  const written = [...servedHosts(resource), ...certifiedHosts(resource)];
  return distinct(
    resource,
    written.map(({ path }) => path),
  );
}

export function secretsOf(ingress: Resource): { name: string; path: FieldPath }[] {
  return listAt(ingress, 'spec', 'tls').flatMap((entry, index) => {
    const name = textAt(entry, 'secretName');
    return name === undefined ? [] : { name, path: ['spec', 'tls', index, 'secretName'] };
  });
}
