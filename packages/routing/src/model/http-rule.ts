import type { Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { middlewareReference } from '@ws-shared/core/naming';
import { noSuchPort, notAService } from './faults.js';
import { mapOf, mapsOf, namespaceOf, numberOf, textOf, wordOf, type Fields } from './fields.js';
import { GATEWAY_GROUP, type Inventory } from './inventory.js';
import type { Backend, Fault, Route } from './route.js';

const TRAEFIK_FILTERS = new Set<unknown>([
  'RequestRedirect',
  'RequestHeaderModifier',
  'ResponseHeaderModifier',
  'URLRewrite',
]);

function isGranted(backend: Backend, from: string, inventory: Inventory): boolean {
  return inventory.all('ReferenceGrant').some((grant) => {
    const spec = mapOf(grant.spec);
    return (
      namespaceOf(grant) === backend.namespace &&
      mapsOf(spec.from).some(
        ({ group, kind, namespace }) =>
          group === GATEWAY_GROUP && kind === 'HTTPRoute' && namespace === from,
      ) &&
      mapsOf(spec.to).some(
        ({ kind, name }) => kind === backend.kind && (name ?? backend.name) === backend.name,
      )
    );
  });
}

function faultOf(
  backend: Backend,
  route: Resource,
  field: FieldPath,
  inventory: Inventory,
): Fault | undefined {
  const from = route.metadata?.namespace;
  const { kind, namespace, name } = backend;
  if (from && namespace !== from && !isGranted(backend, from, inventory)) {
    return {
      code: 'no-reference-grant',
      field: [...field, 'namespace'],
      message: `no ReferenceGrant lets HTTPRoutes of namespace ${from} use ${kind} ${namespace}/${name}`,
      fix: `Add a ReferenceGrant to namespace ${namespace}, from HTTPRoute in ${from} to ${kind} ${name}.`,
    };
  }
  if (kind === 'TraefikService') return undefined;
  if (kind !== 'Service') return notAService(backend, field);
  const isPortWrong = backend.port === undefined || inventory.lacksPort(backend);
  return isPortWrong ? noSuchPort(backend, field) : undefined;
}

function isMiddleware({ type, extensionRef }: Fields): boolean {
  const { group, kind } = mapOf(extensionRef);
  return type === 'ExtensionRef' && group === 'traefik.io' && kind === 'Middleware';
}

function redirectOf(filters: Fields[]): Route['redirect'] {
  const filter = filters.find(({ type }) => type === 'RequestRedirect');
  if (filter === undefined) return undefined;
  const { statusCode, scheme, hostname, port } = mapOf(filter.requestRedirect);
  return {
    status: numberOf(statusCode) ?? 302,
    scheme: textOf(scheme),
    hostname: textOf(hostname),
    port: numberOf(port),
  };
}

function failureOf(filters: Fields[], backends: Backend[], field: FieldPath): Route['failing'] {
  const odd = filters.findIndex((one) => !TRAEFIK_FILTERS.has(one.type) && !isMiddleware(one));
  if (odd >= 0) {
    const fault: Fault = {
      code: 'unsupported-filter',
      field: [...field, 'filters', odd],
      message: `Traefik does not support this ${wordOf(filters[odd]?.type)} filter`,
      fix: 'Remove it, or use a Traefik Middleware in its place.',
    };
    return { status: 500, fault };
  }
  if (redirectOf(filters)) return undefined;
  const [first] = backends;
  if (first === undefined) {
    const message = 'the rule has no backend with a weight above 0, and no redirect';
    return { status: 503, fault: { code: 'no-backend', field, message, fix: 'Add a backend.' } };
  }
  return first.fault && backends.every(({ fault }) => fault)
    ? { status: 500, fault: first.fault }
    : undefined;
}

/** What a rule of an HTTPRoute does with the requests that it matches. */
export function actionOf(
  route: Resource,
  rule: Fields,
  field: FieldPath,
  inventory: Inventory,
): Pick<Route, 'backends' | 'middlewares' | 'redirect' | 'failing'> {
  const filters = mapsOf(rule.filters);
  const redirect = redirectOf(filters);
  const middlewares = filters.filter(isMiddleware).map(({ extensionRef }) => {
    const name = textOf(mapOf(extensionRef).name) ?? '';
    return inventory.middleware(middlewareReference(namespaceOf(route), name));
  });
  const backends = mapsOf(rule.backendRefs)
    .map((reference, index): Backend => {
      const backend = {
        kind: textOf(reference.kind) ?? 'Service',
        name: textOf(reference.name) ?? '',
        namespace: textOf(reference.namespace) ?? namespaceOf(route),
        port: numberOf(reference.port),
        weight: numberOf(reference.weight) ?? 1,
      };
      const fault = faultOf(backend, route, [...field, 'backendRefs', index], inventory);
      return { ...backend, fault };
    })
    .filter(({ weight }) => weight > 0);

  return { backends, middlewares, redirect, failing: failureOf(filters, backends, field) };
}
