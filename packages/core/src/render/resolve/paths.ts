import type { FieldPath } from '@ws-shared/problems';
import type { PathEntry, Port } from '../../values/schema.js';
import type { Source } from '../sources.js';
import { ownSource, type WrittenEntry } from './settings.js';

type PathType = NonNullable<PathEntry['pathType']>;

export interface Backend {
  at: FieldPath;
  /** As the user wrote it. */
  given: Pick<PathEntry, 'service' | 'resource'>;
  service: string;
  serviceSource: Source;
  port: Port;
  /** Undefined for the root's default too: if that does not suit, the entry must name a port. */
  portSource: Source;
}

export interface Path extends Backend {
  path: string;
  pathType: PathType;
  source: Source;
  /** Present when the path is served on this host alone. */
  host?: string;
}

export function resolveBackend(
  entry: WrittenEntry,
  given: Backend['given'],
  at: FieldPath,
): Backend {
  const ports: [Port | null | undefined, Source][] = [
    [given.service?.port, [...at, 'service', 'port']],
    [entry.given.service.port, [...entry.at, 'service', 'port']],
    [entry.given.defaultServicePort, [...entry.at, 'defaultServicePort']],
    [entry.root.defaultServicePort, undefined],
  ];
  // A port is inherited whole: a name from further up must not hide a number given here.
  const [port, portSource] = ports.find(([port]) => port?.name || port?.number) ?? [];
  return {
    at,
    given,
    service: given.service?.name ?? entry.given.service.name,
    serviceSource: [...(given.service?.name ? at : entry.at), 'service', 'name'],
    port: port ?? { name: 'http' },
    portSource,
  };
}

export function resolvePaths(
  entry: WrittenEntry,
  defaults: { path?: string; pathType?: PathType },
): Path[] {
  const resolve = (given: PathEntry, at: FieldPath, source: Source): Path => ({
    ...resolveBackend(entry, given, at),
    path: given.path ?? defaults.path ?? '/',
    pathType: given.pathType ?? defaults.pathType ?? 'Prefix',
    source,
    host: given.host ?? undefined,
  });
  const { paths, defaultBackend } = entry.given.ingress ?? {};
  if (paths?.length) {
    return paths.map((given, index) => {
      const at = [...entry.at, 'ingress', 'paths', index];
      return resolve(given, at, given.path == null ? at : [...at, 'path']);
    });
  }
  if (paths && defaultBackend) return [];
  return [resolve({}, [...entry.at, 'ingress'], ownSource(entry, 'ingress', 'path'))];
}

export function pathsOn(paths: readonly Path[], host: string): Path[] {
  return paths.filter((path) => (path.host ?? host) === host);
}

/** The backend's namespace, if it is not the route's own. */
export function foreignNamespace({ given }: Backend, own: string): string | undefined {
  const namespace = given.service?.namespace;
  return namespace && namespace !== own ? namespace : undefined;
}
