import { ANNOTATIONS } from '@ws-shared/core/naming';
import { resourceId } from '@ws-shared/manifests';
import {
  describeMatch,
  describeShadow,
  shadowsOf,
  type Route,
  type Shadow,
} from '@ws-shared/routing';
import { onEveryCopy, routesIn } from '../routes.js';
import type { Rule } from '../rule.js';

function isDuplicate({ hidden, by, isTie }: Shadow): boolean {
  const [a, b] = [hidden.route, by.route];
  const isExact = ({ pathType }: Route): boolean => pathType === 'Exact';
  const isSame = a.host === b.host && a.path === b.path && isExact(a) === isExact(b);
  return isSame && a.kind === b.kind && (isTie || a.kind === 'HTTPRoute');
}

function messageOf(shadow: Shadow): string {
  const { route } = shadow.hidden;
  return `${describeMatch(route)} on ${route.host || 'any host'} ${describeShadow(shadow)}`;
}

function fixOf({ hidden, by }: Shadow): string {
  if (hidden.route.kind !== by.route.kind) {
    return 'Serve this host through either an Ingress or an HTTPRoute, not both.';
  }
  if (hidden.route.kind === 'HTTPRoute') {
    return `Give it a longer path than ${by.route.path}, or narrow the other route's hosts.`;
  }
  const setPriority = `set ${ANNOTATIONS.priority}: "${by.priority + 1}" (traefik.router.priority in chart values)`;
  const sharesIngress = hidden.route.resource === by.route.resource;
  return sharesIngress
    ? `Move this path to an Ingress of its own and ${setPriority} there.`
    : `On this Ingress, ${setPriority}.`;
}

export const shadowedRoute: Rule = {
  id: 'shadowed-route',
  severity: 'error',
  summary: 'A path can never win, because Traefik tries another one first.',
  explanation: `Traefik does not rank Ingress paths as the specification does. It tries the route with the longest
rule first, unless \`router.priority\` says otherwise. \`PathPrefix("/")\` is longer than \`Path("/foo")\`, so
Exact \`/foo\` beside Prefix \`/\` never gets a request, and nothing is logged. A wildcard host can hide a
named one in the same way. At equal priority the winner changes between reloads, which is reported too.

A route is left alone if it wins on one of its entrypoints, if the other route has the same backend and
middlewares, or if the two have different classes. Regular expressions are not compared with other paths,
and the same path twice is left to \`duplicate-route\`.`,
  remedy:
    'Give the hidden path an Ingress of its own with a higher `router.priority`. `ws-shared route <url>` shows the order.',
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot) {
    const shadows = shadowsOf(routesIn(snapshot), snapshot.environment);
    const diagnostics = shadows
      .filter((shadow) => !isDuplicate(shadow))
      .map((shadow) => ({
        subject: shadow.hidden.route.subject,
        path: shadow.hidden.route.field,
        message: messageOf(shadow),
        fix: fixOf(shadow),
      }));
    // An HTTPRoute on two listeners is hidden on each.
    const byText = diagnostics.map(
      (one) => [`${resourceId(one.subject.resource)} ${one.path} ${one.message}`, one] as const,
    );
    return onEveryCopy(snapshot, [...new Map(byText).values()]);
  },
};
