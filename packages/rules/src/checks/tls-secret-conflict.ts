import { resourceId, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { certificateOrders } from '@ws-shared/routing/certificates';
import { ClaimIndex, describeOther } from '../conflicts.js';
import { nameOf, namespaceOf } from '../reading.js';
import type { Rule } from '../rule.js';

/** The Secrets that cert-manager would fill for this object. */
export function ownedSecrets(
  resource: Resource,
): { name: string; path: FieldPath; key: string; hosts: string }[] {
  return certificateOrders(resource).orders.map(({ secret: { text, field }, names }) => ({
    hosts: [...new Set(names.map((name) => name.text))].sort().join(),
    name: text,
    path: field,
    key: `${namespaceOf(resource) ?? ''}/${text}`,
  }));
}

export const tlsSecretConflict: Rule = {
  id: 'tls-secret-conflict',
  severity: 'error',
  summary: 'Two objects ask cert-manager to fill the same Secret.',
  explanation: `cert-manager fills a Secret for only one Certificate, the one that came first. The hosts of the
second object never get into the certificate, and deleting the first object stops the renewals for
both.

A Certificate requests its Secret from cert-manager. So does an Ingress or a Gateway with the
annotation \`cert-manager.io/cluster-issuer\`, \`cert-manager.io/issuer\` or \`kubernetes.io/tls-acme\`.
Any number of objects without these annotations may use the same Secret. If a Certificate has the
same name as its Secret, cert-manager ignores the annotations for that Secret, so they cause no
conflict.

The finding is a warning if both objects request the same hosts, and two Gateways that do so are not
reported. An object without a namespace is compared only with the objects of its own unit.`,
  remedy:
    'Give each its own secretName, or list all the hosts in one and remove the issuer annotation from the other.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: ({ resources }) => {
    const all = resources.flatMap((subject) =>
      ownedSecrets(subject.resource).map((secret) => ({
        ...secret,
        subject,
        key: namespaceOf(subject.resource) ? secret.key : `${secret.key} ${subject.unit}`,
        // Gateways that differ only in who can reach them commonly ask for one certificate.
        owner: subject.resource.kind === 'Gateway' ? secret.hosts : resourceId(subject.resource),
        entrypoints: [],
        isCertificate: subject.resource.kind === 'Certificate',
      })),
    );
    // cert-manager names its own Certificate after the Secret, and leaves one of that name alone.
    const taken = new Set(
      all
        .filter((claim) => claim.isCertificate && nameOf(claim.subject.resource) === claim.name)
        .map(({ key }) => key),
    );
    const claims = all.filter(({ isCertificate, key }) => isCertificate || !taken.has(key));
    const index = new ClaimIndex(claims);
    return claims.flatMap((claim) => {
      const { subject, path, name } = claim;
      const other = index.conflictWith(claim);
      if (other === undefined) return [];
      const message = `Secret "${name}" is also requested from cert-manager by ${describeOther(other.subject, subject)}`;
      return { subject, path, message, ...(other.hosts === claim.hosts && { isUnproven: true }) };
    });
  },
};
