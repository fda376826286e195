import { resourceId } from '@ws-shared/manifests';
import { firstFew } from '@ws-shared/problems';
import { containerPort, type PodTemplate } from '@ws-shared/routing/snapshot';
import type { DraftFinding, Rule } from '../rule.js';
import { declaresTarget, routedServices, type RoutedService } from '../services.js';

function names(pods: readonly PodTemplate[]): string {
  return firstFew([...new Set(pods.map(({ workload }) => resourceId(workload.resource)))]);
}

function strayPods({ service, pods, ports }: RoutedService): DraftFinding[] {
  return ports.flatMap(({ port }): DraftFinding | [] => {
    const serving = pods.filter((pod) => declaresTarget(pod, port));
    // Pods that lack a named port get no endpoint for it.
    const others = pods.filter((pod) => !serving.includes(pod) && containerPort(pod, port));
    if (serving.length === 0 || others[0] === undefined) return [];
    return {
      subject: service,
      path: ['spec', 'selector'],
      message: `${resourceId(service.resource)} selects the pods of ${names(others)} too, which do not declare port ${containerPort(others[0], port)}`,
      fix: `Select by a label that only the pods of ${names(serving)} have, or give targetPort the port's name.`,
    };
  });
}

export const serviceSelectsOtherPods: Rule = {
  id: 'service-selects-other-pods',
  severity: 'warning',
  summary: "A route's Service also selects pods that do not have its port.",
  explanation: `If \`targetPort\` is a number, every ready pod that matches the selector becomes an endpoint, whether
or not it listens on that port. When a worker, a database or a Job has the same labels as the web
server, it gets a share of the requests, and those requests answer 502.

The rule reports a Service if one of the workloads that it selects declares the port and another
does not. A named \`targetPort\` is not reported, because only pods with a port of that name become
endpoints.`,
  remedy: 'Narrow the selector, or give targetPort a name.',
  acrossOverlays: true,
  check: (snapshot) =>
    routedServices(snapshot).flatMap((routed) =>
      routed.pods.length > 1 ? strayPods(routed).slice(0, 1) : [],
    ),
};
