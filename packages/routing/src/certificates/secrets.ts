// The TLS Secrets that a cluster's objects name, and what is known of the certificate in each.
import { groupBy, memoized } from '@ws-shared/collections';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { traefikReleases } from '../settings/charts.js';
import { lookUp } from '../snapshot/look-up.js';
import { objectsOfKind } from '../snapshot/objects.js';
import type { Lookup, Reference } from '../snapshot/reference.js';
import type { Deployed } from '../snapshot/deployed.js';
import type { Snapshot } from '../snapshot/snapshot.js';
import { certificateOrders } from './cert-manager.js';

export interface TlsSecretUse extends Reference {
  /** The field of `from` that names the Secret. A use in the values of Traefik's chart has neither. */
  field?: FieldPath;
  /** The hosts that are listed beside the Secret. Traefik itself goes by the certificate alone. */
  listed: string[];
  /** It is Traefik's default certificate, or in its default store. */
  store?: 'default' | 'listed';
  lookup: Lookup;
  /** Missing when the certificate is not cert-manager's, so that its names are not known. */
  issued?: { by: Deployed; names: string[] };
}

type Mention = Pick<TlsSecretUse, 'listed' | 'store' | 'namespace'> & { field: FieldPath };

const texts = (list: unknown[]): string[] => list.flatMap((item) => textAt(item) ?? []);

const ofTraefikRoute = (): Mention[] => [{ field: ['spec', 'tls', 'secretName'], listed: [] }];

const ofStore = (store: Pick<Resource, 'spec' | 'metadata'>): Mention[] =>
  store.metadata?.name !== 'default'
    ? []
    : [
        { field: ['spec', 'defaultCertificate', 'secretName'], listed: [], store: 'default' },
        ...listAt(store, 'spec', 'certificates').map((_, index): Mention => ({
          field: ['spec', 'certificates', index, 'secretName'],
          listed: [],
          store: 'listed',
        })),
      ];

const MENTIONS: Record<string, (resource: Resource) => Mention[]> = {
  Ingress: (resource) =>
    listAt(resource, 'spec', 'tls').map((entry, index) => ({
      field: ['spec', 'tls', index, 'secretName'],
      listed: texts(listAt(entry, 'hosts')),
    })),
  IngressRoute: ofTraefikRoute,
  IngressRouteTCP: (resource) =>
    field(resource, 'spec', 'tls', 'passthrough') ? [] : ofTraefikRoute(),
  TLSStore: ofStore,
  Gateway: (resource) =>
    listAt(resource, 'spec', 'listeners').flatMap((listener, index) =>
      listAt(listener, 'tls', 'certificateRefs').flatMap((reference, item) =>
        (textAt(reference, 'kind') ?? 'Secret') !== 'Secret' ||
        textAt(listener, 'tls', 'mode') === 'Passthrough'
          ? []
          : {
              field: ['spec', 'listeners', index, 'tls', 'certificateRefs', item, 'name'],
              namespace: textAt(reference, 'namespace'),
              listed: texts([field(listener, 'hostname')]),
            },
      ),
    ),
};

const certificatesBySecret = memoized((snapshot: Snapshot) =>
  groupBy(
    objectsOfKind(snapshot, 'Certificate'),
    ({ resource }) => `${resource.metadata?.namespace}/${textAt(resource, 'spec', 'secretName')}`,
  ),
);

/**
 * With one of these annotations, an empty Secret asks reflector or replicator for a copy of
 * another.
 */
const COPY_OF = [
  'reflector.v1.k8s.emberstack.com/reflects',
  'replicator.v1.mittwald.de/replicate-from',
];

function issuedInto(
  snapshot: Snapshot,
  { name, namespace }: Reference,
  lookup: Lookup,
): TlsSecretUse['issued'] {
  if (lookup.state !== 'found') return undefined;
  const original = COPY_OF.map((key) =>
    textAt(lookup.object?.resource, 'metadata', 'annotations', key),
  ).find(Boolean);
  // A Certificate that is written out wins over an Ingress's annotation.
  const by =
    certificatesBySecret(snapshot).get(original ?? `${namespace}/${name}`)?.[0] ?? lookup.madeBy;
  if (by === undefined) return undefined;
  const { orders, faults } = certificateOrders(by.resource);
  const order =
    by.resource.kind === 'Certificate'
      ? orders[0]
      : orders.find(({ secret }) => secret.text === name);
  if (!order && faults.length === 0) return undefined;
  return { by, names: order?.names.map(({ text }) => text.toLowerCase()) ?? [] };
}

/** The default TLSStore in the values of Traefik charts that were not rendered. */
export function chartStores(snapshot: Snapshot): Pick<Resource, 'spec' | 'metadata'>[] {
  return traefikReleases(snapshot).flatMap(({ values, namespace }) => {
    const spec = field(values, 'tlsStore', 'default');
    return spec ? { metadata: { name: 'default', namespace }, spec } : [];
  });
}

export const tlsSecretUses = memoized((snapshot: Snapshot): TlsSecretUse[] => {
  const use = (
    holder: Pick<Resource, 'metadata'>,
    mention: Mention,
    from?: Deployed,
  ): TlsSecretUse[] => {
    const name = textAt(holder, ...mention.field);
    if (name === undefined) return [];
    const reference = {
      kind: 'Secret',
      name,
      namespace: mention.namespace ?? textAt(holder, 'metadata', 'namespace'),
      from,
    };
    const lookup = lookUp(snapshot, reference);
    return [
      {
        ...mention,
        ...reference,
        field: from && mention.field,
        lookup,
        issued: issuedInto(snapshot, reference, lookup),
      },
    ];
  };
  return [
    ...Object.entries(MENTIONS).flatMap(([kind, mentions]) =>
      objectsOfKind(snapshot, kind).flatMap((from) =>
        mentions(from.resource).flatMap((mention) => use(from.resource, mention, from)),
      ),
    ),
    ...chartStores(snapshot).flatMap((store) =>
      ofStore(store).flatMap((mention) => use(store, mention)),
    ),
  ];
});
