import { groupBy, memoized } from '@ws-shared/collections';
import { routesOf } from '@ws-shared/routing';
import {
  describeSecret,
  servedCertificate,
  tlsSecretUses,
  type TlsSecretUse,
} from '@ws-shared/routing/certificates';
import { describeAbsence, type Absent, type Snapshot } from '@ws-shared/routing/snapshot';
import type { Diagnostic, Rule } from '../rule.js';

const routesBySecretHolder = memoized((snapshot: Snapshot) =>
  groupBy(routesOf(snapshot), ({ tls }) => tls?.place?.deployed),
);

/** The Secret that serves its hosts all the same. A listener is dropped without its own. */
function standIn(snapshot: Snapshot, { from, listed }: TlsSecretUse): TlsSecretUse | undefined {
  if (from?.resource.kind === 'Gateway') return undefined;
  const others = listed.map((host) => {
    const served = servedCertificate(snapshot, host);
    return served.state === 'found' ? served.secrets[0] : undefined;
  });
  return others.every(Boolean) ? others[0] : undefined;
}

function judge(
  snapshot: Snapshot,
  use: TlsSecretUse,
  absent: Absent,
): Omit<Diagnostic, 'subject' | 'path'> {
  const message = describeAbsence(use, absent);
  const other = standIn(snapshot, use);
  if (other) {
    return {
      message: `${message}; Traefik serves ${describeSecret(other)} in its place`,
      fix: 'Remove the secretName, or have the Secret made in this namespace.',
      isUnproven: true,
    };
  }
  // Some certificate that we cannot read may serve its hosts.
  const isSpared =
    use.from?.resource.kind !== 'Gateway' &&
    use.listed.length > 0 &&
    use.listed.every((host) => servedCertificate(snapshot, host).state !== 'absent');
  const isElsewhere = absent.namesake?.differs === 'namespace';
  const routes = (use.from && routesBySecretHolder(snapshot).get(use.from)) ?? [];
  return {
    message,
    takesDown: isSpared ? [] : routes.filter(({ tls }) => tls?.secretName === use.name),
    fix: isElsewhere
      ? `A Secret serves only its own namespace. Add a Certificate in ${use.namespace}, or have the Secret copied there.`
      : undefined,
    ...((absent.evidence === 'others' || isSpared) && { isUnproven: true }),
  };
}

export const tlsSecretNotFound: Rule = {
  id: 'tls-secret-not-found',
  severity: 'error',
  summary: 'Nothing makes a TLS Secret, or it is made in another namespace.',
  explanation: `For an Ingress, an IngressRoute or a TLSStore, Traefik then presents its default certificate. A Gateway's
listener serves nothing.

A Secret is made by a manifest, a Certificate, an issuer annotation, an ExternalSecret, a SealedSecret
or the like, or is copied by reflector or replicator. It is an error if the change took it away, or if
its namesake is in another namespace. It is a warning if it is merely absent, or if another certificate
serves its hosts. One that a chart, an operator or an encrypted file may supply is not checked.`,
  remedy:
    'Add a Certificate with that secretName, or list the Secret under "provided" in ws-shared.yaml.',
  acrossOverlays: true,
  check: (snapshot, notChecked) =>
    tlsSecretUses(snapshot).flatMap((use) => {
      const { from: subject, field: path, lookup } = use;
      if (!subject || !path || lookup.state === 'found') return [];
      if (lookup.state === 'unseen') {
        notChecked({ subject, path, reason: `${describeSecret(use)}: ${lookup.reason}` });
        return [];
      }
      // `ws-shared certs` makes these, outside the repository.
      if (snapshot.environment?.values.tls?.selfSigned && lookup.evidence !== 'removed') return [];
      const cause =
        lookup.evidence === 'removed' || use.namespace ? describeSecret(use) : undefined;
      return { subject, path, cause, ...judge(snapshot, use, lookup) };
    }),
};
