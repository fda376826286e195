import { groupBy } from '@ws-shared/collections';
import { routesOf } from '@ws-shared/routing';
import { diagnoseFaults } from '../routes.js';
import type { Rule } from '../rule.js';

export const routeNotAdmitted: Rule = {
  id: 'route-not-admitted',
  severity: 'error',
  summary: 'A Gateway does not admit an HTTPRoute that names it.',
  explanation: `The API server accepts any \`parentRefs\`, but a route is served only where a listener admits it. The listener
must have the name and port asked for, speak HTTP or HTTPS, allow HTTPRoutes and the route's namespace, and
share a hostname with it. Otherwise the route's URLs answer 404.

A Gateway that is not in the environment's overlays counts as not checked. A selector on the labels of a
Namespace that is defined elsewhere is taken to match.`,
  remedy: "Attach the route to a listener that admits it, or have the Gateway's operator allow it.",
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const routes = routesOf(snapshot);
    const unseen = routes.filter(({ gateway, dropped }) => gateway && !gateway.port && !dropped);
    for (const [subject, [{ gateway }]] of groupBy(unseen, (route) => route.deployed)) {
      const reason = `Gateway ${gateway?.namespace}/${gateway?.name} is not defined here`;
      notChecked({ subject, path: ['spec', 'parentRefs'], reason });
    }
    return diagnoseFaults(snapshot, ['not-admitted', 'missing-gateway']);
  },
};
