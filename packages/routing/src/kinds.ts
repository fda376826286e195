import type { Resource } from '@ws-shared/manifests';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';
export const TRAEFIK_GROUP = 'traefik.io';
/** Traefik 2 reads this group too. Traefik 3 does not. */
export const OLD_TRAEFIK_GROUP = 'traefik.containo.us';

interface Kind {
  /** Other projects have kinds of the same names, such as Knative's Service and Istio's Gateway. */
  groups: readonly string[];
  /** `route`: it makes routes. `routing`: routes refer to it. */
  role?: 'route' | 'routing';
  isClusterScoped?: true;
}

const CORE = [''];
const NETWORKING = ['networking.k8s.io'];
const GATEWAY = [GATEWAY_GROUP];
const TRAEFIK = [TRAEFIK_GROUP, OLD_TRAEFIK_GROUP];
const CERT_MANAGER = ['cert-manager.io'];

const KINDS = new Map<string, Kind>([
  ['Ingress', { groups: NETWORKING, role: 'route' }],
  ['IngressClass', { groups: NETWORKING, role: 'routing', isClusterScoped: true }],
  ['NetworkPolicy', { groups: NETWORKING }],
  ['HTTPRoute', { groups: GATEWAY, role: 'route' }],
  ['GRPCRoute', { groups: GATEWAY, role: 'route' }],
  ['TLSRoute', { groups: GATEWAY, role: 'route' }],
  ['TCPRoute', { groups: GATEWAY, role: 'route' }],
  ['UDPRoute', { groups: GATEWAY, role: 'route' }],
  ['Gateway', { groups: GATEWAY, role: 'routing' }],
  ['GatewayClass', { groups: GATEWAY, role: 'routing', isClusterScoped: true }],
  ['ReferenceGrant', { groups: GATEWAY, role: 'routing' }],
  ['IngressRoute', { groups: TRAEFIK, role: 'route' }],
  ['IngressRouteTCP', { groups: TRAEFIK, role: 'route' }],
  ['IngressRouteUDP', { groups: TRAEFIK, role: 'route' }],
  ['Middleware', { groups: TRAEFIK, role: 'routing' }],
  ['MiddlewareTCP', { groups: TRAEFIK, role: 'routing' }],
  ['TraefikService', { groups: TRAEFIK, role: 'routing' }],
  ['ServersTransport', { groups: TRAEFIK, role: 'routing' }],
  ['ServersTransportTCP', { groups: TRAEFIK, role: 'routing' }],
  ['TLSOption', { groups: TRAEFIK, role: 'routing' }],
  ['TLSStore', { groups: TRAEFIK, role: 'routing' }],
  ['Service', { groups: CORE, role: 'routing' }],
  ['Namespace', { groups: CORE, role: 'routing', isClusterScoped: true }],
  ['Secret', { groups: CORE }],
  ['ConfigMap', { groups: CORE }],
  ['ServiceAccount', { groups: CORE }],
  ['PersistentVolumeClaim', { groups: CORE }],
  ['Certificate', { groups: CERT_MANAGER }],
  ['Issuer', { groups: CERT_MANAGER }],
  ['ClusterIssuer', { groups: CERT_MANAGER, isClusterScoped: true }],
]);

function kindsIn(...roles: Kind['role'][]): string[] {
  return [...KINDS].flatMap(([name, { role }]) => (roles.includes(role) ? name : []));
}

/** The kinds that make routes. */
export const ROUTE_KINDS: readonly string[] = kindsIn('route');

/** The kinds that make routes, and those that routes refer to. */
export const ROUTING_KINDS: readonly string[] = kindsIn('route', 'routing');

/** Empty for the core group. */
export function apiGroup({ apiVersion }: Pick<Resource, 'apiVersion'>): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** Whether the object is of that kind and, for a kind in the table, of its usual API group. */
export function isKind(resource: Resource, kind: string): boolean {
  if (resource.kind !== kind) return false;
  // Older Ingress versions have other fields, and no cluster serves them any more.
  if (kind === 'Ingress' && !resource.apiVersion.endsWith('/v1')) return false;
  const group = apiGroup(resource);
  if (group === '' && resource.apiVersion !== 'v1') return !KINDS.has(kind);
  return KINDS.get(kind)?.groups.includes(group) ?? true;
}

const BY_LOWER_CASE = new Map([...KINDS.keys()].map((kind) => [kind.toLowerCase(), kind]));

/** The kind that was meant by one such as `Ingressroute`, which no API server has. */
export function miswrittenKind(resource: Resource): string | undefined {
  const kind = BY_LOWER_CASE.get(resource.kind.toLowerCase());
  const differs = kind !== undefined && kind !== resource.kind;
  return differs && isKind({ ...resource, kind }, kind) ? kind : undefined;
}

export function isRouteObject(resource: Resource): boolean {
  return KINDS.get(resource.kind)?.role === 'route' && isKind(resource, resource.kind);
}

/** Kubernetes' own. The cluster-wide kinds of other projects nearly all start with `Cluster`. */
const OTHER_CLUSTER_KINDS = new Set(
  `APIService CSIDriver CSINode CertificateSigningRequest CustomResourceDefinition DeviceClass
  FlowSchema MutatingWebhookConfiguration Node PersistentVolume PriorityClass
  PriorityLevelConfiguration RuntimeClass StorageClass ValidatingAdmissionPolicy
  ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttributesClass
  VolumeSnapshotClass`.split(/\s+/),
);

/** Any other custom kind is taken to have a namespace. */
export function isClusterScoped(kind: string): boolean {
  return (
    KINDS.get(kind)?.isClusterScoped ??
    (OTHER_CLUSTER_KINDS.has(kind) || /^Cluster[A-Z]/.test(kind))
  );
}
