import { ANNOTATIONS, tlsSecretName } from '../../naming.js';
import type { Certificate } from '../../values/schema.js';
import type { Source } from '../sources.js';
import type { Host } from './hosts.js';
import type { Metadata } from './metadata.js';
import { inheritedSource, type Settings, type WrittenEntry } from './settings.js';

export interface Tls {
  /** Empty for Traefik's default certificate. */
  secretName: string;
  secretSource: Source;
  hosts: Host[];
  /** In place of the Secret and hosts above. */
  certificates?: Certificate[];
  /** What asks cert-manager for the certificate; empty when it is not involved. */
  annotations: Metadata;
}

const ISSUER_ANNOTATIONS = [
  ['issuer', ANNOTATIONS.clusterIssuer],
  ['namespacedIssuer', ANNOTATIONS.issuer],
] as const;

export function resolveTls(
  entry: WrittenEntry,
  tls: Settings['tls'],
  ingressName: string,
  hosts: Host[],
): Tls | undefined {
  if (!tls.enabled) return undefined;
  // A certificate cannot be issued into a Secret without a name.
  const isIssued = tls.issuer || tls.namespacedIssuer || tls.selfSigned;
  const suffix = hosts.at(-1)?.suffix?.name ?? '';
  const derived = tls.secretName === '' && !isIssued ? '' : tlsSecretName(ingressName, suffix);
  const annotations: Metadata = new Map();
  for (const [setting, key] of ISSUER_ANNOTATIONS) {
    const value = tls[setting];
    if (value) annotations.set(key, { value, source: inheritedSource(entry, 'tls', setting) });
  }
  const listed = tls.hosts?.map((name, index) => ({
    name,
    isPublic: false,
    source: [...entry.at, 'tls', 'hosts', index],
  }));
  return {
    secretName: tls.existingSecret || tls.secretName || derived,
    secretSource: inheritedSource(
      entry,
      'tls',
      tls.existingSecret ? 'existingSecret' : 'secretName',
    ),
    hosts: listed ?? hosts,
    certificates: tls.certificates,
    annotations,
  };
}
