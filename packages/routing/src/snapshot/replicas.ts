// Workloads that run no pods, and what may start some.
import { entriesAt, field, textAt } from '@ws-shared/manifests';
import type { Deployed } from './deployed.js';
import { podsOf, type PodTemplate } from './pods.js';
import type { Snapshot } from './snapshot.js';

/** The kinds that set the replicas of a workload, each with the field of its `spec` that names it. */
export const SCALERS = new Map([
  ['HorizontalPodAutoscaler', 'scaleTargetRef'],
  ['ScaledObject', 'scaleTargetRef'],
  ['HTTPScaledObject', 'scaleTargetRef'],
  ['ElastiService', 'scaleTargetRef'],
  ['Canary', 'targetRef'],
  ['Rollout', 'workloadRef'],
]);

/** The labels and annotations by which a workload asks to be started on demand or on a schedule. */
const SCALING_MARK = /^(?:sablier\.|downscaler\/|autoscaling\.keda\.sh\/)/;

function isScaled({ resources }: Snapshot, { workload, namespace }: PodTemplate): boolean {
  const { metadata } = workload.resource;
  const marks = ['labels', 'annotations'].flatMap((map) => entriesAt(metadata, map));
  return (
    marks.some(([key]) => SCALING_MARK.test(key)) ||
    resources.some(({ resource }) => {
      const reference = SCALERS.get(resource.kind);
      return (
        reference !== undefined &&
        resource.metadata?.namespace === namespace &&
        textAt(resource, 'spec', reference, 'name') === metadata?.name
      );
    })
  );
}

/** The workload behind a Service, if every one that it selects has no replicas and nothing to scale it. */
export function idleWorkload(snapshot: Snapshot, service: Deployed): Deployed | undefined {
  const found = podsOf(snapshot, service);
  const pods = found.state === 'found' ? found.pods : [];
  const isIdle = (pod: PodTemplate): boolean =>
    field(pod.workload.resource, 'spec', 'replicas') === 0 && !isScaled(snapshot, pod);
  return pods.every(isIdle) ? pods[0]?.workload : undefined;
}
