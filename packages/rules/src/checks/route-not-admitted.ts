import { judgeReferences, usesByRoutes } from '../references.js';
import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

export const routeNotAdmitted: Rule = {
  id: 'route-not-admitted',
  severity: 'error',
  summary: 'The Gateway that a route names is not there, or does not admit it.',
  explanation: `The API server accepts any \`parentRefs\`, but a route is served only where a listener admits it. The listener
must have the name and port asked for, speak HTTP or HTTPS, allow HTTPRoutes and the route's namespace, and
share a hostname with it. Otherwise the route's URLs answer 404.

A route may attach to a ListenerSet, if that set's Gateway has \`allowedListeners\` for it. Traefik reads no ListenerSets
up to 3.7.

A Gateway that is not there is [judged by its evidence](../references.md). A selector on the labels of a
Namespace that is defined elsewhere is taken to match.`,
  remedy: "Attach the route to a listener that admits it, or have the Gateway's operator allow it.",
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...judgeReferences(snapshot, (one) => usesByRoutes(one, 'Gateway', 'ListenerSet'), notChecked),
    ...draftsForFaults(snapshot, ['not-admitted']),
  ],
};
