import { groupBy } from '@ws-shared/collections';
import { ANNOTATIONS } from '@ws-shared/core/naming';
import {
  entrypointNamed,
  hiddenTraefik,
  isServed,
  isTraefikOpen,
  routesOf,
  takesPlainHttp,
  usualEntrypoint,
  type Route,
} from '@ws-shared/routing';
import { annotationPath } from '../reading.js';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

/** The plain HTTP entrypoint that the route lists, if it takes only TLS there. */
function listedInVain({ traefik, entrypoints, bindings }: Route): string | undefined {
  const name = traefik && usualEntrypoint(traefik, 'http');
  if (!traefik || name === undefined || !entrypoints.includes(name)) return undefined;
  const { tls, redirect } = entrypointNamed(traefik, name) ?? {};
  const isTlsOnly = bindings.some((one) => one.entrypoint === name && one.scheme === 'https');
  return isTlsOnly && !tls && !redirect ? name : undefined;
}

export const plainHttpNotServed: Rule = {
  id: 'plain-http-not-served',
  severity: 'warning',
  summary: 'A route with TLS also lists the plain HTTP entrypoint, where it answers nothing.',
  explanation: `A Traefik router answers either HTTP or HTTPS, never both. An Ingress with \`router.tls: "true"\`, or
an IngressRoute with \`spec.tls\`, accepts only TLS connections, even on the entrypoint \`web\`. A
visitor who opens the host with \`http://\` gets 404, and a redirect Middleware on that route never
runs.

The route is not reported if the plain entrypoint itself redirects, or if another route serves the
host over plain HTTP.`,
  remedy:
    "Have Traefik's plain entrypoint redirect to HTTPS, or add a route without TLS for it. If HTTP is not wanted, take that entrypoint off the list.",
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot, notChecked) {
    const routes = routesOf(snapshot);
    const unanswered = routes.filter((route) => {
      const entrypoint = isServed(route) ? listedInVain(route) : undefined;
      return entrypoint !== undefined && !takesPlainHttp(routes, route, entrypoint);
    });
    const isUnknown = hiddenTraefik(snapshot) !== null || isTraefikOpen(snapshot);
    const drafts = [...groupBy(unanswered, ({ deployed }) => deployed)].flatMap(
      ([subject, [route]]): DraftFinding | [] => {
        const entrypoint = listedInVain(route);
        const path =
          route.kind === 'Ingress'
            ? annotationPath(ANNOTATIONS.entrypoints)
            : ['spec', 'entryPoints'];
        if (isUnknown) {
          const reason = `whether entrypoint ${entrypoint} redirects is not known`;
          notChecked({ subject, path, reason });
          return [];
        }
        const message = `the route lists ${entrypoint} but takes only TLS, so http://${route.host || '*'}${route.path || '/'} gets 404`;
        return { subject, path, message };
      },
    );
    return onEveryCopy(snapshot, drafts);
  },
};
