import { renderValues } from '@ws-shared/core';
import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { Origin } from '../origin.js';
import { child, isSet, items, pinnedTo } from '../traced.js';
import type { Release } from './releases.js';
import { settingFor } from './settings.js';

function selfSignedSecrets(resource: Resource, entry: unknown, root: unknown): string[] {
  if (!(field(entry, 'tls', 'selfSigned') ?? field(root, 'tls', 'selfSigned'))) return [];
  return listAt(resource, 'spec', 'tls').flatMap((tls) => textAt(tls, 'secretName') ?? []);
}

/** Renders each entry by itself, to learn which resources come from which. */
export function chartOrigins({ values: root, namespace }: Release): Origin[] {
  const shared = Object.fromEntries(entriesAt(root.value));
  const render = (lists: object): Resource[] =>
    renderValues({ ...shared, ingresses: [], ingressClasses: [], ...lists }, { namespace })
      .resources;
  const suffix = (entry: unknown, key: string): string | undefined =>
    textAt(entry, 'domains', key) ?? textAt(shared, 'domains', key);
  return [
    ...items(root, 'ingressClasses').flatMap((entry) =>
      render({ ingressClasses: [entry.value] }).map((resource) => ({
        ...pinnedTo(entry, resource),
        formerIds: [],
      })),
    ),
    ...items(root, 'ingresses').flatMap((entry) =>
      render({ ingresses: [entry.value] }).map((resource): Origin => ({
        value: resource,
        spotOf: (path) => settingFor({ entry, root, resource }, path).spotOf([]),
        formerIds: [],
        generated: !isSet(child(entry, 'domains', 'hosts')),
        domains: {
          localDomainSuffix: suffix(entry.value, 'localDomainSuffix'),
          publicDomainSuffix: suffix(entry.value, 'publicDomainSuffix'),
        },
        selfSignedSecrets: selfSignedSecrets(resource, entry.value, root.value),
      })),
    ),
  ];
}
