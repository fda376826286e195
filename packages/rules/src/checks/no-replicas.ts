import { resourceId } from '@ws-shared/manifests';
import { urlOf } from '@ws-shared/routing';
import { idleWorkload } from '@ws-shared/routing/snapshot';
import type { DraftFinding, Rule } from '../rule.js';
import { atBase, routedServices } from '../services.js';

export const noReplicas: Rule = {
  id: 'no-replicas',
  severity: 'warning',
  needsBase: true,
  summary: 'A change leaves a route with a workload that has no replicas.',
  explanation: `Everything syncs, but no pod answers the route, so the site is down. The finding is a warning
because applications are sometimes stopped on purpose.

The rule runs only with \`--base\`. It does not report:

- a workload that was already stopped at the base;
- a workload that is scaled by an autoscaler, KEDA, Flagger, a Rollout or Sablier;
- a workload whose Service also selects another workload that has replicas.`,
  remedy: 'Give the workload a replica, or remove the route while it is stopped.',
  acrossOverlays: true,
  check(snapshot) {
    const { before } = snapshot;
    if (before === undefined) return [];
    return routedServices(snapshot).flatMap((routed): DraftFinding | [] => {
      const { service, routes, endpoints } = routed;
      const workload = endpoints.length === 0 ? idleWorkload(snapshot, service) : undefined;
      const earlier = workload && atBase(snapshot, routed);
      if (!workload || !routes[0] || (earlier && idleWorkload(before, earlier.service))) return [];
      const id = resourceId(workload.resource);
      return {
        subject: workload,
        path: ['spec', 'replicas'],
        message: `${id} has no replicas and nothing scales it, so no pod answers ${urlOf(routes[0])}`,
        cause: `${workload.unit} ${id}`,
        takesDown: routes,
      };
    });
  },
};
