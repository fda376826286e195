import { groupBy, memoized } from '@ws-shared/collections';
import { routesOf } from '@ws-shared/routing';
import { certificateOrders, servedCertificate } from '@ws-shared/routing/certificates';
import { listAt, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Rule } from '../rule.js';

const routesByObject = memoized((snapshot: Snapshot) =>
  groupBy(routesOf(snapshot), ({ resource }) => resourceId(resource)),
);

function hostsOf(snapshot: Snapshot, resource: Resource): string[] {
  const listeners = listAt(resource, 'spec', 'listeners');
  const routes = routesByObject(snapshot).get(resourceId(resource)) ?? [];
  // The annotation of any other kind may be a leftover beside a resolver or a Gateway's certificate.
  if (resource.kind !== 'Ingress')
    return listeners.flatMap((item) => textAt(item, 'hostname') ?? []);
  return routes
    .filter(({ host, tls }) => host !== '' && !tls?.certResolver)
    .map(({ host }) => host);
}

export const certificateNotIssued: Rule = {
  id: 'certificate-not-issued',
  severity: 'error',
  summary: 'An object has an issuer annotation for which cert-manager issues nothing.',
  explanation: `cert-manager only records an event, and Traefik presents its default certificate. It passes over:

- an object that names both an Issuer and a ClusterIssuer, or has a duration that it cannot read;
- an Ingress without \`spec.tls\`, or with one \`secretName\` in two entries;
- an entry without \`hosts\` or without \`secretName\`;
- a listener without a hostname, or with its Secret in another namespace;
- any IngressRoute or HTTPRoute, whose annotations it never reads.

It is an error if a host is then left without a certificate, and otherwise a warning.`,
  remedy: 'Mend the request, or remove the annotation.',
  acrossOverlays: true,
  check: (snapshot) =>
    snapshot.resources.flatMap((subject) =>
      certificateOrders(subject.resource).faults.map(({ field, message, fix, hosts }) => {
        const isLeftWithout = (hosts ?? hostsOf(snapshot, subject.resource)).some(
          (host) => servedCertificate(snapshot, host).state === 'absent',
        );
        return {
          subject,
          path: field,
          message: `cert-manager issues no certificate, because ${message}`,
          fix,
          ...(!isLeftWithout && { isUnproven: true as const }),
        };
      }),
    ),
};
