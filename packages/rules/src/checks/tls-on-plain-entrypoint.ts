import { groupBy } from '@ws-shared/collections';
import { ANNOTATIONS } from '@ws-shared/core/naming';
import { isAssumed, routesOf, type Route } from '@ws-shared/routing';
import { annotationPath } from '../reading.js';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

function isPlainOnly({ bindings }: Route): boolean {
  return bindings.length > 0 && bindings.every(({ scheme }) => scheme === 'http');
}

function restsOnDefault({ traefik, bindings }: Route): boolean {
  return bindings.some(({ entrypoint }) => {
    const origin = traefik?.entrypoints[entrypoint]?.origin;
    return origin ? origin.from === 'assumed' : !traefik || isAssumed(traefik, 'entrypoints');
  });
}

export const tlsOnPlainEntrypoint: Rule = {
  id: 'tls-on-plain-entrypoint',
  severity: 'error',
  summary: 'An Ingress has spec.tls, but is only on entrypoints that do not terminate TLS.',
  explanation: `For Traefik, \`spec.tls\` only supplies a certificate, and does not switch on HTTPS. A route is served
over HTTPS if its entrypoint has TLS, or if it has the annotation \`router.tls: "true"\`. With
neither, the host answers plain HTTP, and \`https://\` gets 404.

The Ingress is not reported if another route serves the host over HTTPS, as in the usual pair of a
redirect and a TLS route. The finding is a warning if Traefik's entrypoints are not known and have
to be assumed.`,
  remedy:
    'Add websecure to the annotation traefik.ingress.kubernetes.io/router.entrypoints, or remove spec.tls.',
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot) {
    const routes = routesOf(snapshot).filter(({ dropped }) => !dropped);
    const plain = routes.filter(
      (route) => route.kind === 'Ingress' && route.tls && isPlainOnly(route),
    );
    if (plain.length === 0) return [];
    const secure = new Set(routes.filter((route) => !isPlainOnly(route)).map(({ host }) => host));
    const alone = plain.filter(({ host }) => !secure.has(host));
    const drafts = [...groupBy(alone, ({ deployed }) => deployed)].map(
      ([subject, [route]]): DraftFinding => {
        const entrypoints = route.bindings.map(({ entrypoint }) => entrypoint).join(', ');
        const annotation = annotationPath(ANNOTATIONS.entrypoints);
        return {
          subject,
          path: route.entrypoints.length > 0 ? annotation : ['spec', 'tls'],
          message: `${route.host || 'the Ingress'} has a certificate, but is served only on ${entrypoints}, without TLS`,
          ...(restsOnDefault(route) && { isUnproven: true }),
        };
      },
    );
    return onEveryCopy(snapshot, drafts);
  },
};
