import type { Snapshot } from '@ws-shared/routing/snapshot';
import { issuerUses, type IssuerUse } from '../issuers.js';
import { judgeReferences, type Use } from '../references.js';
import type { Rule } from '../rule.js';

function usesIn(snapshot: Snapshot): Use[] {
  return issuerUses(snapshot).map((use) => ({ ...use, path: use.issuer.field, routes: [] }));
}

function fixFor({ subject, lookup }: IssuerUse): string | undefined {
  const namesake = lookup.state === 'absent' ? lookup.namesake : undefined;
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
  explanation: `The Certificate waits for its issuer for ever, and Traefik presents its default certificate. The
usual cause is that a ClusterIssuer is named in the annotation \`cert-manager.io/issuer\`, or in an
\`issuerRef\` without \`kind\`. Both of those mean an Issuer in the object's own namespace.

The finding is an error if the change removed the issuer, or if an issuer with that name exists but
is of the other kind or in another namespace. It is a warning if the only evidence is that no unit
defines the issuer. An external issuer is not checked.`,
  remedy:
    'Name an issuer that the cluster has, or list this one under "provided" in ws-shared.yaml.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => {
    const fixes = new Map(issuerUses(snapshot).map((use) => [use.subject, fixFor(use)]));
    return judgeReferences(snapshot, usesIn, notChecked).map((draft) => ({
      ...draft,
      fix: fixes.get(draft.subject) ?? draft.fix,
    }));
  },
};
