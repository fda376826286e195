// Traefik puts every Secret that any object names into one store, and picks by the name that the
// client asks for: an exact name first, then a wildcard, then its default certificate.
import { groupBy, memoized } from '@ws-shared/collections';
import { field } from '@ws-shared/manifests';
import { holdsVariable } from '../snapshot/names.js';
import { objectsOfKind } from '../snapshot/objects.js';
import type { Snapshot } from '../snapshot/snapshot.js';
import { unseenHolding } from '../snapshot/unseen.js';
import { chartStores, tlsSecretUses, type TlsSecretUse } from './secrets.js';

export type ServedCertificate =
  /** Every one of `secrets` has a certificate for `name`, and Traefik picks among them by chance. */
  | { state: 'found'; name: string; secrets: [TlsSecretUse, ...TlsSecretUse[]] }
  /** A certificate whose names we do not know may serve the host. The reason is a clause. */
  | { state: 'unseen'; reason: string }
  /** No certificate names the host. Without `fallback`, clients get Traefik's self-signed one. */
  | { state: 'absent'; fallback?: TlsSecretUse };

export const describeSecret = ({ namespace, name }: TlsSecretUse): string =>
  `Secret ${namespace ? `${namespace}/` : ''}${name}`;

/** Whether the Secret may hold a certificate with names that we do not know. */
export function isOpaque({ issued, lookup }: TlsSecretUse): boolean {
  if (issued) return issued.by.hasVariables === true && issued.names.some(holdsVariable);
  return lookup.state !== 'absent';
}

const storeOf = memoized((snapshot: Snapshot) => {
  const uses = tlsSecretUses(snapshot);
  const byName = (
    pairs: (readonly [string, TlsSecretUse])[],
  ): Map<string, [TlsSecretUse, ...TlsSecretUse[]]> =>
    new Map(
      [...groupBy(pairs, ([name]) => name)].map(([name, [[, first], ...rest]]) => [
        name,
        [first, ...rest.map(([, use]) => use)],
      ]),
    );
  const stores = [
    ...objectsOfKind(snapshot, 'TLSStore').map(({ resource }) => resource),
    ...chartStores(snapshot),
  ];
  return {
    issued: byName(
      uses.flatMap((use) => (use.issued?.names ?? []).map((name) => [name, use] as const)),
    ),
    listed: byName(
      uses.filter(isOpaque).flatMap((use) => use.listed.map((name) => [name, use] as const)),
    ),
    opaqueInStore: uses.find((use) => use.store && isOpaque(use)),
    fallback: uses.find(({ store }) => store === 'default'),
    unseenStore: unseenHolding(snapshot, 'TLSStore', undefined),
    generatesDefault: stores.some((store) => field(store, 'spec', 'defaultGeneratedCert')),
  };
});

export function servedCertificate(snapshot: Snapshot, host: string): ServedCertificate {
  const { issued, listed, opaqueInStore, fallback, generatesDefault, unseenStore } =
    storeOf(snapshot);
  const names = [host.toLowerCase(), host.toLowerCase().replace(/^[^.]+/, '*')];
  for (const name of names) {
    const secrets = issued.get(name);
    if (secrets) return { state: 'found', name, secrets };
  }
  const opaque = names.map((name) => listed.get(name)?.[0]).find(Boolean) ?? opaqueInStore;
  if (opaque)
    return { state: 'unseen', reason: `the names in ${describeSecret(opaque)} are not known` };
  if (generatesDefault)
    return { state: 'unseen', reason: 'a resolver makes the default certificate' };
  if (unseenStore && !fallback)
    return {
      state: 'unseen',
      reason: `${unseenStore.file} may hold a default certificate, but ${unseenStore.reason}`,
    };
  return { state: 'absent', fallback };
}
