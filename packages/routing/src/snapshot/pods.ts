// The pods that a Service selects, as Kubernetes' EndpointSlice controller finds them.
import { groupBy, memoized } from '@ws-shared/collections';
import { entriesAt, field, listAt, resourceId, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { podTemplatePath } from '../kinds.js';
import { isProvided, lookUp } from './look-up.js';
import { holdsVariable } from './names.js';
import { possibleOperator } from './operators.js';
import type { Absent, NotSeen } from './reference.js';
import type { Deployed } from './deployed.js';
import type { Snapshot } from './snapshot.js';
import { unseenWithPods } from './unseen.js';

/** The pods of one workload. */
export interface PodTemplate {
  workload: Deployed;
  /** The path of the pod's `metadata` and `spec` within the workload. */
  path: FieldPath;
  namespace?: string;
  labels: ReadonlyMap<string, string>;
}

export type PodLookup =
  /** No template is given for pods that `provided` lists. */
  | { state: 'found'; pods: PodTemplate[] }
  | {
      state: 'absent';
      evidence: Absent['evidence'];
      /** The pods that the Service selected at the base, or was probably meant to, as they are now. */
      meant?: PodTemplate;
    }
  | NotSeen;

type Selector = [key: string, value: string][];

function labelsAt(value: unknown, ...path: FieldPath): Selector {
  return entriesAt(value, ...path).map(([key, text]) => [key, String(text ?? '')]);
}

const indexOf = memoized((resources: readonly Deployed[]) => {
  const all = resources.flatMap((workload): PodTemplate | [] => {
    const { resource } = workload;
    const path = podTemplatePath(resource);
    if (path === undefined) return [];
    const labels = new Map(labelsAt(resource, ...path, 'metadata', 'labels'));
    return { workload, path, namespace: textAt(resource, 'metadata', 'namespace'), labels };
  });
  return {
    all,
    byNamespace: groupBy(all, ({ namespace }) => namespace),
    byUnit: groupBy(all, ({ workload }) => workload.unit),
    byId: groupBy(all, ({ workload }) => resourceId(workload.resource)),
    byLabel: groupBy(
      all.flatMap((pod) => [...pod.labels].map((label) => ({ label, pod }))),
      ({ label, pod }) => `${pod.namespace ?? ''}/${label.join('=')}`,
    ),
  };
});

export function podTemplates({ resources }: Snapshot): PodTemplate[] {
  return indexOf(resources).all;
}

export function podTemplatesIn(
  { resources }: Snapshot,
  namespace: string | undefined,
): PodTemplate[] {
  return indexOf(resources).byNamespace.get(namespace) ?? [];
}

/** The labels that a workload's controller adds to each pod, with the kinds whose controller does. */
const ADDED_LABELS = new Map([
  ['statefulset.kubernetes.io/pod-name', ['StatefulSet']],
  ['apps.kubernetes.io/pod-index', ['StatefulSet']],
  ['controller-revision-hash', ['StatefulSet', 'DaemonSet']],
  ['pod-template-hash', ['Deployment']],
  ['rollouts-pod-template-hash', ['Rollout']],
  ['job-name', ['Job', 'CronJob']],
  ['batch.kubernetes.io/job-name', ['Job', 'CronJob']],
]);

function hasLabel(
  { labels, workload: { resource } }: PodTemplate,
  [key, value]: Selector[0],
): boolean {
  if (labels.has(key) || !ADDED_LABELS.get(key)?.includes(resource.kind))
    return labels.get(key) === value;
  if (key !== 'statefulset.kubernetes.io/pod-name') return true;
  return value.replace(/-\d+$/, '-') === `${textAt(resource, 'metadata', 'name')}-`;
}

function selectedBy(resources: readonly Deployed[], service: Deployed): PodTemplate[] {
  const { byLabel, byNamespace, byUnit } = indexOf(resources);
  const namespace = textAt(service.resource, 'metadata', 'namespace');
  const selector = labelsAt(service.resource, 'spec', 'selector');
  if (selector.length === 0) return [];
  // The rarest label keeps the work small in a namespace of thousands.
  const [rarest] = selector
    .filter(([key]) => !ADDED_LABELS.has(key))
    .map((label) => byLabel.get(`${namespace ?? ''}/${label.join('=')}`) ?? [])
    .sort((a, b) => a.length - b.length);
  const matches = (pod: PodTemplate): boolean => selector.every((label) => hasLabel(pod, label));
  const found = (rarest?.map(({ pod }) => pod) ?? byNamespace.get(namespace) ?? []).filter(matches);
  // Objects without a namespace are taken to land beside the others of their unit, and nowhere else.
  const own =
    namespace === undefined
      ? found.filter(({ workload }) => workload.unit === service.unit)
      : found;
  if (own.length > 0) return own;
  const isBeside = (pod: PodTemplate): boolean =>
    namespace === undefined || pod.namespace === undefined;
  return byUnit.get(service.unit)?.filter((pod) => isBeside(pod) && matches(pod)) ?? [];
}

/**
 * Whether the workload has the Service's name, or has the selector's labels on itself and not on
 * its pods.
 */
function isNamesake({ workload }: PodTemplate, service: Deployed, selector: Selector): boolean {
  const { metadata } = workload.resource;
  return (
    textAt(metadata, 'name') === textAt(service.resource, 'metadata', 'name') ||
    selector.every(([key, value]) => field(metadata, 'labels', key) === value)
  );
}

/** The workload in the Service's own unit that the Service was probably written for. */
function meantBy(
  { resources }: Snapshot,
  service: Deployed,
  selector: Selector,
): PodTemplate | undefined {
  const own = indexOf(resources).byUnit.get(service.unit) ?? [];
  const namespace = textAt(service.resource, 'metadata', 'namespace');
  const beside = own.filter(
    (pod) => pod.namespace === namespace && !pod.workload.resource.kind.endsWith('Job'),
  );
  return (
    own.find((pod) => selector.every((label) => hasLabel(pod, label))) ??
    beside.find((pod) => isNamesake(pod, service, selector)) ??
    beside.find(({ labels }) => beside.length === 1 && selector.some(([key]) => labels.has(key)))
  );
}

/**
 * An operator, or a part that was not checked, that could run pods for the Service. Its key is the
 * same at the base and now.
 */
function possibleRunner(
  { resources, unseen }: Snapshot,
  namespace: string | undefined,
  selector: Selector,
): (NotSeen & { key: string; spelt: readonly string[] }) | undefined {
  const values = selector.map(([, value]) => value);
  const supplier = unseenWithPods(unseen, namespace, values);
  if (supplier) {
    const { file, reason, unit } = supplier.unseen;
    const said = `${file} may supply its pods, but ${reason}`;
    return { state: 'unseen', reason: said, key: unit, spelt: supplier.spellsName ? values : [] };
  }
  const operated = possibleOperator(resources, namespace, selector.flat());
  if (operated === undefined) return undefined;
  const key = resourceId(operated.resource);
  const spelt = [textAt(operated.resource, 'metadata', 'name') ?? ''];
  return { state: 'unseen', reason: `the operator of ${key} may run its pods`, key, spelt };
}

function selectedBefore({ before }: Snapshot, service: Deployed): PodTemplate | undefined {
  const { name = '', namespace } = service.resource.metadata ?? {};
  const earlier =
    before && lookUp(before, { kind: 'Service', name: String(name), namespace, from: service });
  if (!before || earlier?.state !== 'found' || !earlier.object) return undefined;
  return selectedBy(before.resources, earlier.object)[0];
}

/**
 * Finds the pods of a Service that has a selector. Their absence is judged as `lookUp` judges an
 * object's.
 */
export function podsOf(snapshot: Snapshot, service: Deployed): PodLookup {
  const pods = selectedBy(snapshot.resources, service);
  if (pods.length > 0) return { state: 'found', pods };
  const name = textAt(service.resource, 'metadata', 'name') ?? '';
  const namespace = textAt(service.resource, 'metadata', 'namespace');
  if (isProvided(snapshot, { kind: 'Pod', name, namespace })) return { state: 'found', pods: [] };

  const selector = labelsAt(service.resource, 'spec', 'selector');
  const { all, byId } = indexOf(snapshot.resources);
  const meant = meantBy(snapshot, service, selector);
  const texts = [
    namespace,
    ...selector.flat(),
    ...(meant?.labels.values() ?? []),
    meant?.namespace,
  ];
  if (service.hasVariables && texts.some(holdsVariable)) {
    return { state: 'unseen', reason: 'Flux fills in a variable of the labels' };
  }

  const runner = possibleRunner(snapshot, namespace, selector);
  const was = selectedBefore(snapshot, service);
  if (was && snapshot.before) {
    const [now] = byId.get(resourceId(was.workload.resource)) ?? [];
    const isReplaced =
      runner && runner.key !== possibleRunner(snapshot.before, namespace, selector)?.key;
    return isReplaced && !now ? runner : { state: 'absent', evidence: 'removed', meant: now };
  }
  // Patroni, Vault and their like label the leader among their pods as they run.
  const lacking = selector.filter((label) => meant && !hasLabel(meant, label));
  const mayBeAdded =
    lacking.length > 0 &&
    lacking.length < selector.length &&
    lacking.every(([key]) => !meant?.labels.has(key));
  if (mayBeAdded && meant?.workload.resource.kind === 'StatefulSet') {
    return {
      state: 'unseen',
      reason: `the pods of ${resourceId(meant.workload.resource)} may label themselves`,
    };
  }
  // A workload with the Service's name proves nothing if a part that was not checked names the very
  // labels that the workload lacks.
  const isSpelt = lacking.length > 0 && lacking.every(([, value]) => runner?.spelt.includes(value));
  if (meant && !isSpelt && (lacking.length === 0 || isNamesake(meant, service, selector))) {
    return { state: 'absent', evidence: 'namesake', meant };
  }
  if (runner) return runner;
  if (namespace === 'kube-system')
    return { state: 'unseen', reason: 'a cluster comes with pods of its own in kube-system' };
  if (meant || (snapshot.isDeployed && all.length > 0))
    return { state: 'absent', evidence: 'others', meant };
  return { state: 'unseen', reason: 'no workload is deployed with it', hasNoSupplier: true };
}

/** Each container with its path. */
export function containersOf({ workload, path }: Pick<PodTemplate, 'workload' | 'path'>): {
  container: unknown;
  path: FieldPath;
  keepsRunning: boolean;
}[] {
  return ['containers', 'initContainers'].flatMap((list) =>
    listAt(workload.resource, ...path, 'spec', list).map((container, index) => ({
      container,
      path: [...path, 'spec', list, index],
      keepsRunning: list === 'containers' || field(container, 'restartPolicy') === 'Always',
    })),
  );
}

/** The pod's port for one of a Service's ports. A number needs no container to declare it. */
export function containerPort(pod: PodTemplate, servicePort: unknown): number | undefined {
  const target = field(servicePort, 'targetPort') || field(servicePort, 'port');
  if (typeof target === 'number') return target;
  const protocol = (port: unknown): string => textAt(port, 'protocol') ?? 'TCP';
  const port = containersOf(pod)
    .flatMap(({ container, keepsRunning }) => (keepsRunning ? listAt(container, 'ports') : []))
    .find((one) => field(one, 'name') === target && protocol(one) === protocol(servicePort));
  return port === undefined ? undefined : Number(field(port, 'containerPort'));
}
