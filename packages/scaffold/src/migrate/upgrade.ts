import { isIngress } from '@ws-shared/core/transform';
import { field, isRecord, listAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { withValueAt } from '../yaml/index.js';

const INGRESS_API = 'networking.k8s.io/v1';

function upgradeBackend(backend: unknown): unknown {
  if (!isRecord(backend) || backend.serviceName === undefined) return backend;
  const { serviceName: name, servicePort, ...rest } = backend;
  // A port's name has a letter in it, so "80" can only have meant the number.
  const port = /^\d+$/.test(String(servicePort))
    ? { number: Number(servicePort) }
    : { name: servicePort };
  return { service: servicePort == null ? { name } : { name, port }, ...rest };
}

/** Converts a v1beta1 Ingress as the API server did. Anything else is returned as it is. */
export function upgraded(resource: Resource): Resource {
  if (!isIngress(resource) || !resource.apiVersion.endsWith('/v1beta1')) return resource;
  let result: unknown = { ...resource, apiVersion: INGRESS_API };
  const set = (path: FieldPath, value: unknown): void => {
    result = withValueAt(result, path, value);
  };
  const fallback = field(resource, 'spec', 'backend');
  if (fallback != null) {
    set(['spec', 'defaultBackend'], upgradeBackend(fallback));
    set(['spec', 'backend'], undefined);
  }
  listAt(resource, 'spec', 'rules').forEach((rule, ruleIndex) =>
    listAt(rule, 'http', 'paths').forEach((route, index) => {
      const path = ['spec', 'rules', ruleIndex, 'http', 'paths', index];
      set([...path, 'backend'], upgradeBackend(field(route, 'backend')));
      set([...path, 'pathType'], field(route, 'pathType') ?? 'ImplementationSpecific');
    }),
  );
  return result as Resource;
}
