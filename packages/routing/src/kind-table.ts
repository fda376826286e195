// The one table of kinds. A test holds its built-in rows to what kube-apiserver serves.
import type { FieldPath } from '@ws-shared/problems';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';
export const TRAEFIK_GROUP = 'traefik.io';
/** Traefik 2 reads this group too. Traefik 3 does not. */
export const OLD_TRAEFIK_GROUP = 'traefik.containo.us';

export interface Kind {
  /** Empty for the core group. */
  group: string;
  kind: string;
  /** The versions that Kubernetes serves by default. A custom kind has none: its CRD decides. */
  versions: readonly string[];
  isClusterScoped?: true;
  /** Where a workload has the `metadata` and `spec` of its pods. */
  podTemplate?: FieldPath;
  /** `route`: it makes routes. `routing`: routes refer to it. */
  role?: 'route' | 'routing';
  /** All that a snapshot keeps of such an object, because no rule reads more. */
  keeps?: 'metadata' | 'keys';
}

type Traits = Omit<Kind, 'group' | 'kind' | 'versions'>;

function inGroup(group: string, versions: string[], kinds: Record<string, Traits>): Kind[] {
  return Object.entries(kinds).map(([kind, traits]) => ({ group, kind, versions, ...traits }));
}

const NAMESPACED = {};
const CLUSTER_WIDE = { isClusterScoped: true } as const;
const METADATA = { keeps: 'metadata' } as const;
const WORKLOAD = { podTemplate: ['spec', 'template'] };
const ROUTE = { role: 'route' } as const;
const ROUTING = { role: 'routing' } as const;

export const KINDS: readonly Kind[] = [
  ...inGroup('networking.k8s.io', ['v1'], {
    Ingress: ROUTE,
    IngressClass: { ...ROUTING, ...CLUSTER_WIDE },
    IPAddress: CLUSTER_WIDE,
    NetworkPolicy: NAMESPACED,
    ServiceCIDR: CLUSTER_WIDE,
  }),
  ...inGroup(GATEWAY_GROUP, [], {
    HTTPRoute: ROUTE,
    GRPCRoute: ROUTE,
    TLSRoute: ROUTE,
    TCPRoute: ROUTE,
    UDPRoute: ROUTE,
    Gateway: ROUTING,
    ListenerSet: ROUTING,
    GatewayClass: { ...ROUTING, ...CLUSTER_WIDE },
    ReferenceGrant: ROUTING,
  }),
  ...[TRAEFIK_GROUP, OLD_TRAEFIK_GROUP].flatMap((group) =>
    inGroup(group, [], {
      IngressRoute: ROUTE,
      IngressRouteTCP: ROUTE,
      IngressRouteUDP: ROUTE,
      Middleware: ROUTING,
      MiddlewareTCP: ROUTING,
      TraefikService: ROUTING,
      ServersTransport: ROUTING,
      ServersTransportTCP: ROUTING,
      TLSOption: ROUTING,
      TLSStore: ROUTING,
    }),
  ),
  ...inGroup('', ['v1'], {
    Service: ROUTING,
    Namespace: { ...ROUTING, ...CLUSTER_WIDE },
    ComponentStatus: CLUSTER_WIDE,
    ConfigMap: { keeps: 'keys' },
    Endpoints: NAMESPACED,
    Event: NAMESPACED,
    LimitRange: METADATA,
    Node: CLUSTER_WIDE,
    PersistentVolume: CLUSTER_WIDE,
    PersistentVolumeClaim: NAMESPACED,
    Pod: { podTemplate: [] },
    PodTemplate: NAMESPACED,
    ReplicationController: WORKLOAD,
    ResourceQuota: METADATA,
    Secret: { keeps: 'keys' },
    ServiceAccount: NAMESPACED,
  }),
  ...inGroup('admissionregistration.k8s.io', ['v1'], {
    MutatingWebhookConfiguration: { ...CLUSTER_WIDE, ...METADATA },
    ValidatingAdmissionPolicy: CLUSTER_WIDE,
    ValidatingAdmissionPolicyBinding: CLUSTER_WIDE,
    ValidatingWebhookConfiguration: { ...CLUSTER_WIDE, ...METADATA },
  }),
  // The API server that the table is held to serves these only behind a feature gate.
  ...inGroup('admissionregistration.k8s.io', [], {
    MutatingAdmissionPolicy: CLUSTER_WIDE,
    MutatingAdmissionPolicyBinding: CLUSTER_WIDE,
  }),
  ...inGroup('apiextensions.k8s.io', ['v1'], { CustomResourceDefinition: CLUSTER_WIDE }),
  ...inGroup('apiregistration.k8s.io', ['v1'], { APIService: { ...CLUSTER_WIDE, ...METADATA } }),
  ...inGroup('apps', ['v1'], {
    ControllerRevision: NAMESPACED,
    DaemonSet: WORKLOAD,
    Deployment: WORKLOAD,
    ReplicaSet: WORKLOAD,
    StatefulSet: WORKLOAD,
  }),
  ...inGroup('autoscaling', ['v1', 'v2'], { HorizontalPodAutoscaler: NAMESPACED }),
  ...inGroup('batch', ['v1'], {
    CronJob: { podTemplate: ['spec', 'jobTemplate', 'spec', 'template'] },
    Job: WORKLOAD,
  }),
  ...inGroup('certificates.k8s.io', ['v1'], { CertificateSigningRequest: CLUSTER_WIDE }),
  ...inGroup('coordination.k8s.io', ['v1'], { Lease: NAMESPACED }),
  ...inGroup('discovery.k8s.io', ['v1'], { EndpointSlice: NAMESPACED }),
  ...inGroup('events.k8s.io', ['v1'], { Event: NAMESPACED }),
  ...inGroup('flowcontrol.apiserver.k8s.io', ['v1'], {
    FlowSchema: CLUSTER_WIDE,
    PriorityLevelConfiguration: CLUSTER_WIDE,
  }),
  ...inGroup('node.k8s.io', ['v1'], { RuntimeClass: CLUSTER_WIDE }),
  ...inGroup('policy', ['v1'], { PodDisruptionBudget: METADATA }),
  ...inGroup('rbac.authorization.k8s.io', ['v1'], {
    ClusterRole: { ...CLUSTER_WIDE, ...METADATA },
    ClusterRoleBinding: { ...CLUSTER_WIDE, ...METADATA },
    Role: METADATA,
    RoleBinding: METADATA,
  }),
  ...inGroup('resource.k8s.io', ['v1'], {
    DeviceClass: CLUSTER_WIDE,
    ResourceClaim: NAMESPACED,
    ResourceClaimTemplate: NAMESPACED,
    ResourceSlice: CLUSTER_WIDE,
  }),
  ...inGroup('scheduling.k8s.io', ['v1'], { PriorityClass: { ...CLUSTER_WIDE, ...METADATA } }),
  ...inGroup('storage.k8s.io', ['v1'], {
    CSIDriver: CLUSTER_WIDE,
    CSINode: CLUSTER_WIDE,
    CSIStorageCapacity: NAMESPACED,
    StorageClass: CLUSTER_WIDE,
    VolumeAttachment: CLUSTER_WIDE,
    VolumeAttributesClass: CLUSTER_WIDE,
  }),

  ...inGroup('apps.openshift.io', [], { DeploymentConfig: WORKLOAD }),
  ...inGroup('argoproj.io', [], { Rollout: WORKLOAD }),
  ...inGroup('cert-manager.io', [], {
    Certificate: NAMESPACED,
    ClusterIssuer: CLUSTER_WIDE,
    Issuer: NAMESPACED,
  }),
  ...inGroup('external-secrets.io', [], {
    ClusterSecretStore: CLUSTER_WIDE,
    SecretStore: NAMESPACED,
  }),
  ...inGroup('snapshot.storage.k8s.io', [], { VolumeSnapshotClass: CLUSTER_WIDE }),
  // Cluster API's kinds look cluster-wide by their names, and their CRDs are rarely in a repository.
  ...inGroup('cluster.x-k8s.io', [], { ClusterClass: NAMESPACED }),
  ...inGroup('addons.cluster.x-k8s.io', [], {
    ClusterResourceSet: NAMESPACED,
    ClusterResourceSetBinding: NAMESPACED,
  }),
];
