import { resourceId } from '@ws-shared/manifests';
import type { DraftFinding, Rule } from '../rule.js';
import { routedServices } from '../services.js';

export const selectorBesideEndpoints: Rule = {
  id: 'selector-beside-endpoints',
  severity: 'error',
  summary: "A route's Service has both a selector and hand-written endpoints.",
  explanation: `If a Service has a selector, Kubernetes manages its endpoints and overwrites a hand-written
Endpoints object, so the addresses in that object get no requests. The usual case is a Service for a
host outside the cluster, to which kustomize adds a selector through \`commonLabels\`, or through
\`labels\` with \`includeSelectors\`.

Kubernetes does keep a hand-written EndpointSlice, but its addresses then share the requests with
any pods that match the selector. That finding is a warning.`,
  remedy:
    'Remove the selector. If kustomize adds it, use "labels" without includeSelectors in place of commonLabels.',
  acrossOverlays: true,
  check: (snapshot) =>
    routedServices(snapshot).flatMap(
      ({ service, lookup, endpoints, routes }): DraftFinding | [] => {
        const [written] = endpoints;
        if (!lookup || !written) return [];
        const at = { subject: service, path: ['spec', 'selector'] };
        const id = resourceId(service.resource);
        const slice = endpoints.find(({ resource }) => resource.kind === 'EndpointSlice');
        if (slice) {
          const message = `${id} has a selector, so any pod that matches shares the requests of ${resourceId(slice.resource)}`;
          return { ...at, message, isUnproven: true };
        }
        const message = `${id} has a selector, so Kubernetes overwrites ${resourceId(written.resource)}`;
        return { ...at, message, takesDown: lookup.state === 'found' ? [] : routes };
      },
    ),
};
