import { isCertified } from '@ws-shared/core/transform';
import { listAt, textAt, type Resource } from '@ws-shared/manifests';
import { objectsOfKind, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import { isTransformed } from '../components.js';
import { routesOf } from '@ws-shared/routing';
import { asksForCertificates, certifiedHosts, servedHosts } from '../hosts.js';
import { annotationOf, nameOf, namespaceOf } from '../reading.js';
import { onEveryCopy } from '../routes.js';
import type { Diagnostic, NotChecked, Rule } from '../rule.js';

const CERT_RESOLVER = 'traefik.ingress.kubernetes.io/router.tls.certresolver';
const COMPONENT_FIX =
  "The component certifies only the first rule's host. Give each host an Ingress of its own without spec.tls, or use `ws-shared transform`.";

function uncovered(host: string, names: readonly string[], where: string): string {
  const nearMiss = names.find((name) => name.startsWith('*.') && host.endsWith(name.slice(1)));
  const note = nearMiss ? ` (the "*" of ${nearMiss} covers one label only)` : '';
  return `${host} is not covered by ${where}${note}`;
}

function checkIngress(subject: Deployed, notChecked: NotChecked): Diagnostic[] {
  const { resource } = subject;
  const entries = listAt(resource, 'spec', 'tls');
  if (entries.length === 0 || annotationOf(resource, CERT_RESOLVER)) return [];
  const names = certifiedHosts(resource).map(({ host }) => host);
  const missing = servedHosts(resource).filter(({ host }) => !isCertified(host, names));
  if (entries.some((entry) => listAt(entry, 'hosts').length === 0)) {
    const reason = 'an entry of spec.tls lists no hosts, so what its certificate covers is unknown';
    if (missing[0]) notChecked({ subject, path: missing[0].path, reason });
    return [];
  }
  return missing.map(({ host, path }) => ({
    subject,
    path,
    message: uncovered(host, names, 'the hosts of spec.tls'),
    fix: isTransformed(subject) ? COMPONENT_FIX : undefined,
  }));
}

function inNamespaceOf(resource: Resource, name: unknown): string {
  return `${namespaceOf(resource) ?? 'default'}/${name}`;
}

/** The names on each Gateway's certificates; undefined for one that is made elsewhere. */
function namesByGateway(snapshot: Snapshot): Map<string, (string | undefined)[]> {
  const bySecret = new Map(
    objectsOfKind(snapshot, 'Certificate').map(({ resource }) => [
      inNamespaceOf(resource, textAt(resource, 'spec', 'secretName')),
      listAt(resource, 'spec', 'dnsNames').map((name) => textAt(name)),
    ]),
  );
  return new Map(
    objectsOfKind(snapshot, 'Gateway').map(({ resource }) => [
      inNamespaceOf(resource, nameOf(resource)),
      listAt(resource, 'spec', 'listeners').flatMap((listener) =>
        listAt(listener, 'tls', 'certificateRefs').flatMap((reference) => {
          const [name, namespace] = [textAt(reference, 'name'), textAt(reference, 'namespace')];
          const names = bySecret.get(
            namespace ? `${namespace}/${name}` : inNamespaceOf(resource, name),
          );
          return (
            names ?? (asksForCertificates(resource) ? textAt(listener, 'hostname') : undefined)
          );
        }),
      ),
    ]),
  );
}

function checkHttpRoutes(snapshot: Snapshot, notChecked: NotChecked): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const gateways = namesByGateway(snapshot);
  const seen = new Set<string>();
  let current: Deployed | undefined;
  for (const route of routesOf(snapshot)) {
    const { deployed: subject, gateway, host, tls, dropped } = route;
    if (!gateway || !tls || tls.isPassthrough || dropped?.code === 'not-admitted' || host === '')
      continue;
    if (subject !== current) seen.clear();
    current = subject;
    const id = `${gateway.namespace}/${gateway.name}`;
    if (seen.has(id + host)) continue;
    seen.add(id + host);
    const listed = gateways.get(id) ?? [];
    if (isCertified(host, listed)) continue;
    const names = listed.filter((name) => name !== undefined);
    if (names.length === 0 || names.length < listed.length) {
      const reason = `a certificate of Gateway ${id} is not made here`;
      notChecked({ subject, path: route.hostField, reason });
      continue;
    }
    diagnostics.push({
      subject,
      path: route.hostField,
      message: uncovered(host, names, `the certificates of Gateway ${id}`),
      fix: "Add the host to the Gateway's certificate, or use a host that it covers.",
    });
  }
  return diagnostics;
}

export const tlsHostUncovered: Rule = {
  id: 'tls-host-uncovered',
  severity: 'error',
  summary: 'A host is served over TLS, but its certificate does not name it.',
  explanation: `Traefik then presents its default certificate, and browsers refuse the site. In a certificate, \`*\`
stands for exactly one label: \`*.example.com\` does not cover \`api.shop.example.com\`.

An Ingress with \`spec.tls\` must list each of its hosts there. One without \`spec.tls\`, or with a
Traefik certificate resolver, is left alone. A \`spec.tls\` entry with no hosts is counted as not checked.

An HTTPRoute on an HTTPS listener is compared with the cert-manager certificates of its Gateway. It is
counted as not checked if one of those is made outside the environment's overlays.`,
  remedy: 'Add the host to spec.tls[].hosts, or serve it from an Ingress without TLS.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...objectsOfKind(snapshot, 'Ingress').flatMap((subject) => checkIngress(subject, notChecked)),
    ...onEveryCopy(snapshot, checkHttpRoutes(snapshot, notChecked)),
  ],
};
