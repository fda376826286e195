import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { isKind } from '@ws-shared/routing';
import { itemPaths, namespaceOf } from '../reading.js';

export interface ServiceReference {
  name: string;
  /** Missing when it is only decided as the route is applied. */
  namespace: string | undefined;
  port: unknown;
  path: FieldPath;
}

function ofIngress(ingress: Resource): ServiceReference[] {
  const backends = itemPaths(ingress, ['spec', 'rules'])
    .flatMap((rule) => itemPaths(ingress, [...rule, 'http', 'paths']))
    .map((entry) => [...entry, 'backend']);
  return [['spec', 'defaultBackend'], ...backends].flatMap((backend) => {
    const path = [...backend, 'service'];
    const service = field(ingress, ...path);
    const name = textAt(service, 'name');
    const port = textAt(service, 'port', 'name') ?? field(service, 'port', 'number');
    return name === undefined ? [] : { name, namespace: namespaceOf(ingress), port, path };
  });
}

function ofHttpRoute(route: Resource): ServiceReference[] {
  return listAt(route, 'spec', 'rules').flatMap((rule, index) =>
    listAt(rule, 'backendRefs').flatMap((backend, entry) => {
      const name = textAt(backend, 'name');
      const isService =
        (textAt(backend, 'kind') ?? 'Service') === 'Service' && !textAt(backend, 'group');
      if (name === undefined || !isService) return [];
      return {
        name,
        namespace: textAt(backend, 'namespace') ?? namespaceOf(route),
        port: field(backend, 'port'),
        path: ['spec', 'rules', index, 'backendRefs', entry],
      };
    }),
  );
}

/** The Services that a route object names, with their namespaces as written. */
export function serviceReferences(resource: Resource): ServiceReference[] {
  if (isKind(resource, 'Ingress')) return ofIngress(resource);
  return isKind(resource, 'HTTPRoute') ? ofHttpRoute(resource) : [];
}
