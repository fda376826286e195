import { groupBy, memoized } from '@ws-shared/collections';
import { entriesAt, field, listAt, resourceId, textAt } from '@ws-shared/manifests';
import { routesOf } from '@ws-shared/routing';
import { objectsOfKind, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import type { DraftFinding, Rule } from '../rule.js';

/** An Ingress that external-dns reads may be there only to get the host a DNS record. */
function isForDns({ resource }: Deployed): boolean {
  return entriesAt(resource, 'metadata', 'annotations').some(([key]) =>
    key.startsWith('external-dns.'),
  );
}

const objectsWithRoutes = memoized(
  (snapshot: Snapshot) => new Set(routesOf(snapshot).map(({ resource }) => resourceId(resource))),
);

export const hostWithoutPaths: Rule = {
  id: 'host-without-paths',
  severity: 'error',
  summary: 'A rule of an Ingress has a host and no paths.',
  explanation: `The API server accepts such an Ingress, but Traefik answers 404 for the host. The usual cause is a
strategic-merge patch that sets only the host. \`spec.rules\` has no merge key, so the patch replaces
the whole list, and the paths are lost.

The host is not reported if another route serves it, unless this Ingress had paths at \`--base\`. Nor
is it reported if a controller other than Traefik sends it to the \`defaultBackend\`. The finding is a
warning for an Ingress with an external-dns annotation, because that Ingress may exist only to
create the DNS record.`,
  remedy:
    'Repeat http.paths in the patch, or use a JSON patch that replaces only /spec/rules/0/host.',
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot) {
    // An Ingress rule without paths makes no route, so it is read from the object itself.
    const bare = objectsOfKind(snapshot, 'Ingress').flatMap((subject) =>
      listAt(subject.resource, 'spec', 'rules').flatMap((rule, index) => {
        const host = textAt(rule, 'host');
        return host === undefined || field(rule, 'http') ? [] : { subject, host, index };
      }),
    );
    if (bare.length === 0) return [];
    const byHost = groupBy(routesOf(snapshot), ({ host }) => host);
    const withDefault = new Set(
      byHost
        .get('')
        ?.flatMap((route) => (route.isDefaultBackend && !route.dropped ? route.deployed : [])),
    );
    return bare.flatMap(({ subject, host, index }): DraftFinding | [] => {
      const serving = [host, host.replace(/^[^.]+/, '*')].flatMap((name) => byHost.get(name) ?? []);
      if (withDefault.has(subject) || serving.some(({ deployed }) => deployed === subject))
        return [];
      const hadPaths =
        snapshot.before && objectsWithRoutes(snapshot.before).has(resourceId(subject.resource));
      if (serving.length > 0 && !hadPaths) return [];
      return {
        subject,
        path: ['spec', 'rules', index, 'host'],
        message: `the rule for ${host} has no paths, so this Ingress serves nothing there`,
        ...(!hadPaths && isForDns(subject) && { isUnproven: true }),
      };
    });
  },
};
