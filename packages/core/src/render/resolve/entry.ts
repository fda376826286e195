import type { FieldPath } from '@ws-shared/problems';
import { resolveHosts, type Host } from './hosts.js';
import { resolveMetadata, type Metadata, type Text } from './metadata.js';
import { resolveBackend, resolvePaths, type Backend, type Path } from './paths.js';
import { presentFields, resolveSettings, type Settings, type WrittenEntry } from './settings.js';
import { resolveTls, type Tls } from './tls.js';

/** An entry of `ingresses` with everything inherited and every default filled in. */
export interface ResolvedEntry extends WrittenEntry {
  settings: Settings;
  name: string;
  /** Empty when the resources name none. */
  namespace: string;
  className: string;
  isPublic: boolean;
  hosts: Host[];
  paths: Path[];
  defaultBackend?: Backend;
  tls?: Tls;
  /** The user's own, without `sso` and the allow-list. */
  middlewares: Text[];
  annotations: Metadata;
  labels: Metadata;
}

function resolveMiddlewares({ root, given, at }: WrittenEntry): Text[] {
  const listed = (names: string[] | null | undefined, level: FieldPath): Text[] =>
    (names ?? []).map((value, index) => ({
      value,
      source: [...level, 'traefik', 'router', 'middlewares', index],
    }));
  const own = given.traefik?.router?.middlewares;
  if (own?.length === 0) return [];
  return [...listed(root.traefik?.router?.middlewares, []), ...listed(own, at)];
}

export function resolveEntry(entry: WrittenEntry, releaseNamespace: string): ResolvedEntry {
  const { root, given, at } = entry;
  const settings = resolveSettings(entry);
  const route = presentFields(root.defaultIngress, given.defaultIngress, given.ingress);
  const name = given.ingress?.name || `${given.service.name}-ingress`;
  const isPublic = route.accessPattern === 'public';
  const hosts = resolveHosts(entry, settings.domains, isPublic);
  const defaultBackend = given.ingress?.defaultBackend;
  const { annotations, labels } = resolveMetadata(entry);
  return {
    root,
    given,
    at,
    settings,
    name,
    namespace: given.service.namespace ?? releaseNamespace,
    className: route.className ?? 'traefik',
    isPublic,
    hosts,
    paths: resolvePaths(entry, route),
    defaultBackend: defaultBackend
      ? resolveBackend(entry, defaultBackend, [...at, 'ingress', 'defaultBackend'])
      : undefined,
    tls: resolveTls(entry, settings.tls, name, hosts),
    middlewares: resolveMiddlewares(entry),
    annotations,
    labels,
  };
}

export function allBackends({ paths, defaultBackend }: ResolvedEntry): Backend[] {
  return defaultBackend ? [...paths, defaultBackend] : paths;
}
