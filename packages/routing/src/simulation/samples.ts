// A request that a route is meant to take.
import { textAt } from '@ws-shared/manifests';
import { matchesPattern, patternError } from '../matchers/patterns.js';
import { lineage } from '../protection.js';
import type { Route } from '../route.js';
import { parseUrl, type Request } from './request.js';

const SPECIAL = /[\\^$.*+?()[\]{}|]/;

/** ingress-nginx reads the paths of an Ingress as patterns if it has one of these annotations. */
export function hasNginxPattern({ kind, resource, path, traefik }: Route): boolean {
  const annotation = (name: string): string | undefined =>
    textAt(resource, 'metadata', 'annotations', `nginx.ingress.kubernetes.io/${name}`);
  const isOn = annotation('use-regex') === 'true' || annotation('rewrite-target') !== undefined;
  return kind === 'Ingress' && !traefik && isOn && SPECIAL.test(path);
}

/** A path that the pattern matches, if its fixed start or a short ending after that gives one. */
function matching(pattern: string): string {
  const [start = ''] = pattern.replace(/^\^/, '').split(SPECIAL);
  const paths = ['', '/', 'a', '/a', '1'].map((end) => (start || '/') + end);
  if (patternError(pattern) !== undefined) return '';
  return paths.find((path) => matchesPattern(pattern, path)) ?? '';
}

function samplePath(route: Route): string {
  const { by, value } = route.matcher.path;
  if (hasNginxPattern(route)) return matching(`^${route.path}`);
  return by === 'pattern' ? matching(value) : value;
}

export function sampleRequest(route: Route, scheme: string): Request | undefined {
  const paths = lineage(route).map(samplePath);
  const path = paths.reduce((longest, one) => (one.length > longest.length ? one : longest), '/');
  const parts = parseUrl(`${scheme}://${route.host.replace('*', 'any') || 'any.invalid'}${path}`);
  return parts && { ...parts, method: 'GET', headers: new Map() };
}
