// Which solvers of an ACME issuer cert-manager may choose for a name.
import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { isAddress } from '@ws-shared/routing';
import { certificateOrders } from '@ws-shared/routing/certificates';
import { holdsVariable, type Snapshot } from '@ws-shared/routing/snapshot';
import { issuerUses } from './issuers.js';
import type { DraftFinding } from './rule.js';

function takesName(solver: unknown, name: string): boolean {
  const allows = (key: string, fits: (item: string) => boolean): boolean => {
    const items = listAt(solver, 'selector', key).map((item) => String(item).toLowerCase());
    return items.length === 0 || items.some((item) => holdsVariable(item) || fits(item));
  };
  return (
    allows('dnsNames', (item) => item === name) &&
    allows('dnsZones', (zone) => `.${name}`.endsWith(`.${zone.replace(/\.$/, '')}`))
  );
}

/** cert-manager copies an Ingress's or a Gateway's labels to its Certificate. */
function takesLabels(solver: unknown, { metadata }: Resource): boolean {
  return entriesAt(solver, 'selector', 'matchLabels').every(
    ([key, value]) => textAt(metadata, 'labels', key) === value,
  );
}

/** The names for which an ACME issuer has no solver, so that their order never completes. */
export function unsolvedNames(snapshot: Snapshot): DraftFinding[] {
  return issuerUses(snapshot).flatMap(({ subject, issuer, lookup }) => {
    const object = lookup.state === 'found' ? lookup.object : undefined;
    const solvers = listAt(object?.resource, 'spec', 'acme', 'solvers');
    // An issuer without solvers has its names authorised beforehand, and `certificate-name-refused`
    // reports a wildcard where no solver uses DNS.
    const hasDns = solvers.some((solver) => field(solver, 'dns01'));
    const names = certificateOrders(subject.resource).orders.flatMap((order) => order.names);
    const drafts = names.flatMap(({ text, field: path }): DraftFinding | [] => {
      if (solvers.length === 0 || isAddress(text) || holdsVariable(text)) return [];
      const needsDns = hasDns && text.startsWith('*.');
      const named = solvers.filter(
        (solver) => takesName(solver, text.toLowerCase()) && (!needsDns || field(solver, 'dns01')),
      );
      if (named.some((solver) => takesLabels(solver, subject.resource))) return [];
      return {
        subject,
        path,
        message: `cert-manager issues no certificate, because no solver of ${issuer.kind} ${issuer.name} takes ${text}`,
        fix: "Add the name's zone to the selector of a solver, or use another issuer.",
        // A deployer or a policy may add the labels that a selector asks for.
        ...(named.length > 0 && { isUnproven: true }),
      };
    });
    return drafts.slice(0, 1);
  });
}
