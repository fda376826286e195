// Short ways to write the objects that routing tests need.
import { routesOf } from '@ws-shared/routing';
import { describeTrace, requestFor, simulate } from '@ws-shared/routing/matching';
import { snapshotOf } from '@ws-shared/routing/snapshot';

export const GATEWAY_API = 'gateway.networking.k8s.io/v1';
export const TRAEFIK_API = 'traefik.io/v1alpha1';
export const ROUTER = 'traefik.ingress.kubernetes.io/router.';

export function object(apiVersion, kind, name, spec?, metadata = {}) {
  return { apiVersion, kind, metadata: { name, namespace: 'shop', ...metadata }, spec };
}

export const toService = (name, port = { number: 80 }) => ({ service: { name, port } });

/** `paths` are `[host, pathType, path, service or backend]`; `router` holds `router.*` annotations. */
export function ingress(name, paths, { router = {}, ...spec } = {}) {
  const rules = paths.map(([host, pathType, path, target]) => {
    const backend = typeof target === 'string' ? toService(target) : target;
    return { host, http: { paths: [{ pathType, path, backend }] } };
  });
  const annotations = Object.fromEntries(
    Object.entries(router).flatMap(([key, value]) =>
      value === undefined ? [] : [[ROUTER + key, value]],
    ),
  );
  return object('networking.k8s.io/v1', 'Ingress', name, { rules, ...spec }, { annotations });
}

export function gateway(name, listeners, namespace = 'shop') {
  const spec = { gatewayClassName: 'traefik', listeners };
  return object(GATEWAY_API, 'Gateway', name, spec, { namespace });
}

export function httpRoute(name, hostnames, rules, parentRefs = [{ name: 'edge' }]) {
  return object(GATEWAY_API, 'HTTPRoute', name, { parentRefs, hostnames, rules });
}

export function rule(type, value, service, match = {}) {
  return {
    matches: [{ path: { type, value }, ...match }],
    backendRefs: [{ name: service, port: 80 }],
  };
}

export function ingressRoute(name, routes, spec = {}) {
  return object(TRAEFIK_API, 'IngressRoute', name, { routes, ...spec });
}

export function middleware(name, spec) {
  return object(TRAEFIK_API, 'Middleware', name, spec);
}

/** `settings` are an environment's, as `ws-shared.yaml` states them. */
export function cluster(resources, settings = {}, rest = {}) {
  return snapshotOf(resources, { environment: { name: 'lab', values: {}, ...settings }, ...rest });
}

export const routesIn = (resources, settings?) => routesOf(cluster(resources, settings));

/** Where a request goes among `resources`; `outcome` is as `route` words it. */
export function ask(resources, url, { settings, method, headers, from, ...options } = {}) {
  const trace = simulate(
    cluster(resources, settings),
    requestFor(url, { method, headers, from }),
    options,
  );
  return { ...trace, outcome: describeTrace(trace) };
}
