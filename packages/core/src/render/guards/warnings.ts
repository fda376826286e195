import type { Problem } from '@ws-shared/problems';
import { ANNOTATIONS } from '../../naming.js';
import { allBackends, type ResolvedEntry } from '../resolve/entry.js';

function droppedMiddlewares(entry: ResolvedEntry): string[] {
  const key = ANNOTATIONS.middlewares;
  const own = entry.annotations.get(key)?.value;
  const { root } = entry;
  const inherited = root.annotations?.[key] ?? root.traefik?.annotations?.[key];
  if (!own || typeof inherited !== 'string') return [];
  const names = (list: string): string[] => list.match(/[^,\s]+/g) ?? [];
  return names(inherited).filter((name) => !names(own).includes(name));
}

/** What is valid but will not do what it seems to. */
export function* entryWarnings(entry: ResolvedEntry): Iterable<Problem> {
  if (entry.defaultBackend && entry.paths.length > 0) {
    yield {
      path: entry.defaultBackend.at,
      message: 'Traefik ignores a default backend beside rules',
      fix: 'Add a Prefix path of "/", or set `paths: []` for an Ingress without rules.',
    };
  }
  for (const { at, given } of allBackends(entry)) {
    if (!given.resource) continue;
    yield {
      path: [...at, 'resource'],
      message: 'Traefik does not serve resource backends and answers 404',
      fix: 'Use a Service, or a class whose controller supports them.',
    };
  }
  const dropped = droppedMiddlewares(entry);
  if (dropped.length > 0) {
    yield {
      path: [...entry.at, 'annotations'],
      message: `its middlewares annotation replaces the root's, which drops ${dropped.join(', ')}`,
      fix: 'List them under traefik.router.middlewares, where they add up.',
    };
  }
  const { gateway, tls } = entry.settings;
  if (
    gateway.enabled &&
    tls.enabled &&
    (tls.secretName || tls.certificates || entry.given.tls?.existingSecret)
  ) {
    yield {
      path: [...entry.at, 'tls'],
      message: 'its secret is not used: with Gateway API the Gateway holds the certificates',
      fix: 'Set the certificate in the traefik-gateway chart.',
    };
  }
}
