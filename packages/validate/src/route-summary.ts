import {
  describeMatch,
  describeShadow,
  describeTarget,
  shadowsOf,
  urlOf,
  type Exposure,
  type Route,
} from '@ws-shared/routing';
import { resourceId } from '@ws-shared/manifests';
import { routesOfScope, type Scope } from '@ws-shared/rules';
import { exposureIn } from './routes/scopes.js';

/** A route in the words that reports and diffs show. */
export interface RouteSummary {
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
  /** The certificate's Secret, `default certificate`, or null without TLS. */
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

function entryOf({ gateway, entrypoints }: Route): string {
  if (gateway === undefined) return entrypoints.toSorted().join(', ') || 'every entrypoint';
  const { namespace, name, listener } = gateway;
  return `Gateway ${namespace}/${name}${listener === undefined ? '' : ` (${listener})`}`;
}

function foreignEntryOf(route: Route): string {
  const owner = `class ${route.className}`;
  return route.gateway ? `${entryOf(route)}, ${owner}` : owner;
}

export function summarizeRoutes(scope: Scope): RouteSummary[] {
  const routes = routesOfScope(scope);
  const shadows = new Map(
    shadowsOf(routes).map((one) => [one.hidden, `it ${describeShadow(one)}`]),
  );
  return routes.map((route) => {
    const fault =
      route.dropped ?? route.failing?.fault ?? route.backends.find((one) => one.fault)?.fault;
    return {
      overlay: route.subject.overlay,
      resource: resourceId(route.resource),
      url: urlOf(route),
      host: route.host || '*',
      path: route.path || '/',
      match: describeMatch(route),
      backend: describeTarget(route),
      exposure: exposureIn(scope, route, route.subject),
      tls: route.tls ? (route.tls.secretName ?? 'default certificate') : null,
      className: route.className ?? null,
      entry: route.traefik ? entryOf(route) : foreignEntryOf(route),
      middlewares: route.middlewares.map(({ reference }) => reference),
      priority: route.priority ?? null,
      upgradesOnly: route.redirect?.scheme === 'https' && route.redirect.hostname === undefined,
      fault: fault?.message ?? shadows.get(route) ?? null,
    };
  });
}
