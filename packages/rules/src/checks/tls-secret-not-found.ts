import { groupBy } from '@ws-shared/collections';
import { routesOf } from '@ws-shared/routing';
import { describeSecret, servedCertificate, tlsSecretUses } from '@ws-shared/routing/certificates';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { judgeReferences, type Use } from '../references.js';
import type { DraftFinding, Rule } from '../rule.js';

function usesIn(snapshot: Snapshot): Use[] {
  const byHolder = groupBy(routesOf(snapshot), ({ tls }) => tls?.place?.subject);
  const isSelfSigned = snapshot.environment?.values.tls?.selfSigned;
  return tlsSecretUses(snapshot).flatMap(({ kind, name, namespace, from, field, lookup }) => {
    const isRemoved = lookup.state === 'absent' && lookup.evidence === 'removed';
    // `ws-shared certs` makes the Secrets of self-signed certificates, outside the repository.
    if (!from || !field || (isSelfSigned && !isRemoved)) return [];
    const routes = byHolder.get(from)?.filter(({ tls }) => tls?.secretName === name) ?? [];
    return {
      subject: from,
      path: field,
      reference: { kind, name, namespace, from },
      lookup,
      routes,
    };
  });
}

/**
 * A missing Secret is less sure to do harm where another certificate may serve its hosts. Only a
 * listener needs its very own.
 */
function weighed(snapshot: Snapshot, draft: DraftFinding): DraftFinding {
  const { subject, message, takesDown = [] } = draft;
  const served = takesDown.map(({ host }) => servedCertificate(snapshot, host));
  const [first] = served;
  if (
    subject.resource.kind === 'Gateway' ||
    !first ||
    served.some(({ state }) => state === 'absent')
  )
    return draft;
  const spared = { ...draft, takesDown: [], isUnproven: true as const };
  if (first.state !== 'found') return spared;
  return {
    ...spared,
    message: `${message}; Traefik serves ${describeSecret(first.secrets[0])} in its place`,
    fix: 'Remove the secretName, or have the Secret made in this namespace.',
  };
}

export const tlsSecretNotFound: Rule = {
  id: 'tls-secret-not-found',
  severity: 'error',
  summary: 'Nothing makes a TLS Secret, or it is made in another namespace.',
  explanation: `If the Secret of an Ingress, an IngressRoute or a TLSStore is missing, Traefik presents its default
certificate. If the Secret of a Gateway's listener is missing, that listener serves nothing.

A Secret counts as present if it has a manifest, if reflector or replicator copies it, or if it is
created by a Certificate, an issuer annotation, an ExternalSecret, a SealedSecret or a similar
object.

The finding is an error if the change removed the Secret, or if a Secret with that name exists in
another namespace. It is a warning if the only evidence is that no unit defines the Secret, or if
another certificate covers its hosts. A Secret that a chart, an operator or an encrypted file may
supply is not checked.`,
  remedy:
    'Add a Certificate with that secretName, or list the Secret under "provided" in ws-shared.yaml.',
  acrossOverlays: true,
  check: (snapshot, notChecked) =>
    judgeReferences(snapshot, usesIn, notChecked).map((one) => weighed(snapshot, one)),
};
