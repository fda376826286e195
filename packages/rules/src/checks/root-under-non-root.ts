import { field, resourceId, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { containersOf } from '@ws-shared/routing/snapshot';
import { runningPods } from '../pod-needs.js';
import type { DraftFinding, Rule } from '../rule.js';
import { routesByPod } from '../services.js';

export const rootUnderNonRoot: Rule = {
  id: 'root-under-non-root',
  severity: 'error',
  summary: 'A container is to run as user 0, which runAsNonRoot forbids.',
  explanation: `The API server accepts the workload, but the kubelet refuses to start the container, with
\`CreateContainerConfigError\`. A container inherits each field of the pod's \`securityContext\` that it
does not set itself. The usual cause is a pod with \`runAsNonRoot: true\` whose init container sets
\`runAsUser: 0\` to change the owner of a volume.

The rule does not know which user an image runs as, so it does not report a container without
\`runAsUser\`.`,
  remedy: "Set runAsNonRoot: false in that container's securityContext, or run it as another user.",
  check: (snapshot) =>
    runningPods(snapshot).flatMap((pod) =>
      containersOf(pod).flatMap(({ container, path }): DraftFinding | [] => {
        const { workload: subject } = pod;
        const valueAt = (at: FieldPath): unknown => field(subject.resource, ...at) ?? undefined;
        const inForce = (key: string): FieldPath => {
          const own = [...path, 'securityContext', key];
          return valueAt(own) === undefined ? [...pod.path, 'spec', 'securityContext', key] : own;
        };
        const user = inForce('runAsUser');
        if (valueAt(user) !== 0 || valueAt(inForce('runAsNonRoot')) !== true) return [];
        return {
          subject,
          path: user,
          message: `the container ${textAt(container, 'name')} of ${resourceId(subject.resource)} runs as user 0 under runAsNonRoot, so it never starts`,
          takesDown: routesByPod(snapshot).get(pod),
        };
      }),
    ),
};
