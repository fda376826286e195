import {
  describeMatch,
  describeShadow,
  describeTarget,
  exposureOf,
  routesOf,
  shadowsOf,
  urlOf,
  type Exposure,
  type Route,
} from '@ws-shared/routing';
import { memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { emptyConfig, environmentNamed } from '@ws-shared/workspace/config';

const BUILT_IN_VALUES = environmentNamed(emptyConfig(), 'local').values;

/** A route in the words that reports and diffs show. */
export interface RouteSummary {
  /** Its unit's id, which is the folder unless that is deployed more than once. */
  overlay: string;
  resource: string;
  url: string;
  /** `*` for every host. */
  host: string;
  path: string;
  /** Such as `Prefix /api`. */
  match: string;
  backend: string;
  exposure: Exposure;
  /** The certificate's Secret, its resolver, `default certificate` or `passthrough`; null without TLS. */
  tls: string | null;
  className: string | null;
  /** Its entrypoints, or its Gateway and listener; also its class, if that is not Traefik's. */
  entry: string;
  middlewares: string[];
  priority: number | null;
  /** It only sends HTTP on to HTTPS. */
  upgradesOnly: boolean;
  /** Why it will not be served as written. */
  fault: string | null;
}

function tlsOf({ tls }: Route): string | null {
  if (tls === undefined) return null;
  if (tls.isPassthrough) return 'passthrough';
  return (
    tls.secretName ?? (tls.certResolver ? `resolver ${tls.certResolver}` : 'default certificate')
  );
}

function entryOf({ gateway, entrypoints, traefik }: Route): string {
  if (gateway === undefined) {
    const defaults = Object.entries(traefik?.entrypoints ?? {}).filter(([, one]) => one.asDefault);
    const names = entrypoints.length > 0 ? entrypoints : defaults.map(([name]) => name);
    return names.toSorted().join(', ') || 'every entrypoint';
  }
  const { namespace, name, listener } = gateway;
  return `Gateway ${namespace}/${name}${listener === undefined ? '' : ` (${listener})`}`;
}

function foreignEntryOf(route: Route): string {
  const owner = `class ${route.className}`;
  return route.gateway ? `${entryOf(route)}, ${owner}` : owner;
}

/**
 * Where nothing is configured, the built-in local domain is still known to be internal, and an
 * overlay that uses our chart has told it the suffixes.
 */
export function exposureIn({ environment }: Snapshot, route: Route): Exposure {
  const exposure = exposureOf(route, environment?.values ?? BUILT_IN_VALUES);
  return exposure === 'unknown' ? exposureOf(route, { domains: route.deployed.domains }) : exposure;
}

export const routeSummaries = memoized((snapshot: Snapshot): ReadonlyMap<Route, RouteSummary> => {
  const routes = routesOf(snapshot);
  const shadows = new Map(
    shadowsOf(routes).map((one) => [one.hidden, `it ${describeShadow(one)}`]),
  );
  const summarize = (route: Route): RouteSummary => {
    const fault =
      route.dropped ?? route.failing?.fault ?? route.backends.find((one) => one.fault)?.fault;
    return {
      overlay: route.deployed.unit,
      resource: resourceId(route.resource),
      url: urlOf(route),
      host: route.host || '*',
      path: route.path || '/',
      match: describeMatch(route),
      backend: describeTarget(route),
      exposure: exposureIn(snapshot, route),
      tls: tlsOf(route),
      className: route.className ?? null,
      entry: route.traefik ? entryOf(route) : foreignEntryOf(route),
      middlewares: route.middlewares.map(({ reference }) => reference),
      priority: route.priority ?? null,
      upgradesOnly: route.redirect?.scheme === 'https' && route.redirect.hostname === undefined,
      fault: fault?.message ?? shadows.get(route) ?? null,
    };
  };
  return new Map(routes.map((route) => [route, summarize(route)]));
});

export function summarizeRoutes(snapshot: Snapshot): RouteSummary[] {
  return [...routeSummaries(snapshot).values()];
}
