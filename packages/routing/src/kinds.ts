// What the table of kinds, and a cluster's CRDs, say about an object.
import { groupBy } from '@ws-shared/collections';
import { textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { KINDS, type Kind } from './kind-table.js';

export { POLICY_KINDS } from './guards/controllers.js';
export { GATEWAY_GROUP, KINDS, OLD_TRAEFIK_GROUP, TRAEFIK_GROUP } from './kind-table.js';

/** The part of an object that names its kind. */
export type TypeMeta = Pick<Resource, 'apiVersion' | 'kind'>;

const BY_NAME = groupBy(KINDS, ({ kind }) => kind);

function kindsIn(...roles: Kind['role'][]): string[] {
  return [...BY_NAME].flatMap(([name, [{ role }]]) => (roles.includes(role) ? name : []));
}

/** The kinds that make routes. */
export const ROUTE_KINDS: readonly string[] = kindsIn('route');

/** The kinds that make routes, and those that routes refer to. */
export const ROUTING_KINDS: readonly string[] = kindsIn('route', 'routing');

/** Empty for the core group. */
export function apiGroup({ apiVersion }: Pick<Resource, 'apiVersion'>): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/**
 * The object's row in the table. Its group counts, because other projects have kinds of the same
 * names, such as Knative's Service and Longhorn's Node.
 */
export function kindOf(resource: TypeMeta): Kind | undefined {
  const group = apiGroup(resource);
  if (group === '' && resource.apiVersion !== 'v1') return undefined;
  return BY_NAME.get(resource.kind)?.find((row) => row.group === group);
}

/** Whether the object is of that kind and, for a kind in the table, of its usual API group. */
export function isKind(resource: TypeMeta, kind: string): boolean {
  if (resource.kind !== kind) return false;
  // Older Ingress versions have other fields, and no cluster serves them any more.
  if (kind === 'Ingress' && !resource.apiVersion.endsWith('/v1')) return false;
  return !BY_NAME.has(kind) || kindOf(resource) !== undefined;
}

const BY_LOWER_CASE = new Map(KINDS.map(({ kind }) => [kind.toLowerCase(), kind]));

/** The kind that was meant by one such as `Ingressroute`, which no API server has. */
export function miswrittenKind({ apiVersion, kind: written }: TypeMeta): string | undefined {
  const kind = BY_LOWER_CASE.get(written.toLowerCase());
  const differs = kind !== undefined && kind !== written;
  return differs && isKind({ apiVersion, kind }, kind) ? kind : undefined;
}

export function isRouteObject(resource: TypeMeta): boolean {
  return kindOf(resource)?.role === 'route' && isKind(resource, resource.kind);
}

/** Where a workload has the `metadata` and `spec` of its pods. Undefined for any other object. */
export function podTemplatePath(resource: TypeMeta): FieldPath | undefined {
  return kindOf(resource)?.podTemplate;
}

/** Whether a kind of the table is cluster-wide. This suits a reference, which names no API group. */
export function isClusterScoped(kind: string): boolean {
  return BY_NAME.get(kind)?.[0].isClusterScoped === true;
}

/** Tells an object's scope by the CRDs among `resources`, or else by the table, if either has its kind. */
export function scopeFinder(
  resources: readonly Resource[],
): (resource: TypeMeta) => 'Cluster' | 'Namespaced' | undefined {
  const defined = new Map(
    resources
      .filter((resource) => isKind(resource, 'CustomResourceDefinition'))
      .map(({ spec }) => [
        `${textAt(spec, 'group')}/${textAt(spec, 'names', 'kind')}`,
        textAt(spec, 'scope'),
      ]),
  );
  return (resource) => {
    const scope = defined.get(`${apiGroup(resource)}/${resource.kind}`);
    if (scope === 'Cluster' || scope === 'Namespaced') return scope;
    const row = kindOf(resource);
    return row && (row.isClusterScoped ? 'Cluster' : 'Namespaced');
  };
}
