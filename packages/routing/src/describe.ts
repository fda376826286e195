import type { Backend, Route } from './model/route.js';

/** Such as `https://shop.example.com/api`; the host is `*` when any will do. */
export function urlOf({ scheme, tls, entrypoints, host, path }: Route): string {
  const isSecure = tls !== undefined || entrypoints.join() === 'websecure';
  return `${scheme ?? (isSecure ? 'https' : 'http')}://${host || '*'}${path || '/'}`;
}

function describeBackend({ kind, namespace, name, port }: Backend): string {
  const target = `${namespace}/${name}${port === undefined ? '' : `:${port}`}`;
  return kind === 'Service' ? target : `${kind} ${target}`;
}

/** Such as `shop/api:8080`, `shop/a:80 (90%), shop/b:80 (10%)` or `301 redirect to https`. */
export function describeTarget({ backends, redirect }: Route): string {
  if (redirect) {
    const place = [redirect.scheme, redirect.hostname].filter(Boolean).join('://');
    return `${redirect.status} redirect${place && ` to ${place}`}`;
  }
  if (backends.length <= 1) return backends.map(describeBackend)[0] ?? 'no backend';
  const total = backends.reduce((sum, { weight }) => sum + weight, 0);
  return backends
    .map(
      (backend) => `${describeBackend(backend)} (${Math.round((100 * backend.weight) / total)}%)`,
    )
    .join(', ');
}

/** Such as `Prefix /api` or `Exact /login if method=POST`. */
export function describeMatch({ pathType, path, conditions, isDefaultBackend }: Route): string {
  if (isDefaultBackend) return 'defaultBackend';
  const extras = conditions.map(({ on, name, value, isPattern }) => {
    const subject = on === 'method' ? name : `${on} ${name}`;
    return `${subject}${isPattern ? '~' : '='}${value}`;
  });
  return `${pathType} ${path || '/'}${extras.length > 0 ? ` if ${extras.join(' and ')}` : ''}`;
}

/** Whether it makes no difference which of the two gets a request. */
export function treatsAlike(a: Route, b: Route): boolean {
  const treatment = (route: Route): string =>
    JSON.stringify([
      describeTarget(route),
      route.failing?.status,
      route.middlewares.map(({ reference }) => reference),
    ]);
  return treatment(a) === treatment(b);
}
