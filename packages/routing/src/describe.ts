import { memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import { NGINX_PREFIX } from './guards/controllers.js';
import { describeMatcher } from './matchers/matcher.js';
import type { Backend, Place, Route } from './route.js';
import { reachedBindings } from './traefik/entrypoints.js';

/** The route's address, such as `https://shop.example.com/api`. The host is `*` when any will do. */
export function urlOf(route: Route): string {
  const { protocol, scheme, tls, host, path } = route;
  if (protocol !== 'http') return `${protocol}://${host || '*'}${protocol === 'grpc' ? path : ''}`;
  const schemes = (route.bindings.length > 0 ? reachedBindings(route) : []).map(
    (binding) => binding.scheme,
  );
  const isSecure =
    tls !== undefined || (schemes.length > 0 && schemes.every((one) => one === 'https'));
  return `${scheme ?? (isSecure ? 'https' : 'http')}://${host || '*'}${path || '/'}`;
}

export function describeBackend({ kind, namespace, name, port }: Backend): string {
  if (name.includes('@')) return name;
  const target = `${namespace}/${name}${port === undefined ? '' : `:${port}`}`;
  return kind === 'Service' ? target : `${kind} ${target}`;
}

/**
 * Where the route sends requests, such as `shop/api:8080`, `shop/a:80 (90%), shop/b:80 (10%)` or
 * `301 redirect to https`.
 */
export function describeTarget({ backends, redirect, children }: Route): string {
  if (redirect) {
    const place = [redirect.scheme, redirect.hostname].filter(Boolean).join('://');
    return `${redirect.status} redirect${place && ` to ${place}`}`;
  }
  if (children.length > 0)
    return [...new Set(children.map(({ resource }) => resourceId(resource)))].join(', ');
  if (backends.length <= 1) return backends.map(describeBackend)[0] ?? 'no backend';
  const total = backends.reduce((sum, { weight }) => sum + weight, 0);
  return backends
    .map(
      (backend) => `${describeBackend(backend)} (${Math.round((100 * backend.weight) / total)}%)`,
    )
    .join(', ');
}

/** What the route matches, such as `Prefix /api` or `Exact /login if method=POST`. */
export function describeMatch({
  pathType,
  path,
  matcher,
  isDefaultBackend,
  protocol,
  parent,
}: Route): string {
  if (isDefaultBackend) return 'defaultBackend';
  if (protocol !== 'http' && protocol !== 'grpc') return `${protocol.toUpperCase()} connections`;
  const pattern = matcher.host?.by === 'pattern' ? [matcher.host] : [];
  const extras = [...pattern, ...matcher.conditions].map(describeMatcher);
  const own = `${pathType} ${path || '/'}${extras.length > 0 ? ` if ${extras.join(' and ')}` : ''}`;
  return parent ? `${own} under ${describeMatch(parent)}` : own;
}

/** A key that is equal for routes that do the same with a request. */
export const treatmentOf = memoized((route: Route): string => {
  const steps = [route.steps, ...route.backends.map(({ middlewares }) => middlewares)].flat();
  // A filter or an annotation has no name of its own, and one that replaces a prefix depends on the route's own.
  const filters = steps
    .filter(({ type, reference }) => type === reference || reference.startsWith(NGINX_PREFIX))
    .map(({ settings }) => [settings, settings.path && route.path]);
  return JSON.stringify([
    describeTarget(route),
    route.failing?.status,
    steps.map(({ reference }) => reference),
    filters,
  ]);
});

/** Whether it makes no difference which of the two gets a request. */
export function treatsAlike(a: Route, b: Route): boolean {
  return treatmentOf(a) === treatmentOf(b);
}

/** The entry of its object that a route is made from. */
export function placeOf({ deployed, field }: Route): Place {
  return { subject: deployed, path: field };
}
