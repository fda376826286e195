// Charts have no common schema, but nearly all name their hosts in one of a few ways.
import { entriesAt, field, isRecord, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { ROUTE_KINDS } from '@ws-shared/routing/kinds';

export interface DeclaredHost {
  host: string;
  path: FieldPath;
}

const ROUTE_KEY = /ingress|route(?:s|r)?$|^route/i;
const HOST_KEY = /^(?:extra|additional)?(?:hosts?|hostnames?|fqdn|domains?)$|^ingresshost/i;
/** These name something else than a host that the chart serves. */
const OTHER_KEY =
  /^(?:tls|extraTls|annotations|labels|(?:parent|backend)Refs|filters|services?|networkPolicy|middlewares)$/i;
const HOST = /^(?:\*\.)?(?:[a-z0-9-]|\$\{[^}]+\})+(?:\.(?:[a-z0-9-]|\$\{[^}]+\})+)*$/i;
const HOST_RULE = /\bHost(?:SNI)?\(([^)]*)\)/g;

function isOff(value: unknown): boolean {
  return ['enabled', 'enable', 'create'].some((key) => `${field(value, key)}` === 'false');
}

/** Fills in the simple templates that charts allow in a host. */
function expand(text: string, known: unknown): string {
  return text.replace(/\{\{-?\s*\$?\.([\w.]+)\s*-?\}\}/g, (written, path: string) => {
    return textAt(known, ...path.split('.')) ?? written;
  });
}

function hostsUnder(value: unknown, path: FieldPath, isHostField: boolean): DeclaredHost[] {
  if (typeof value === 'string') {
    const inRules = [...value.matchAll(HOST_RULE)].flatMap(
      ([, list = '']) => list.match(/[^`"',]+/g) ?? [],
    );
    const hosts = inRules.length > 0 || !isHostField ? inRules : [value];
    return hosts.map((host) => ({ host: host.trim(), path }));
  }
  if (Array.isArray(value))
    return value.flatMap((item, index) => hostsUnder(item, [...path, index], isHostField));
  // A tunnel's `ingress` sends a host on to an address.
  if (isOff(value) || textAt(value, 'service')?.includes(':')) return [];
  return entriesAt(value).flatMap(([key, inner]) => {
    if (OTHER_KEY.test(key)) return [];
    if (isHostField && key.includes('.')) return [{ host: key, path: [...path, key] }];
    return hostsUnder(inner, [...path, key], HOST_KEY.test(key) || (isHostField && key === 'name'));
  });
}

/** Where a chart takes the host from when its ingress is switched on and names none. */
function fallbacks(root: unknown, path: FieldPath): DeclaredHost[] {
  const owners = [...path.keys()].map((length) => path.slice(0, length)).reverse();
  const candidates = [
    [...path, 'tls', 0, 'hosts', 0],
    ...owners.flatMap((owner) =>
      [owner, [...owner, 'global']].flatMap((at) =>
        ['hostname', 'host', 'domain', 'fqdn'].map((key) => [...at, key]),
      ),
    ),
  ];
  return candidates
    .flatMap((at) => {
      const host = textAt(root, ...at);
      return host ? [{ host, path: at }] : [];
    })
    .slice(0, 1);
}

function search(root: unknown, path: FieldPath): DeclaredHost[] {
  const value = field(root, ...path);
  if (typeof value !== 'object' || value === null || isOff(value)) return [];
  const isRoute =
    ROUTE_KEY.test(`${path.at(-1) ?? ''}`) || ROUTE_KINDS.includes(textAt(value, 'kind') ?? '');
  if (isRoute) {
    const named = hostsUnder(value, path, false);
    const isOn = isRecord(value) && value.enabled === true;
    return named.length === 0 && isOn ? fallbacks(root, path) : named;
  }
  const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  return keys.flatMap((key) => search(root, [...path, key]));
}

/** The hosts in the enabled ingress and route values of a release, each once. */
export function declaredHosts(
  values: unknown,
  release: { name?: string; namespace?: string },
): DeclaredHost[] {
  const known = { Values: values, Release: { Name: release.name, Namespace: release.namespace } };
  const found = search(values, [])
    .map(({ host, path }) => ({ host: expand(host, known), path }))
    .filter(({ host }) => HOST.test(host) && /[.$]/.test(host));
  return found.filter(
    ({ host }, index) => found.findIndex((other) => other.host === host) === index,
  );
}
