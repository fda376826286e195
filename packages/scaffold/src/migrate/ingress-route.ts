import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '@ws-shared/collections';
import { ANNOTATIONS, middlewareReference } from '@ws-shared/core/naming';
import { entriesAt, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { formatFieldPath, type FieldPath } from '@ws-shared/problems';
import { ANNOTATION_PREFIX, isKind, routesOf, type Route } from '@ws-shared/routing';
import { snapshotOf } from '@ws-shared/routing/snapshot';
import { compact } from '../yaml/index.js';
import { giveUp } from './model.js';
import { upgraded } from './upgrade.js';

const KEEP = 'Keep it as an IngressRoute.';
const CLASS_ANNOTATION = 'kubernetes.io/ingress.class';
/** The annotations that do nothing on an IngressRoute, but would on an Ingress. */
const DORMANT_ANNOTATION =
  /^(?:cert-manager\.io\/|kubernetes\.io\/tls-acme$|traefik\.ingress\.kubernetes\.io\/)/;
/** Settings of a backend that change nothing at these values. */
const BACKEND_DEFAULTS: Record<string, unknown> = {
  kind: 'Service',
  passHostHeader: true,
  scheme: 'http',
  weight: 1,
};

export function isIngressRoute(resource: Resource): boolean {
  return isKind(resource, 'IngressRoute');
}

function allowOnly(
  resource: Resource,
  path: FieldPath,
  isAllowed: (key: string, value: unknown) => boolean,
): void {
  const [key] =
    entriesAt(resource, ...path).find(
      ([name, value]) => value !== null && !isAllowed(name, value),
    ) ?? [];
  if (key !== undefined)
    giveUp(`chart values cannot express ${formatFieldPath([...path, key])}`, KEEP);
}

function refuseOtherFields(resource: Resource): void {
  const among =
    (...keys: string[]) =>
    (key: string) =>
      keys.includes(key);
  allowOnly(resource, ['spec'], among('entryPoints', 'routes', 'tls', 'ingressClassName'));
  allowOnly(resource, ['spec', 'tls'], among('secretName', 'certResolver', 'options'));
  const dormant = entriesAt(resource, 'metadata', 'annotations').find(([key]) =>
    DORMANT_ANNOTATION.test(key),
  );
  if (dormant)
    giveUp(`its annotation ${dormant[0]} does nothing now, but would on an Ingress`, 'Remove it.');
  const routes = listAt(resource, 'spec', 'routes');
  for (const [index, route] of routes.entries()) {
    const path = ['spec', 'routes', index];
    allowOnly(
      resource,
      path,
      among('kind', 'match', 'syntax', 'priority', 'middlewares', 'services'),
    );
    if (listAt(route, 'services').length !== 1)
      giveUp(`${formatFieldPath(path)} has not exactly one Service`, KEEP);
    allowOnly(resource, [...path, 'services', 0], (key, value) =>
      key === 'namespace'
        ? value === resource.metadata?.namespace
        : key === 'name' || key === 'port' || BACKEND_DEFAULTS[key] === value,
    );
    for (const key of ['middlewares', 'priority']) {
      if (isDeepStrictEqual(field(route, key), field(routes[0], key))) continue;
      giveUp(
        `its routes differ in their ${key}, which an Ingress sets once for all`,
        'Split it into an IngressRoute for each.',
      );
    }
  }
}

/** How an Ingress's annotation names a Middleware or TLSOption. */
function traefikName(resource: Resource, reference: unknown): string {
  const name = textAt(reference, 'name') ?? '';
  if (name.includes('@')) return name;
  const namespace = textAt(reference, 'namespace') ?? resource.metadata?.namespace;
  if (namespace) return middlewareReference(namespace, name);
  return giveUp(
    `it has no namespace, which an Ingress needs in order to name ${name}`,
    'Give it one.',
  );
}

function ingressPath({ matcher, resource, field: path }: Route): object {
  const { host, conditions } = matcher;
  if (host?.by !== 'whole' || matcher.path.by === 'pattern' || conditions.length > 0) {
    giveUp(`the rule of ${formatFieldPath(path)} is more than a host and a path`, KEEP);
  }
  const service = field(resource, ...path.slice(0, 3), 'services', 0);
  const port = field(service, 'port');
  return {
    path: matcher.path.value || '/',
    pathType: matcher.path.by === 'whole' ? 'Exact' : 'Prefix',
    backend: {
      service: {
        name: field(service, 'name'),
        port: typeof port === 'number' ? { number: port } : { name: port },
      },
    },
  };
}

function fromIngressRoute(resource: Resource): Resource {
  refuseOtherFields(resource);
  const routes = routesOf(snapshotOf([resource]));
  const unread = routes.flatMap(({ faults }) => faults).find(({ code }) => code.endsWith('-rule'));
  if (unread || routes.length === 0)
    giveUp(unread?.message ?? 'it has no route', unread?.fix ?? 'Remove it.');
  const rules = [...groupBy(routes, ({ host }) => host)].map(([host, own]) => ({
    host,
    http: { paths: own.map(ingressPath) },
  }));
  const [first, tls] = [
    field(resource, 'spec', 'routes', 0),
    field(resource, 'spec', 'tls') ?? undefined,
  ];
  const options = field(tls, 'options');
  const annotations = {
    ...resource.metadata?.annotations,
    [CLASS_ANNOTATION]: undefined,
    [ANNOTATIONS.entrypoints]: listAt(resource, 'spec', 'entryPoints').join(',') || undefined,
    [ANNOTATIONS.routerTls]: tls && 'true',
    [ANNOTATIONS.priority]: field(first, 'priority') ? String(field(first, 'priority')) : undefined,
    [ANNOTATIONS.middlewares]:
      listAt(first, 'middlewares')
        .map((it) => traefikName(resource, it))
        .join(',') || undefined,
    [`${ANNOTATION_PREFIX}router.tls.certresolver`]: textAt(tls, 'certResolver'),
    [`${ANNOTATION_PREFIX}router.tls.options`]: options
      ? traefikName(resource, options)
      : undefined,
  };
  return compact({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { ...resource.metadata, annotations },
    spec: {
      ingressClassName:
        textAt(resource, 'spec', 'ingressClassName') ??
        textAt(resource, 'metadata', 'annotations', CLASS_ANNOTATION) ??
        'traefik',
      tls: tls && [{ hosts: rules.map(({ host }) => host), secretName: textAt(tls, 'secretName') }],
      rules,
    },
  }) as Resource;
}

/** An Ingress or IngressRoute as a networking.k8s.io/v1 Ingress. Gives up if none says the same. */
export function asIngress(resource: Resource): Resource {
  return isIngressRoute(resource) ? fromIngressRoute(resource) : upgraded(resource);
}
