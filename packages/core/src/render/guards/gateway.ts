import type { FieldPath, Problem } from '@ws-shared/problems';
import { ANNOTATIONS } from '../../naming.js';
import type { HostGroup } from '../resolve/host-groups.js';
import { foreignNamespace, type Path } from '../resolve/paths.js';
import type { ResolvedEntry } from '../resolve/entry.js';

// Limits of the HTTPRoute CRD.
const MAX_ITEMS = 16;
const MAX_PATH_LENGTH = 1024;
const PATH = /^(?:[-A-Za-z0-9/._~!$&'()*+,;=:@]|%[0-9a-fA-F]{2})+$/;

function unportable(path: FieldPath, reason: string, fix: string): Problem {
  return { path, message: `cannot become an HTTPRoute: ${reason}`, fix };
}

function* pathProblems(entry: ResolvedEntry, path: Path): Iterable<Problem> {
  const { at } = path;
  if (path.pathType === 'ImplementationSpecific') {
    yield unportable(
      [...at, 'pathType'],
      'ImplementationSpecific has no portable meaning',
      'Use Prefix or Exact.',
    );
  }
  if (!PATH.test(path.path) || path.path.length > MAX_PATH_LENGTH) {
    yield unportable(
      [...at, 'path'],
      `a path has at most ${MAX_PATH_LENGTH} characters, all valid in a URL`,
      'Percent-encode the others.',
    );
  }
  if (path.host) {
    yield unportable(
      [...at, 'host'],
      'its paths hold for all of its hosts',
      'Give each host an entry of its own.',
    );
  }
  if (path.given.resource) {
    yield unportable([...at, 'resource'], 'only a Service is a portable backend', 'Use a Service.');
  } else if (!path.port.number) {
    const owner = path.given.service?.port ? at : entry.at;
    yield unportable(
      [...owner, 'service', 'port'],
      `a backend needs a port number, not only the name "${path.port.name}"`,
      "Give the Service's port as port.number, or set defaultServicePort.number for the environment.",
    );
  }
  if (!entry.namespace && foreignNamespace(path, '')) {
    yield unportable(
      [...entry.at, 'service', 'namespace'],
      "a ReferenceGrant names the route's namespace",
      'Name the namespace.',
    );
  }
}

export function* gatewayProblems(
  entry: ResolvedEntry,
  groups: readonly HostGroup[],
): Iterable<Problem> {
  const { at } = entry;
  for (const path of entry.paths) yield* pathProblems(entry, path);
  if (entry.defaultBackend) {
    yield unportable(
      entry.defaultBackend.at,
      'there is no default backend',
      'Use a Prefix path of "/".',
    );
  }
  if (entry.hosts.some(({ name }) => name === '')) {
    yield unportable([...at, 'domains', 'hosts'], 'a route needs a host', 'Name the host.');
  }
  for (const key of entry.annotations.keys()) {
    if (key === ANNOTATIONS.entrypoints || key === ANNOTATIONS.routerTls) continue;
    if (!key.startsWith('traefik.ingress.kubernetes.io/')) continue;
    yield unportable(
      [...at, 'annotations'],
      `Traefik reads ${key} only on an Ingress`,
      'Remove it. List middlewares under traefik.router.middlewares.',
    );
  }
  for (const { value: name } of entry.middlewares.filter(({ value }) => value.includes('@'))) {
    yield unportable(
      [...at, 'traefik', 'router', 'middlewares'],
      `a filter cannot name ${name}`,
      "Name a Middleware in the route's namespace.",
    );
  }
  const counts = groups.flatMap((group) => [group.hosts.length, group.middlewares.length]);
  if (Math.max(entry.paths.length, ...counts) > MAX_ITEMS) {
    yield unportable(
      at,
      `it has more than ${MAX_ITEMS} paths, hosts or middlewares`,
      'Split the entry.',
    );
  }
}
