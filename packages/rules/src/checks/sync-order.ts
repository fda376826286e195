import { groupBy } from '@ws-shared/collections';
import { annotationOf, field, resourceId, textAt } from '@ws-shared/manifests';
import {
  isProvided,
  lookUp,
  objectsOfKind,
  type Deployed,
  type Reference,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { describeStep, isAwaited, isBefore, stepOf } from '../argo-cd/steps.js';
import { keysIn, needsOf, runningPods, type Need } from '../pod-needs.js';
import { nameOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';

/** A workload's need for an object that its own Application brings. */
interface Dependency {
  workload: Deployed;
  need: Need;
  reference: Reference;
  /** The object, or the one that has an operator make it. */
  supplier: Deployed;
}

function dependenciesIn(snapshot: Snapshot): Dependency[] {
  const ofArgoCd = snapshot.deployers?.filter(({ tool }) => tool === 'argocd') ?? [];
  const applications = new Map(ofArgoCd.map(({ unit, id }) => [unit, id]));
  const ordered = new Set(
    snapshot.resources.flatMap(({ unit, resource }) => {
      if (!applications.has(unit) || !resource.metadata?.annotations) return [];
      const { phase, wave } = stepOf(resource);
      return phase === 'Sync' && wave === 0 ? [] : applications.get(unit);
    }),
  );
  if (ordered.size === 0) return [];
  return runningPods(snapshot).flatMap((pod) => {
    const { workload, namespace } = pod;
    const application = applications.get(workload.unit);
    if (!ordered.has(application)) return [];
    return needsOf(pod).flatMap((need) => {
      const reference = { kind: need.kind, name: need.name, namespace, from: workload };
      // Kubernetes makes some objects by itself, and `provided` lists others.
      if (need.isUnmounted || isProvided(snapshot, reference)) return [];
      const lookup = lookUp(snapshot, reference);
      const supplier = lookup.state === 'found' ? (lookup.object ?? lookup.madeBy) : undefined;
      const isOwn = supplier && applications.get(supplier.unit) === application;
      return isOwn ? { workload, need, reference, supplier } : [];
    });
  });
}

/** Whether the cluster lacks what is needed until this change syncs. */
function isNew(
  snapshot: Snapshot,
  { reference, need, workload }: Omit<Dependency, 'supplier'>,
): boolean {
  const { before } = snapshot;
  if (!before?.isDeployed) return false;
  const earlier = lookUp(before, reference);
  if (earlier.state === 'unseen') return earlier.hasNoSupplier === true;
  if (earlier.state === 'absent') return true;
  const [old, now] = [keysIn(earlier), keysIn(lookUp(snapshot, reference))];
  return need.keys
    .map((path) => textAt(workload.resource, ...path) ?? '')
    .some((key) => old !== undefined && !old.includes(key) && now?.includes(key));
}

function tooEarly(snapshot: Snapshot, dependency: Dependency): DraftFinding | [] {
  const { workload: subject, need, supplier } = dependency;
  const [own, later] = [stepOf(subject.resource), stepOf(supplier.resource)];
  if (!isBefore(own, later) || !isAwaited(subject.resource)) return [];
  const [id, needed] = [resourceId(subject.resource), resourceId(supplier.resource)];
  const isBlocked = isNew(snapshot, dependency);
  return {
    subject,
    path: need.path,
    message: `${id} in ${describeStep(own)} needs ${needed} of ${describeStep(later)}, so ${isBlocked ? 'the sync' : 'a first sync'} never gets there`,
    fix: `Apply ${needed} no later than ${describeStep(own)}, or apply ${id} later.`,
    cause: `${id} ${needed}`,
    ...(!isBlocked && { isUnproven: true }),
  };
}

function waitsForPod(snapshot: Snapshot, { resource: { spec } }: Deployed): boolean {
  const name = field(spec, 'storageClassName');
  const storageClass = objectsOfKind(snapshot, 'StorageClass').find(({ resource }) =>
    typeof name === 'string'
      ? nameOf(resource) === name
      : annotationOf(resource, 'storageclass.kubernetes.io/is-default-class') === 'true',
  );
  const mode = textAt(storageClass?.resource, 'volumeBindingMode');
  return mode === 'WaitForFirstConsumer' && !textAt(spec, 'volumeName');
}

/** Argo CD waits for a claim to bind, while the claim's class waits for a pod. */
function claimsBeforePods(snapshot: Snapshot, dependencies: Dependency[]): DraftFinding[] {
  const claims = dependencies.filter(
    ({ supplier }) => supplier.resource.kind === 'PersistentVolumeClaim',
  );
  return [...groupBy(claims, ({ supplier }) => supplier)].flatMap(([subject, users]) => {
    const step = stepOf(subject.resource);
    const isEarly = users.every(({ workload }) => isBefore(step, stepOf(workload.resource)));
    if (!isEarly || !waitsForPod(snapshot, subject)) return [];
    const { resource } = users[0].workload;
    return {
      subject,
      path: ['metadata', 'name'],
      message: `${resourceId(subject.resource)} in ${describeStep(step)} binds only once it has a pod, so a first sync never gets to ${resourceId(resource)}`,
      fix: `Apply the claim in ${describeStep(stepOf(resource))}, with its pod.`,
      // A health check of the user's own may count a pending claim as healthy.
      isUnproven: true,
    };
  });
}

export const syncOrder: Rule = {
  id: 'sync-order',
  severity: 'error',
  summary: 'A hook or a wave needs an object that Argo CD applies only later.',
  explanation: `Argo CD applies an Application phase by phase and wave by wave, and waits for each step to be
healthy before it starts the next. A pod cannot start without its ConfigMaps, Secrets, claims and
ServiceAccount, so if one of them comes in a later step, the sync waits for ever. For example, a
\`PreSync\` migration Job cannot read a Secret that is applied in the main sync.

Under Argo CD, Helm's \`pre-install\` and \`pre-upgrade\` hooks both run before every sync, and
\`helm.sh/hook-weight\` counts as a wave.

The finding is an error if the needed object, or the key that the pod reads from it, is new since
\`--base\`. Otherwise it is a warning, because an earlier sync may have applied the object, and only a
new cluster would be stuck.

The rule also warns of a claim that comes in an earlier step than all of its pods, if its
StorageClass has \`WaitForFirstConsumer\`. Argo CD then waits for the claim to bind, while the claim
waits for a pod.`,
  remedy: 'Move the needed object to an earlier wave or phase.',
  acrossOverlays: true,
  check(snapshot) {
    const dependencies = dependenciesIn(snapshot);
    return [
      ...dependencies.flatMap((one) => tooEarly(snapshot, one)),
      ...claimsBeforePods(snapshot, dependencies),
    ];
  },
};
