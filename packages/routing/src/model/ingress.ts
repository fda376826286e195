import type { Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { routerSettingsOf } from './annotations.js';
import { noSuchPort, notAService } from './faults.js';
import { mapOf, mapsOf, namespaceOf, numberOf, textOf, textsOf, type Fields } from './fields.js';
import type { Inventory } from './inventory.js';
import type { Backend, Fault, PathType, Route } from './route.js';

function ignoredDefault(field: FieldPath): Fault {
  return {
    code: 'default-backend-ignored',
    field,
    message: 'Traefik ignores the defaultBackend of an Ingress that has rules',
    fix: 'Add a Prefix path "/" for that backend, or give it an Ingress without rules.',
  };
}

function matchesNothing(field: FieldPath): Fault {
  const message = 'Traefik ignores a rule that has neither a host nor a path';
  return { code: 'matches-nothing', field, message, fix: 'Give it the path "/".' };
}

function backendOf(fields: Fields, namespace: string): Backend {
  const { kind, name, port } = mapOf(fields.resource ?? fields.service);
  return {
    kind: fields.resource ? (textOf(kind) ?? 'resource') : 'Service',
    name: textOf(name) ?? '',
    namespace,
    port: textOf(mapOf(port).name) ?? numberOf(mapOf(port).number),
    weight: 1,
  };
}

function classOf(ingress: Resource, inventory: Inventory): Pick<Route, 'className' | 'controller'> {
  const className =
    textOf(mapOf(ingress.spec).ingressClassName) ??
    textOf(mapOf(ingress.metadata?.annotations)['kubernetes.io/ingress.class']);
  if (className === undefined) return { controller: 'traefik' };
  const ingressClass = inventory.find('IngressClass', className);
  if (ingressClass === undefined) {
    return { className, controller: className.includes('traefik') ? 'traefik' : 'unknown' };
  }
  const isTraefik = mapOf(ingressClass.spec).controller === 'traefik.io/ingress-controller';
  return { className, controller: isTraefik ? 'traefik' : 'other' };
}

/** The first entry that covers a host, else the first without hosts. Indexed: there may be thousands. */
function certificatesOf(spec: Fields): (host: string) => Route['tls'] {
  const entries = mapsOf(spec.tls);
  const unnamed = entries.find(({ hosts }) => textsOf(hosts).length === 0);
  const firstByName = new Map<string, number>();
  for (const [index, { hosts }] of entries.entries()) {
    for (const name of textsOf(hosts)) if (!firstByName.has(name)) firstByName.set(name, index);
  }

  return (host) => {
    const covering = [host, host.replace(/^[^.]+\./, '*.')];
    const first = Math.min(...covering.map((name) => firstByName.get(name) ?? Infinity));
    const entry = entries[first] ?? unnamed;
    return entry && { secretName: textOf(entry.secretName) };
  };
}

function pathTypeOf(given: unknown): PathType {
  return given === 'Exact' || given === 'Prefix' ? given : 'ImplementationSpecific';
}

export function ingressRoutes(resource: Resource, inventory: Inventory): Route[] {
  const spec = mapOf(resource.spec);
  const namespace = namespaceOf(resource);
  const router = routerSettingsOf(resource);
  const certificateFor = certificatesOf(spec);
  const shared = {
    kind: 'Ingress' as const,
    resource,
    namespace,
    conditions: [],
    ...classOf(resource, inventory),
    entrypoints: router.entrypoints,
    scheme: router.tls ? ('https' as const) : undefined,
    middlewares: router.middlewares.map((reference) => inventory.middleware(reference)),
    priority: router.priority,
    pathMatcher: router.pathMatcher,
  };

  const served = (
    host: string,
    given: unknown,
    field: FieldPath,
    fault?: Fault,
  ): Pick<Route, 'host' | 'tls' | 'backends' | 'dropped'> => {
    const fields = mapOf(given);
    const backend = backendOf(fields, namespace);
    let dropped = router.fault ?? fault;
    if (fields.resource) dropped ??= notAService(backend, [...field, 'resource']);
    else if (inventory.lacksPort(backend)) dropped ??= noSuchPort(backend, [...field, 'service']);
    const tls = certificateFor(host) ?? (router.tls ? {} : undefined);
    return { host, tls, backends: [backend], dropped };
  };

  const rules = mapsOf(spec.rules);
  const routes = rules.flatMap((rule, ruleIndex) =>
    mapsOf(mapOf(rule.http).paths).map((entry, pathIndex): Route => {
      const field = ['spec', 'rules', ruleIndex, 'http', 'paths', pathIndex];
      const host = textOf(rule.host)?.toLowerCase() ?? '';
      const path = textOf(entry.path) ?? '';
      const fault = host === '' && path === '' ? matchesNothing(field) : undefined;
      return {
        ...shared,
        ...served(host, entry.backend, [...field, 'backend'], fault),
        field,
        path,
        pathType: pathTypeOf(entry.pathType),
        isDefaultBackend: false,
      };
    }),
  );
  if (!spec.defaultBackend) return routes;
  const field = ['spec', 'defaultBackend'];
  const fallback: Route = {
    ...shared,
    ...served('', spec.defaultBackend, field, rules.length > 0 ? ignoredDefault(field) : undefined),
    field,
    path: '/',
    pathType: 'Prefix',
    isDefaultBackend: true,
    priority: -(2 ** 31),
  };
  return [...routes, fallback];
}
