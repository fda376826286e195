import type { Route, Scheme } from '../model/route.js';
import type { TraefikSettings } from './settings.js';

/** Where a URL arrives unless something else is said. */
export const USUAL_ENTRYPOINT = { http: 'web', https: 'websecure' } as const;

/** As Traefik's Helm chart, a host network and `helm/traefik-gateway` number them. */
const USUAL_PORTS = new Map([
  [8000, 'web'],
  [80, 'web'],
  [8443, 'websecure'],
  [443, 'websecure'],
  [9080, 'internal'],
  [9443, 'internalsecure'],
]);

/** Empty for every entrypoint. One whose name is unknown goes by its port or its Gateway. */
export function entrypointsOf(route: Route, settings: TraefikSettings = {}): string[] {
  if (route.gateway === undefined) return route.entrypoints;
  const { namespace, name, port } = route.gateway;
  if (port === undefined) return [`${namespace}/${name}`];
  const declared = Object.entries(settings.entrypoints ?? {}).find(([, own]) => own?.port === port);
  return [declared?.[0] ?? USUAL_PORTS.get(port) ?? `:${port}`];
}

export function listensOn(route: Route, entrypoint: string, settings: TraefikSettings): boolean {
  const own = entrypointsOf(route, settings);
  return own.length === 0 || own.includes(entrypoint);
}

/** A router answers either HTTP or HTTPS, never both. Undefined when the manifests do not tell. */
export function schemeOn(
  route: Route,
  entrypoint: string,
  settings: TraefikSettings,
): Scheme | undefined {
  if (route.scheme !== undefined || route.kind === 'HTTPRoute') return route.scheme;
  // Traefik's Helm chart has `websecure` terminate TLS for all its routers.
  const usually = entrypoint === 'websecure' || (entrypoint !== 'web' && route.tls !== undefined);
  return (settings.entrypoints?.[entrypoint]?.tls ?? usually) ? 'https' : 'http';
}

/** The usual two, then the declared ones, then those that only routes name. */
export function knownEntrypoints(routes: readonly Route[], settings: TraefikSettings): string[] {
  const named = routes.flatMap((route) => entrypointsOf(route, settings));
  const declared = Object.keys(settings.entrypoints ?? {});
  return [...new Set([...Object.values(USUAL_ENTRYPOINT), ...declared, ...named])];
}
