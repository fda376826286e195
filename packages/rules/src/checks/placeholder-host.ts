import { prefixToComplete } from '@ws-shared/core/transform';
import { isKind } from '@ws-shared/routing';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import { isManaged, isTransformed } from '../components.js';
import { allHosts, type WrittenHost } from '../hosts.js';
import type { DraftFinding, Rule } from '../rule.js';

export function placeholdersOf(subject: Deployed, { environment }: Snapshot): WrittenHost[] {
  const { resource } = subject;
  if (!isKind(resource, 'Ingress') && !isKind(resource, 'HTTPRoute')) return [];
  // A suffix of one label, such as localhost, is a whole host.
  const suffix = environment?.values.domains?.localDomainSuffix;
  const hosts = allHosts(resource).filter(
    ({ host }) => host !== suffix && prefixToComplete(host) !== undefined,
  );
  return hosts.length > 0 && (isManaged(resource) || subject.generated) ? hosts : [];
}

function causeOf(subject: Deployed): Pick<DraftFinding, 'part' | 'fix'> {
  if (!isManaged(subject.resource)) {
    return { part: 'suffix', fix: "Give the chart the environment's domains.localDomainSuffix." };
  }
  if (!isTransformed(subject)) return {};
  return {
    fix: "The component does not complete a host in the Ingress's own spec.tls, one set by the overlay's patches, or one with more than four labels before .placeholder.local. Change that, or use `ws-shared transform`.",
  };
}

export const placeholderHost: Rule = {
  id: 'placeholder-host',
  severity: 'error',
  summary: "A managed Ingress still has a placeholder in place of its environment's host.",
  explanation: `An Ingress with the label \`ingress.ctoaas.co/managed: "true"\` is written with an incomplete host,
such as \`shop\` or \`api.shop.placeholder.local\`. The ingress-management component is meant to
complete it with the environment's suffix. If the host is still incomplete after the build, the API
server accepts the Ingress, but nobody can reach it.

The rule also reports a route that the ingress chart generates with a placeholder as its suffix. It
never reports the hosts of a hand-written Ingress without the label.`,
  remedy:
    'Add the ingress-management component to the overlay, or write the full host and remove the managed label.',
  check: (snapshot) =>
    snapshot.resources.flatMap((subject) =>
      placeholdersOf(subject, snapshot).map(({ host, path }) => ({
        subject,
        path,
        message: `host "${host}" was never given its environment's suffix`,
        ...causeOf(subject),
      })),
    ),
};
