import { groupBy } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import { routesOf, traefiksOf } from '@ws-shared/routing';
import { objectsOfKind, type Snapshot } from '@ws-shared/routing/snapshot';
import { describeOther } from '../conflicts.js';
import { nameOf, namespaceOf } from '../reading.js';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

function conflictingOptions(snapshot: Snapshot): DraftFinding[] {
  const uses = routesOf(snapshot)
    .filter(
      ({ protocol, matcher, dropped, parent }) =>
        protocol === 'http' && matcher.host?.by === 'whole' && !dropped && !parent,
    )
    .flatMap((route) =>
      route.bindings
        .filter(({ scheme }) => scheme === 'https')
        .map(({ entrypoint, tlsOptions }) => ({
          route,
          entrypoint,
          tlsOptions,
          name: tlsOptions?.name ?? 'default',
        })),
    );
  const byHost = groupBy(
    uses,
    ({ route, entrypoint }) => `${route.traefik?.name} ${entrypoint} ${route.host}`,
  );
  const drafts = [...byHost.values()].flatMap((group) => {
    const firsts = [...groupBy(group, ({ name }) => name).values()].map(([first]) => first);
    return firsts.flatMap(({ route, name, tlsOptions }): DraftFinding | [] => {
      const other = firsts.find((one) => one.name !== name);
      if (other === undefined || name === 'default') return [];
      const loss = tlsOptions?.verifiesClient ? ', and asks for no client certificate' : '';
      const message = `${route.host} has the TLS options ${name} here, but ${other.name} in ${describeOther(other.route.deployed, route.deployed)}, so Traefik uses the default ones${loss}`;
      return {
        subject: route.deployed,
        path: route.hostField,
        message,
        ...(!loss && { isUnproven: true }),
      };
    });
  });
  // A route on several entrypoints meets the same conflict on each.
  const distinct = groupBy(
    drafts,
    ({ subject, message }) => `${resourceId(subject.resource)} ${message}`,
  );
  return onEveryCopy(
    snapshot,
    [...distinct.values()].map(([first]) => first),
  );
}

function secondDefaults(snapshot: Snapshot, kind: string): DraftFinding[] {
  const [traefik, another] = traefiksOf(snapshot);
  const { namespaces, labelSelector } = traefik?.providers.kubernetesCRD ?? {};
  // Each of several Traefiks may be meant to see only its own default.
  if (another || namespaces?.length || labelSelector) return [];
  const defaults = objectsOfKind(snapshot, kind).filter(
    ({ resource }) => nameOf(resource) === 'default' && namespaceOf(resource),
  );
  return defaults.flatMap((subject) => {
    const other = defaults.find(
      ({ resource }) => namespaceOf(resource) !== namespaceOf(subject.resource),
    );
    if (other === undefined) return [];
    const message = `${describeOther(other, subject)} is named default too, so Traefik ignores both`;
    return {
      subject,
      path: ['metadata', 'name'],
      message,
      fix: `Keep one ${kind} named default in the cluster.`,
    };
  });
}

export const tlsSettingsIgnored: Rule = {
  id: 'tls-settings-ignored',
  severity: 'error',
  summary: 'Traefik ignores a TLSOption or a TLSStore, because another competes with it.',
  explanation: `Traefik chooses the TLS options by host, before it knows the path of the request. If the routes of
one host and entrypoint name different options, it uses the default options for all of them. For
example, \`/admin\` cannot demand a client certificate while \`/\` on the same host does not. The
finding is an error if a check of client certificates is lost in this way, and otherwise a warning.

A cluster may also have only one TLSOption and one TLSStore named \`default\`. If two namespaces each
have one, Traefik ignores both.`,
  remedy: 'Give every route of the host the same TLS options.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: (snapshot) => [
    ...conflictingOptions(snapshot),
    ...secondDefaults(snapshot, 'TLSOption'),
    ...secondDefaults(snapshot, 'TLSStore'),
  ],
};
