export type Manifest = Record<string, unknown>;

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function manifest(apiVersion: string, kind: string, name: string, body: Manifest): Manifest {
  const { annotations, ...rest } = body;
  return { apiVersion, kind, metadata: { name, annotations }, ...rest };
}

export function deployment(name: string, spec: Manifest): Manifest {
  return manifest('apps/v1', 'Deployment', name, { spec });
}

export function workload(name: string): Manifest {
  const probe = { httpGet: { path: '/healthz', port: 'http' }, periodSeconds: 10 };
  const container = {
    name: 'app',
    image: `registry.example.com/${name}:1.0.0`,
    ports: [{ name: 'http', containerPort: 8080 }],
    env: times(12, (index) => ({ name: `SETTING_${index}`, value: `${name}-${index}` })),
    envFrom: [{ configMapRef: { name } }],
    livenessProbe: probe,
    readinessProbe: probe,
    resources: { requests: { cpu: '50m', memory: '64Mi' }, limits: { memory: '256Mi' } },
  };
  return deployment(name, {
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { serviceAccountName: name, containers: [container] },
    },
  });
}

export function service(name: string): Manifest {
  const ports = [{ name: 'http', port: 80, targetPort: 'http' }];
  return manifest('v1', 'Service', name, { spec: { selector: { app: name }, ports } });
}

export function access(name: string): Manifest[] {
  const group = 'rbac.authorization.k8s.io';
  const rules = [{ apiGroups: [''], resources: ['configmaps', 'pods'], verbs: ['get', 'list'] }];
  return [
    manifest('v1', 'ServiceAccount', name, {}),
    manifest(`${group}/v1`, 'Role', name, { rules }),
    manifest(`${group}/v1`, 'RoleBinding', name, {
      roleRef: { apiGroup: group, kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name }],
    }),
  ];
}

export function ingress(name: string, backend: string, router: Record<string, string>): Manifest {
  const annotations = Object.fromEntries(
    Object.entries(router).map(([key, value]) => [
      `traefik.ingress.kubernetes.io/router.${key}`,
      value,
    ]),
  );
  const path = {
    path: '/',
    pathType: 'Prefix',
    backend: { service: { name: backend, port: { name: 'http' } } },
  };
  return manifest('networking.k8s.io/v1', 'Ingress', name, {
    annotations,
    spec: {
      ingressClassName: 'traefik',
      rules: [{ host: 'app.example.com', http: { paths: [path] } }],
    },
  });
}

/** An operator's CRD: where most of a real repository's bytes are. */
export function definition(name: string, fields: number): Manifest {
  const property = (index: number): [string, Manifest] => [
    `field${index}`,
    {
      type: 'string',
      description: `Setting ${index} of ${name}. ${'It tunes the operator. '.repeat(8).trim()}`,
    },
  ];
  const properties = {
    spec: { type: 'object', properties: Object.fromEntries(times(fields, property)) },
  };
  const schema = { openAPIV3Schema: { type: 'object', properties } };
  return manifest(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    `things.${name}.example.com`,
    {
      spec: {
        group: `${name}.example.com`,
        names: { kind: 'Thing', plural: 'things' },
        scope: 'Namespaced',
        versions: [{ name: 'v1', served: true, storage: true, schema }],
      },
    },
  );
}

export function dashboard(name: string): string {
  const panel = (id: number): Manifest => ({
    id,
    title: `${name} ${id}`,
    gridPos: { h: 8, w: 12, x: 0, y: id * 8 },
    targets: [{ expr: `sum(rate(http_requests_total{app="${name}",route="/${id}"}[5m]))` }],
  });
  return JSON.stringify({ title: name, panels: times(60, panel) }, null, 2);
}
