import type { Source } from '../sources.js';
import { inheritedSource, ownSource, type Settings, type WrittenEntry } from './settings.js';

export interface Host {
  name: string;
  isPublic: boolean;
  source: Source;
  /** Missing for a host that the entry spells out. */
  suffix?: { name: string; source: Source };
}

/** The internal host comes first. One whose suffix is not set is left out, and refused later. */
export function resolveHosts(
  entry: WrittenEntry,
  domains: Settings['domains'],
  isPublic: boolean,
): Host[] {
  if (domains.hosts) {
    const list = [...entry.at, 'domains', 'hosts'];
    return domains.hosts.map((name, index) => ({ name, isPublic, source: [...list, index] }));
  }
  const parts = [domains.subdomain, domains.name || entry.given.service.name];
  const prefix = parts.filter(Boolean).join('.');
  const source = ownSource(entry, 'domains', domains.name ? 'name' : 'subdomain');
  const under = (key: 'localDomainSuffix' | 'publicDomainSuffix', isPublic: boolean): Host[] => {
    const name = domains[key];
    if (!name) return [];
    const suffix = { name, source: inheritedSource(entry, 'domains', key) };
    return [{ name: `${prefix}.${name}`, isPublic, source, suffix }];
  };
  return [
    ...under('localDomainSuffix', false),
    ...(isPublic ? under('publicDomainSuffix', true) : []),
  ];
}
