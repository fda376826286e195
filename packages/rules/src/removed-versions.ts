// The API versions that Kubernetes no longer serves.
import type { TypeMeta } from '@ws-shared/routing/kinds';

interface Removal {
  /** The minor version of the first Kubernetes release that does not serve the API version. */
  minor: number;
  /** Missing if the kind itself is gone. */
  successor?: string;
}

const WORKLOADS = 'Deployment DaemonSet ReplicaSet StatefulSet';
const FLOW_CONTROL = 'FlowSchema PriorityLevelConfiguration';

/** Each row has the version, its kinds and the release. The successor is `v1` of the group, unless it is given. */
const ROWS: [string, string, number, (string | null)?][] = [
  ['extensions/v1beta1', WORKLOADS, 16, 'apps/v1'],
  ['extensions/v1beta1', 'NetworkPolicy', 16, 'networking.k8s.io/v1'],
  ['extensions/v1beta1', 'PodSecurityPolicy', 16, null],
  ['extensions/v1beta1', 'Ingress IngressClass', 22, 'networking.k8s.io/v1'],
  ['apps/v1beta1', WORKLOADS, 16],
  ['apps/v1beta2', WORKLOADS, 16],
  [
    'admissionregistration.k8s.io/v1beta1',
    'MutatingWebhookConfiguration ValidatingWebhookConfiguration',
    22,
  ],
  ['apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', 22],
  ['apiregistration.k8s.io/v1beta1', 'APIService', 22],
  ['certificates.k8s.io/v1beta1', 'CertificateSigningRequest', 22],
  ['coordination.k8s.io/v1beta1', 'Lease', 22],
  ['networking.k8s.io/v1beta1', 'Ingress IngressClass', 22],
  ['rbac.authorization.k8s.io/v1beta1', 'Role ClusterRole RoleBinding ClusterRoleBinding', 22],
  ['scheduling.k8s.io/v1beta1', 'PriorityClass', 22],
  ['storage.k8s.io/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment', 22],
  ['autoscaling/v2beta1', 'HorizontalPodAutoscaler', 25, 'autoscaling/v2'],
  ['batch/v1beta1', 'CronJob', 25],
  ['discovery.k8s.io/v1beta1', 'EndpointSlice', 25],
  ['events.k8s.io/v1beta1', 'Event', 25],
  ['node.k8s.io/v1beta1', 'RuntimeClass', 25],
  ['policy/v1beta1', 'PodDisruptionBudget', 25],
  ['policy/v1beta1', 'PodSecurityPolicy', 25, null],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', 26, 'autoscaling/v2'],
  ['flowcontrol.apiserver.k8s.io/v1beta1', FLOW_CONTROL, 26],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', 27],
  ['flowcontrol.apiserver.k8s.io/v1beta2', FLOW_CONTROL, 29],
  ['flowcontrol.apiserver.k8s.io/v1beta3', FLOW_CONTROL, 32],
];

export const REMOVALS: ReadonlyMap<string, Removal> = new Map(
  ROWS.flatMap(([version, kinds, minor, successor = version.replace(/\w+$/, 'v1')]) =>
    kinds
      .split(' ')
      .map((kind) => [`${version} ${kind}`, { minor, successor: successor ?? undefined }]),
  ),
);

export function removedIn({ apiVersion, kind }: TypeMeta): Removal | undefined {
  return REMOVALS.get(`${apiVersion} ${kind}`);
}
