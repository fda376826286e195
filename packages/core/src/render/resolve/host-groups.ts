import { ANNOTATIONS } from '../../naming.js';
import type { ResolvedEntry } from './entry.js';
import type { Host } from './hosts.js';
import type { Text } from './metadata.js';
import { inheritedSource } from './settings.js';

/** The hosts of an entry that one Ingress or HTTPRoute serves. */
export interface HostGroup {
  name: string;
  hosts: Host[];
  isPublic: boolean;
  /** The first group owns the certificate and the default backend. */
  isFirst: boolean;
  /** By name, in the order in which a request passes them. */
  middlewares: Text[];
  /** Empty for every entrypoint. */
  entrypoints: Text;
  gateway: { name: string; namespace: string };
}

export function ssoName(entry: ResolvedEntry): string {
  return `${entry.name}-sso`;
}

export function allowListName(entry: ResolvedEntry): string {
  return `${entry.name}-allow-list`;
}

/** Keeps the first of each value. */
export function withoutRepeats(texts: readonly Text[]): Text[] {
  return texts.filter(({ value }, index) => texts.findIndex((it) => it.value === value) === index);
}

function hostGroup(
  entry: ResolvedEntry,
  name: string,
  hosts: Host[],
  isPublic: boolean,
): HostGroup {
  const { confineInternal, gateway, sso } = entry.settings;
  const setBy = (value: string, ...key: string[]): Text => ({
    value,
    source: inheritedSource(entry, ...key),
  });
  const confinement = isPublic ? {} : confineInternal;
  const usualEntrypoints = entry.annotations.get(ANNOTATIONS.entrypoints) ?? {
    value: entry.tls ? 'websecure' : 'web',
    source: undefined,
  };
  return {
    name,
    hosts,
    isPublic,
    isFirst: name === entry.name,
    middlewares: withoutRepeats([
      ...(confinement.allowList?.length
        ? [setBy(allowListName(entry), 'confineInternal', 'allowList')]
        : []),
      ...(sso.enabled ? [setBy(ssoName(entry), 'sso', 'enabled')] : []),
      ...entry.middlewares,
    ]),
    entrypoints: confinement.entrypoints
      ? setBy(confinement.entrypoints, 'confineInternal', 'entrypoints')
      : usualEntrypoints,
    gateway: {
      name: isPublic ? (gateway.publicName ?? 'public') : (gateway.internalName ?? 'internal'),
      namespace: gateway.namespace ?? 'traefik',
    },
  };
}

/**
 * Entrypoints, middlewares and Gateways hold for a whole resource. So where the internal host of a
 * public entry must be treated differently, it gets a resource of its own.
 */
export function groupHosts(entry: ResolvedEntry): HostGroup[] {
  const { confineInternal, gateway } = entry.settings;
  const internal = entry.hosts.filter((host) => !host.isPublic);
  const keptApart =
    gateway.enabled || confineInternal.allowList?.length || confineInternal.entrypoints;
  if (!entry.isPublic || internal.length === 0 || entry.paths.length === 0 || !keptApart) {
    return [hostGroup(entry, entry.name, entry.hosts, entry.isPublic)];
  }
  const exposed = entry.hosts.filter((host) => host.isPublic);
  return [
    hostGroup(entry, entry.name, exposed, true),
    hostGroup(entry, `${entry.name}-internal`, internal, false),
  ];
}
