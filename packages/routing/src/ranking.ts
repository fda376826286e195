// The order in which Traefik tries routes, and a quick way to the few that may take a request.
import { cached, memoized } from '@ws-shared/collections';
import { widerHosts } from './matchers/hosts.js';
import type { Route } from './route.js';
import { since } from './traefik/traefik.js';

const PROVIDERS: Record<string, string | undefined> = {
  Ingress: 'kubernetes',
  IngressRoute: 'kubernetescrd',
  HTTPRoute: 'kubernetesgateway',
};

function precedence({ traefik, kind, provider }: Route): number {
  const order = traefik && since(traefik, '3.7') ? traefik.precedence : [];
  const index = order.indexOf(provider?.toLowerCase() ?? PROVIDERS[kind] ?? '');
  return index < 0 ? order.length : index;
}

/** Negative when `a` is tried first. At 0 the order is chance, and changes between reloads. */
export function compareRoutes(a: Route, b: Route): number {
  return b.rank - a.rank || precedence(a) - precedence(b);
}

/** Whether Traefik tries the route for HTTP requests. */
export function isServed({ traefik, protocol, dropped, replacedBy }: Route): boolean {
  return traefik !== undefined && protocol === 'http' && !dropped && !replacedBy;
}

interface HostIndex {
  byPath: Map<string, Route[]>;
  lengths: Set<number>;
}

const indexOf = memoized((routes: readonly Route[]) => {
  const hosts = new Map<string, HostIndex>();
  for (const route of routes.filter(isServed).sort(compareRoutes)) {
    const { by, value } = route.matcher.path;
    const start = by === 'pattern' ? '' : value;
    const index = cached(hosts, route.host, (): HostIndex => ({
      byPath: new Map(),
      lengths: new Set(),
    }));
    cached(index.byPath, start, () => []).push(route);
    index.lengths.add(start.length);
  }
  return hosts;
});

/**
 * Lists of served routes, each in Traefik's order. Together they hold every route that may take
 * that host and path.
 */
export function routesAround(routes: readonly Route[], host: string, path: string): Route[][] {
  const hosts = indexOf(routes);
  return [...widerHosts(host)].flatMap((wider) => {
    const { byPath, lengths = [] } = hosts.get(wider) ?? {};
    const starts = new Set(['/', ...[...lengths].map((end) => path.slice(0, end))]);
    return [...starts].map((start) => byPath?.get(start) ?? []).filter((list) => list.length > 0);
  });
}

/** Whether any route may take plain HTTP requests for that route's host and path on the entrypoint. */
export function takesPlainHttp(
  routes: readonly Route[],
  { host, matcher, traefik }: Route,
  entrypoint: string,
): boolean {
  return routesAround(routes, host, matcher.path.value)
    .flat()
    .some(
      (other) =>
        other.traefik === traefik &&
        other.bindings.some(
          (one) => one.entrypoint === entrypoint && one.scheme !== 'https' && !one.dropped,
        ),
    );
}
