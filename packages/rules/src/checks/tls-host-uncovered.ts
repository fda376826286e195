import { groupBy, memoized } from '@ws-shared/collections';
import { isCertified } from '@ws-shared/core/transform';
import { listAt, resourceId } from '@ws-shared/manifests';
import { routesOf, traefikAnnotations, type Route } from '@ws-shared/routing';
import {
  certificateOrders,
  describeSecret,
  isOpaque,
  servedCertificate,
  tlsSecretUses,
  type TlsSecretUse,
} from '@ws-shared/routing/certificates';
import { objectsOfKind, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import { isTransformed } from '../components.js';
import { certifiedHosts, servedHosts } from '../hosts.js';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

const COMPONENT_FIX =
  "The component certifies only the first rule's host. Give each host an Ingress of its own without spec.tls, or use `ws-shared transform`.";

type Verdict =
  Pick<DraftFinding, 'message' | 'fix' | 'isUnproven' | 'cause'> | { reason: string } | undefined;

const usesByHolder = memoized((snapshot: Snapshot) =>
  groupBy(tlsSecretUses(snapshot), ({ from }) => from && resourceId(from.resource)),
);

/** The Secrets that the route's object, or its Gateway, names. */
function ownSecrets(snapshot: Snapshot, { gateway, resource }: Route): TlsSecretUse[] {
  const holders = gateway
    ? [`Gateway/${gateway.namespace}/${gateway.name}`, `Gateway/${gateway.name}`]
    : [resourceId(resource)];
  return holders.map((id) => usesByHolder(snapshot).get(id)).find(Boolean) ?? [];
}

function needsSecret({ host, tls, bindings, dropped, parent }: Route): boolean {
  if (host === '' || dropped || parent || tls?.certResolver || tls?.isPassthrough) return false;
  return tls !== undefined || bindings.some(({ scheme }) => scheme === 'https');
}

/** An entrypoint's resolver serves the routes that have no TLS settings of their own. */
function hasEntrypointResolver({ traefik, bindings, scheme }: Route): boolean {
  return (
    scheme !== 'https' &&
    bindings.some(({ entrypoint }) => traefik?.entrypoints[entrypoint]?.certResolver)
  );
}

function uncovered(host: string, names: readonly string[], where: string): string {
  const nearMiss = names.find((name) => name.startsWith('*.') && host.endsWith(name.slice(1)));
  const note = nearMiss ? ` (the "*" of ${nearMiss} covers one label only)` : '';
  return `${host} is not covered by ${where}${note}`;
}

/** Where nothing at all is known of an Ingress's certificates, its own list of hosts is the best clue. */
function byListedHosts({ resource, host }: Pick<Route, 'resource' | 'host'>): Verdict {
  const entries = listAt(resource, 'spec', 'tls');
  const names = certifiedHosts(resource).map((written) => written.host);
  if (entries.length === 0 || isCertified(host, names)) return undefined;
  if (entries.some((entry) => listAt(entry, 'hosts').length === 0)) {
    const isFirst =
      servedHosts(resource).find((one) => !isCertified(one.host, names))?.host === host;
    const reason = 'an entry of spec.tls lists no hosts, so what its certificate covers is unknown';
    return isFirst ? { reason } : undefined;
  }
  return { message: uncovered(host, names, 'the hosts of spec.tls'), isUnproven: true };
}

function byCertificates(route: Route, own: TlsSecretUse[]): Verdict {
  const { host, gateway } = route;
  const names = own.flatMap(({ issued }) => issued?.names ?? []);
  const maker = own[0]?.issued?.by.resource;
  if (gateway) {
    return {
      message: uncovered(
        host,
        names,
        `the certificates of Gateway ${gateway.namespace}/${gateway.name}`,
      ),
      fix: "Add the host to the Gateway's certificate, or use a host that it covers.",
    };
  }
  if (maker?.kind === 'Certificate') {
    return {
      message: uncovered(host, names, resourceId(maker)),
      fix: 'Add the host to its dnsNames, or use a host that it covers.',
    };
  }
  const where =
    maker === route.resource
      ? 'the hosts of spec.tls'
      : `the certificate that ${maker && resourceId(maker)} asks for`;
  return {
    message: uncovered(host, names, where),
  };
}

function judge(snapshot: Snapshot, route: Route): Verdict {
  const { host } = route;
  const served = servedCertificate(snapshot, host);
  if (served.state === 'found' || hasEntrypointResolver(route)) return undefined;
  const own = ownSecrets(snapshot, route);
  // A missing Secret, or a request that cert-manager passes over, has a finding of its own.
  const makers = [route.resource, ...own.flatMap(({ issued }) => issued?.by.resource ?? [])];
  if (own.some(({ lookup }) => lookup.state === 'absent')) return undefined;
  if (makers.some((maker) => certificateOrders(maker).faults.length > 0)) return undefined;

  const opaque = own.find(isOpaque);
  const isBlank = ({ lookup }: TlsSecretUse): boolean =>
    lookup.state === 'unseen' && lookup.hasNoSupplier === true;
  if (route.kind === 'Ingress' && own.length > 0 && own.every(isBlank)) {
    if (served.state === 'absent') return byListedHosts(route);
    if (own.some(({ listed }) => isCertified(host, listed))) return undefined;
  }
  if (opaque) return { reason: `the names in ${describeSecret(opaque)} are not known` };
  if (served.state === 'unseen') return route.tls && served;

  const earlier = snapshot.before && servedCertificate(snapshot.before, host);
  // The file provider and resolvers add certificates that we do not see.
  const { providers, certResolvers = [] } = route.traefik ?? {};
  const isUnproven =
    providers?.file !== undefined || certResolvers.length > 0 || host.startsWith('*');
  const unproven = isUnproven && { isUnproven: true as const };
  if (own.length > 0)
    return { ...(byCertificates(route, own) as { message: string }), ...unproven };
  if (earlier?.state === 'found') {
    const secret = describeSecret(earlier.secrets[0]);
    const fix =
      "Keep the name in a certificate, and that one's Secret named by a route or by the default TLSStore.";
    return {
      message: `after this change ${secret} no longer serves ${host}, and no other certificate does`,
      fix,
      cause: secret,
      ...unproven,
    };
  }
  if (served.fallback?.issued && route.controller === 'traefik' && route.tls) {
    const where = `the default certificate, in ${describeSecret(served.fallback)}`;
    const fix = 'Add the host to that certificate, or give the route one of its own.';
    return { message: uncovered(host, served.fallback.issued.names, where), fix, isUnproven: true };
  }
  return route.kind === 'Ingress' ? byListedHosts(route) : undefined;
}

/** The component is meant to list every host in `spec.tls`, whatever certificate serves it today. */
function leftOutByComponent(subject: Deployed): DraftFinding[] {
  const { resource } = subject;
  if (!isTransformed(subject) || traefikAnnotations(resource).values.has('router.tls.certresolver'))
    return [];
  return servedHosts(resource).flatMap(({ host, path }) => {
    const verdict = byListedHosts({ resource, host });
    return verdict && 'message' in verdict
      ? { subject, path, message: verdict.message, fix: COMPONENT_FIX }
      : [];
  });
}

export const tlsHostUncovered: Rule = {
  id: 'tls-host-uncovered',
  severity: 'error',
  summary: 'A host is served over TLS, but no certificate names it.',
  explanation: `For such a host Traefik presents its default certificate, and browsers refuse the site. Traefik
picks from the Secrets of all routes, all Gateways and the default TLSStore, by the names inside
each certificate. It does not read \`spec.tls.hosts\`. In a certificate, \`*\` stands for exactly one
label, so \`*.example.com\` covers \`shop.example.com\` but not \`api.shop.example.com\`.

The rule knows the names in a certificate if cert-manager creates its Secret, from a Certificate or
an issuer annotation. A Secret that is sealed, external or written by hand is not checked. A route
with a certificate resolver is not reported.

| Case | Finding |
| --- | --- |
| The route's own certificate lacks the host | Error |
| The change removed the host from the certificate that served it | Error |
| The ingress-management component leaves the host out of \`spec.tls\` | Error |
| The route relies on the default certificate, which lacks the host | Warning |
| Nothing is known about an Ingress's Secret, and \`spec.tls\` does not list the host | Warning |

The first two cases are only warnings for a wildcard host, or if Traefik has a file provider or a
resolver, which may add certificates.`,
  remedy: 'Add the host to spec.tls[].hosts, or serve it from an Ingress without TLS.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => {
    const byObject = groupBy(routesOf(snapshot).filter(needsSecret), ({ deployed }) => deployed);
    const drafts = [...byObject].flatMap(([subject, routes]) =>
      [
        ...groupBy(
          routes,
          ({ host, gateway }) => `${host} ${gateway?.namespace}/${gateway?.name}`,
        ).values(),
      ].flatMap((takesDown) => {
        const at = { subject, path: takesDown[0].hostField };
        const verdict = judge(snapshot, takesDown[0]);
        if (verdict && 'reason' in verdict) notChecked({ ...at, reason: verdict.reason });
        return verdict && 'message' in verdict ? { ...at, ...verdict, takesDown } : [];
      }),
    );
    const leftOut = objectsOfKind(snapshot, 'Ingress').flatMap(leftOutByComponent);
    const reported = new Set(leftOut.map(({ subject }) => subject));
    return [
      ...leftOut,
      ...onEveryCopy(snapshot, drafts).filter(({ subject }) => !reported.has(subject)),
    ];
  },
};
