import { judgeReferences, usesByRoutes } from '../references.js';
import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

export const routeNotAdmitted: Rule = {
  id: 'route-not-admitted',
  severity: 'error',
  summary: 'The Gateway that a route names is not there, or does not admit it.',
  explanation: `The API server accepts any \`parentRefs\`, but a route is served only if a listener of the Gateway
admits it. Otherwise its URLs answer 404. The listener must:

- have the name and port that the route asks for;
- use the protocol HTTP or HTTPS;
- allow HTTPRoutes, and allow the route's namespace;
- share a hostname with the route.

A route may also attach to a ListenerSet, if the \`allowedListeners\` of that set's Gateway admit the
set. Traefik up to 3.7 does not read ListenerSets.

[References](../references.md) explains when a missing Gateway is an error, a warning or not
checked. If a listener selects namespaces by their labels and the repository does not define the
route's Namespace, the rule assumes that the labels match.`,
  remedy: "Attach the route to a listener that admits it, or have the Gateway's operator allow it.",
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...judgeReferences(snapshot, (one) => usesByRoutes(one, 'Gateway', 'ListenerSet'), notChecked),
    ...draftsForFaults(snapshot, ['not-admitted']),
  ],
};
