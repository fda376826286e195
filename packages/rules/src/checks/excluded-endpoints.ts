import { resourceId } from '@ws-shared/manifests';
import { objectsOfKind } from '@ws-shared/routing/snapshot';
import { isExcluded } from '../argo-cd/installation.js';
import type { DraftFinding, Rule } from '../rule.js';
import { routedServices } from '../services.js';

export const excludedEndpoints: Rule = {
  id: 'excluded-endpoints',
  severity: 'error',
  summary: "Argo CD is set never to apply the hand-written endpoints of a route's Service.",
  explanation: `Argo CD does not apply the kinds that \`resource.exclusions\` in argocd-cm lists. From version 3, its
installation manifests list Endpoints and EndpointSlice there. The Application shows as synced, but
the Service has no endpoints, and Traefik answers 503 or 404.

The rule applies only if a unit of the environment holds argocd-cm. Endpoints that were applied
before the exclusion stay in the cluster, although later edits to them never arrive. The finding is
therefore an error if the change since \`--base\` adds the endpoints, and otherwise a warning.`,
  remedy: 'Take Endpoints and EndpointSlice out of resource.exclusions in argocd-cm.',
  acrossOverlays: true,
  check(snapshot) {
    const written = routedServices(snapshot).filter(
      ({ lookup, endpoints }) => !lookup && endpoints.length > 0,
    );
    if (written.length === 0) return [];
    const { deployers = [], before } = snapshot;
    const underArgo = new Set(
      deployers.flatMap(({ tool, unit }) => (tool === 'argocd' ? unit : [])),
    );
    return written.flatMap(({ service, endpoints, routes }): DraftFinding | [] => {
      const [subject] = endpoints;
      const isPassedOver = endpoints.every(
        ({ resource, unit }) => underArgo.has(unit) && isExcluded(snapshot, resource),
      );
      if (subject === undefined || !isPassedOver) return [];
      const id = resourceId(subject.resource);
      const isNew =
        before &&
        !objectsOfKind(before, subject.resource.kind).some(
          (one) => resourceId(one.resource) === id,
        );
      return {
        subject,
        path: ['kind'],
        message: `Argo CD does not apply ${id}, the endpoints of ${resourceId(service.resource)}, because resource.exclusions in argocd-cm lists its kind`,
        cause: 'resource.exclusions',
        takesDown: routes,
        ...(!isNew && { isUnproven: true }),
      };
    });
  },
};
