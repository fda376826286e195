import { resourceId, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { isKind } from '@ws-shared/routing';
import { ClaimIndex, describeOther } from '../conflicts.js';
import { asksForCertificates, secretsOf } from '../hosts.js';
import { namespaceOf } from '../reading.js';
import type { Rule } from '../rule.js';

/** The Secrets that cert-manager would fill for this Ingress. */
export function ownedSecrets(resource: Resource): { name: string; path: FieldPath; key: string }[] {
  if (!isKind(resource, 'Ingress') || !asksForCertificates(resource)) return [];
  const namespace = namespaceOf(resource) ?? '';
  return secretsOf(resource).map((secret) => ({ ...secret, key: `${namespace}/${secret.name}` }));
}

export const tlsSecretConflict: Rule = {
  id: 'tls-secret-conflict',
  severity: 'error',
  summary: 'Two Ingresses ask cert-manager to fill the same Secret.',
  explanation: `cert-manager makes one Certificate for a Secret, and it belongs to the Ingress that came first. The
other's hosts never reach the certificate, and deleting the first stops the renewals for both.

An Ingress asks for a certificate with \`cert-manager.io/cluster-issuer\`, \`cert-manager.io/issuer\` or
\`kubernetes.io/tls-acme\`. Any number of Ingresses without these may share the Secret. Ingresses with
no namespace are compared only within their overlay.`,
  remedy:
    'Give each its own secretName, or list all the hosts in one and remove the issuer annotation from the other.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: ({ resources }) => {
    const claims = resources.flatMap((subject) =>
      ownedSecrets(subject.resource).map((secret) => ({
        ...secret,
        subject,
        key: namespaceOf(subject.resource) ? secret.key : `${secret.key} ${subject.unit}`,
        owner: resourceId(subject.resource),
        entrypoints: [],
      })),
    );
    const index = new ClaimIndex(claims);
    return claims.flatMap((claim) => {
      const { subject, path, name } = claim;
      const other = index.conflictWith(claim);
      if (other === undefined) return [];
      const message = `Secret "${name}" is also requested from cert-manager by ${describeOther(other.subject, subject)}`;
      return { subject, path, message };
    });
  },
};
