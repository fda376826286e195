import { groupBy, memoized } from '@ws-shared/collections';
import { routesOf } from '@ws-shared/routing';
import {
  certificateOrders,
  certManagerWithoutGateways,
  servedCertificate,
} from '@ws-shared/routing/certificates';
import { listAt, resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { lookUp, objectsOfKind, type Snapshot } from '@ws-shared/routing/snapshot';
import { unsolvedNames } from '../acme-solvers.js';
import type { DraftFinding, Rule } from '../rule.js';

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

function refusedRequests(snapshot: Snapshot): DraftFinding[] {
  return snapshot.resources.flatMap((subject) =>
    certificateOrders(subject.resource).faults.map(({ field: path, message, fix, hosts }) => {
      if (subject.resource.kind === 'Certificate')
        return {
          subject,
          path,
          message: `cert-manager refuses the Certificate, because ${message}`,
          fix,
        };
      const isLeftWithout = (hosts ?? hostsOf(snapshot, subject.resource)).some(
        (host) => servedCertificate(snapshot, host).state === 'absent',
      );
      return {
        subject,
        path,
        message: `cert-manager issues no certificate, because ${message}`,
        fix,
        ...(!isLeftWithout && { isUnproven: true as const }),
      };
    }),
  );
}

function unreadGateways(snapshot: Snapshot): DraftFinding[] {
  const controller = certManagerWithoutGateways(snapshot);
  if (controller === undefined) return [];
  // The Secret that a Gateway asks for counts as made, so other makers are sought without Gateways.
  const resources = snapshot.resources.filter(({ resource }) => resource.kind !== 'Gateway');
  const rest = { ...snapshot, resources, before: undefined };
  return objectsOfKind(snapshot, 'Gateway').flatMap((subject) => {
    const { issuer, orders } = certificateOrders(subject.resource);
    if (!issuer || orders.length === 0) return [];
    const namespace = subject.resource.metadata?.namespace;
    const isLeftWithout = orders.some(({ secret }) => {
      const lookup = lookUp(rest, { kind: 'Secret', name: secret.text, namespace, from: subject });
      return lookup.state === 'absent' || (lookup.state === 'unseen' && lookup.hasNoSupplier);
    });
    return {
      subject,
      path: issuer.field,
      message: `cert-manager issues no certificate, because ${resourceId(controller.resource)} is not set to read Gateways`,
      fix: "Set config.enableGatewayAPI to true in cert-manager's values, or write a Certificate.",
      ...(!(isLeftWithout && snapshot.isDeployed) && { isUnproven: true as const }),
    };
  });
}

export const certificateNotIssued: Rule = {
  id: 'certificate-not-issued',
  severity: 'error',
  summary: 'An object asks cert-manager for a certificate that it will not issue.',
  explanation: `When cert-manager cannot act on a request, it only records an event, and Traefik presents its
default certificate. cert-manager issues no certificate for:

- an object that names both an Issuer and a ClusterIssuer;
- an object with an annotation that it cannot read, such as a duration in days or the key algorithm
  \`ecdsa\`;
- an Ingress without \`spec.tls\`, or with the same \`secretName\` in two entries;
- an entry of \`spec.tls\` without \`hosts\` or without \`secretName\`;
- a Gateway's listener that has no hostname, or whose Secret is in another namespace;
- any Gateway, unless cert-manager runs with \`--enable-gateway-api\` or \`enableGatewayAPI\`;
- any IngressRoute or HTTPRoute, because it never reads their annotations.

The finding is an error if this leaves a host without a certificate, and otherwise a warning.

Two more cases are errors. cert-manager refuses a Certificate whose \`renewBefore\` is not shorter
than its \`duration\`. An ACME order never completes if one of its names matches no solver's
\`dnsZones\` or \`dnsNames\`. If only a solver's \`matchLabels\` fail to match, the finding is a warning.`,
  remedy: 'Mend the request, or remove the annotation.',
  acrossOverlays: true,
  check: (snapshot) => [
    ...refusedRequests(snapshot),
    ...unsolvedNames(snapshot),
    ...unreadGateways(snapshot),
  ],
};
