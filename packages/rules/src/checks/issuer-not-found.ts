import { describeAbsence, type Absent } from '@ws-shared/routing/snapshot';
import { issuerUses, type IssuerUse } from '../issuers.js';
import type { Rule } from '../rule.js';

function fixFor({ subject }: IssuerUse, { namesake }: Absent): string | undefined {
  if (namesake?.differs === 'namespace')
    return 'An Issuer serves only its own namespace. Make it a ClusterIssuer.';
  if (namesake?.differs !== 'kind') return undefined;
  if (subject.resource.kind === 'Certificate') return `Set issuerRef.kind to ${namesake.kind}.`;
  return `Use the annotation cert-manager.io/${namesake.kind === 'Issuer' ? 'issuer' : 'cluster-issuer'}.`;
}

export const issuerNotFound: Rule = {
  id: 'issuer-not-found',
  severity: 'error',
  summary: 'A certificate names an issuer that is absent, or is of the other kind.',
  explanation: `The Certificate then waits for ever, and Traefik presents its default certificate. The usual cause is
a ClusterIssuer that is named by \`cert-manager.io/issuer\`, or by an \`issuerRef\` without \`kind\`.

It is an error if the change took the issuer away, or if its namesake is of the other kind or in another
namespace. It is a warning if it is merely absent. An external issuer is not checked.`,
  remedy:
    'Name an issuer that the cluster has, or list this one under "provided" in ws-shared.yaml.',
  acrossOverlays: true,
  check: (snapshot, notChecked) =>
    issuerUses(snapshot).flatMap((use) => {
      const { subject, issuer, reference, lookup } = use;
      const at = { subject, path: issuer.field };
      if (lookup.state === 'unseen')
        notChecked({ ...at, reason: `${issuer.kind} ${issuer.name}: ${lookup.reason}` });
      if (lookup.state !== 'absent') return [];
      return {
        ...at,
        message: describeAbsence(reference, lookup),
        fix: fixFor(use, lookup),
        // Where the reference itself is wrong, each one needs its own edit.
        ...(lookup.evidence !== 'namesake' && {
          cause: [issuer.kind, reference.namespace, issuer.name].join('/'),
        }),
        ...(lookup.evidence === 'others' && { isUnproven: true }),
      };
    }),
};
