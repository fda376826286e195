import type { Binding, Route, Scheme } from '../route.js';
import type { Entrypoint, Traefik } from './traefik.js';

const USUAL = {
  http: { exposedPort: 80, names: ['web', 'http'], ports: [8000, 80] },
  https: { exposedPort: 443, names: ['websecure', 'https'], ports: [8443, 443] },
};

export function entrypointNamed({ entrypoints }: Traefik, name: string): Entrypoint | undefined {
  return Object.hasOwn(entrypoints, name) ? entrypoints[name] : undefined;
}

/** Where a URL arrives unless something else is said. */
export function usualEntrypoint(traefik: Traefik, scheme: Scheme): string | undefined {
  const { exposedPort, names, ports } = USUAL[scheme];
  const all = Object.entries(traefik.entrypoints).filter(([, { isUdp }]) => !isUdp);
  // Several entrypoints may be port 443, each of a Service of its own.
  const score = ([name, own]: [string, Entrypoint]): number =>
    4 * Number(own.exposedPort === exposedPort) +
    2 * Number(names.includes(name)) +
    Number(ports.includes(own.port ?? 0));
  return all.filter((one) => score(one) > 0).sort((a, b) => score(b) - score(a))[0]?.[0];
}

/**
 * The entrypoints that a route is on by its own choice or its listener's. Empty for the default
 * ones.
 */
export function entrypointsOf({ gateway, entrypoints, bindings }: Route): string[] {
  return gateway ? bindings.map(({ entrypoint }) => entrypoint) : entrypoints;
}

/** Whether the entrypoint's redirect comes before a route of that rank. */
export function isRedirected(
  traefik: Traefik,
  { entrypoint, scheme }: Pick<Binding, 'entrypoint' | 'scheme'>,
  rank: number,
): boolean {
  const { redirect, tls } = entrypointNamed(traefik, entrypoint) ?? {};
  const isSameScheme = (scheme === 'https') === (tls === true);
  return redirect !== undefined && isSameScheme && (redirect.priority ?? Infinity) > rank;
}

/**
 * The entrypoints on which a route's clients arrive. A route that names no entrypoint is also on
 * some that no URL leads to.
 */
export function reachedBindings(route: Route): Binding[] {
  const { traefik, bindings, rank } = route;
  if (traefik === undefined) return [];
  const live = bindings.filter(({ dropped }) => !dropped);
  const isUsual = ({ entrypoint, scheme = 'http' }: Binding): boolean =>
    entrypoint === usualEntrypoint(traefik, scheme);
  const meant =
    entrypointsOf(route).length === 0 && live.some(isUsual) ? live.filter(isUsual) : live;
  return meant.filter((binding) => !isRedirected(traefik, binding, rank));
}
