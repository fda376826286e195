import type { Resource } from '@ws-shared/manifests';
import { middlewareReference } from '@ws-shared/core/naming';
import { mapOf, mapsOf, namespaceOf, textOf, textsOf } from './fields.js';
import type { Backend, Middleware } from './route.js';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';

const GROUPS = new Map([
  ['Ingress', 'networking.k8s.io'],
  ['IngressClass', 'networking.k8s.io'],
  ['HTTPRoute', GATEWAY_GROUP],
  ['Gateway', GATEWAY_GROUP],
  ['GatewayClass', GATEWAY_GROUP],
  ['ReferenceGrant', GATEWAY_GROUP],
  ['Middleware', 'traefik.io'],
  ['Service', 'v1'],
  ['Namespace', 'v1'],
]);
const CLUSTER_KINDS = new Set(['IngressClass', 'GatewayClass', 'Namespace']);

/** The kinds that the route model reads. */
export const ROUTING_KINDS: readonly string[] = [...GROUPS.keys()];

/** Other projects have a `Gateway` or a `Service` too, so the API group counts. */
export function isRoutingResource({ kind, apiVersion }: Resource): boolean {
  // Older Ingress versions have other fields, and no cluster serves them any more.
  if (kind === 'Ingress' && !apiVersion.endsWith('/v1')) return false;
  return GROUPS.get(kind) === apiVersion.split('/')[0];
}

/** Finds what routes refer to. */
export class Inventory {
  private readonly byKind = new Map<string, Map<string, Resource[]>>();

  constructor(resources: readonly Resource[]) {
    for (const resource of resources.filter(isRoutingResource)) {
      const name = textOf(resource.metadata?.name) ?? '';
      let key = CLUSTER_KINDS.has(resource.kind) ? name : `${namespaceOf(resource)}/${name}`;
      if (resource.kind === 'Middleware') key = middlewareReference(namespaceOf(resource), name);
      const ofKind = this.byKind.get(resource.kind) ?? new Map<string, Resource[]>();
      const copies = ofKind.get(key) ?? [];
      copies.push(resource);
      this.byKind.set(resource.kind, ofKind.set(key, copies));
    }
  }

  /** `key` is `namespace/name`, or the name of a cluster-wide object. */
  find(kind: string, key: string): Resource | undefined {
    return this.byKind.get(kind)?.get(key)?.[0];
  }

  all(kind: string): Resource[] {
    return [...(this.byKind.get(kind)?.values() ?? [])].flat();
  }

  /** True only when the Service is here and no copy of it has the port. */
  lacksPort({ namespace, name, port }: Backend): boolean {
    const copies = this.byKind.get('Service')?.get(`${namespace}/${name}`);
    const offers = ({ spec }: Resource): boolean =>
      mapsOf(mapOf(spec).ports).some((offered) => offered.port === port || offered.name === port);
    return copies !== undefined && !copies.some(offers);
  }

  middleware(reference: string, seen = new Set<string>()): Middleware {
    const resource = this.find('Middleware', reference);
    if (resource === undefined) return { reference, unresolved: [reference] };
    if (seen.has(reference)) return { reference, unresolved: [] };
    seen.add(reference);
    const spec = mapOf(resource.spec);
    const chained = mapsOf(mapOf(spec.chain).middlewares).map((link) => {
      const name = textOf(link.name) ?? '';
      const namespace = textOf(link.namespace) ?? namespaceOf(resource);
      return this.middleware(
        name.includes('@') ? name : middlewareReference(namespace, name),
        seen,
      );
    });
    const filter = spec.ipAllowList ?? spec.ipWhiteList;
    const allowList = filter
      ? textsOf(mapOf(filter).sourceRange)
      : chained.find((link) => link.allowList)?.allowList;
    const unresolved = chained.flatMap((link) => link.unresolved);
    return { reference, type: Object.keys(spec)[0] ?? 'empty', allowList, unresolved };
  }
}
