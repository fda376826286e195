import { RULES } from '../src/index.js';
import { checkSnapshot } from './declared.js';

export const ROUTER = 'traefik.ingress.kubernetes.io/router.';
export const ISSUER = { 'cert-manager.io/cluster-issuer': 'letsencrypt' };
export const MANAGED = { 'ingress.ctoaas.co/managed': 'true' };

export function ingress(name, options = {}) {
  const { hosts = ['shop.example.com'], path = '/', pathType = 'Prefix', service = name } = options;
  const { port = { name: 'http' }, labels, annotations, entrypoints, className, tls } = options;
  const paths = [{ path, pathType, backend: { service: { name: service, port } } }];
  return structuredClone({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: {
      name,
      namespace: 'namespace' in options ? options.namespace : 'shop',
      labels,
      annotations: {
        ...annotations,
        ...(entrypoints && { [`${ROUTER}entrypoints`]: entrypoints }),
      },
    },
    spec: {
      ingressClassName: className,
      rules: hosts.map((host) => ({ host, http: { paths } })),
      tls,
    },
  });
}

export function httpRoute(name, { hosts = ['shop.example.com'], parent, rule } = {}) {
  return {
    apiVersion: 'gateway.networking.k8s.io/v1',
    kind: 'HTTPRoute',
    metadata: { name, namespace: 'shop' },
    spec: {
      parentRefs: [{ name: 'public', namespace: 'traefik', sectionName: 'https', ...parent }],
      hostnames: hosts,
      rules: [{ backendRefs: [{ name, port: 80 }], ...rule }],
    },
  };
}

export function service(
  name,
  namespace,
  spec = { ports: [{ name: 'http', port: 80, targetPort: 8080 }] },
) {
  return { apiVersion: 'v1', kind: 'Service', metadata: { name, namespace }, spec };
}

export function middleware(name, namespace, spec = { compress: {} }) {
  return {
    apiVersion: 'traefik.io/v1alpha1',
    kind: 'Middleware',
    metadata: { name, namespace },
    spec,
  };
}

/** `units` is one unit's resources, or several units' by name. */
export function clusterOf(units, { values, generated, elsewhere = [], ...rest } = {}) {
  const byName = Array.isArray(units) ? { app: units } : units;
  const resources = Object.entries(byName).flatMap(([unit, list]) =>
    list.map((resource) => ({ unit, resource, generated })),
  );
  return {
    cluster: 'lab',
    isDeployed: false,
    units: Object.keys(byName),
    resources,
    unseen: [],
    environment: values && { name: 'lab', values },
    elsewhere: {
      resources: [...resources, ...elsewhere.map((resource) => ({ unit: 'elsewhere', resource }))],
      unseen: [],
    },
    ...rest,
  };
}

/** A function that runs one rule. */
export function checker(id) {
  const rules = RULES.filter((rule) => rule.id === id);
  if (rules.length === 0) throw new Error(`There is no rule ${id}.`);
  return (units, options) => {
    const { findings, notChecked } = checkSnapshot(clusterOf(units, options), { rules });
    return {
      findings,
      messages: findings.map(({ message }) => message),
      fixes: findings.map(({ fix }) => fix),
      notChecked: notChecked.length,
      reasons: notChecked.map(({ reason }) => reason),
    };
  };
}
