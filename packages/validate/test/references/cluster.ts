// A healthy cluster as plain objects, by the file that holds each.
import { toYaml } from '@ws-shared/manifests';

export const REPO = 'https://git.example.com/gitops.git';
export const ROUTER = 'traefik.ingress.kubernetes.io/router.';
export const GATEWAY_API = 'gateway.networking.k8s.io/v1';
export const TRAEFIK_API = 'traefik.io/v1alpha1';

export const object = (apiVersion, kind, name, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});

function workload(kind, name, labels, pod) {
  const selector = { matchLabels: { ...labels } };
  const template = { metadata: { labels: { ...labels } }, spec: pod };
  return object('apps/v1', kind, name, { spec: { selector, template } });
}

const ROUTES = {
  Ingress: ({ name, host, service }) =>
    object(
      'networking.k8s.io/v1',
      'Ingress',
      name,
      {
        spec: {
          ingressClassName: 'edge',
          tls: [{ hosts: [host], secretName: `${name}-tls` }],
          rules: [
            {
              host,
              http: {
                paths: [
                  {
                    path: '/',
                    pathType: 'Prefix',
                    backend: { service: { name: service, port: { number: 80 } } },
                  },
                ],
              },
            },
          ],
        },
      },
      {
        annotations: {
          'cert-manager.io/cluster-issuer': 'acme',
          [`${ROUTER}entrypoints`]: 'websecure',
          [`${ROUTER}tls.options`]: `${name}-strict@kubernetescrd`,
          [`${ROUTER}middlewares`]: `traefik-gzip@kubernetescrd,${name}-${name}-headers@kubernetescrd`,
        },
      },
    ),
  HTTPRoute: ({ name, host, service }) =>
    object(GATEWAY_API, 'HTTPRoute', name, {
      spec: {
        parentRefs: [{ name: 'public', namespace: 'traefik', sectionName: 'http' }],
        hostnames: [host],
        rules: [
          {
            filters: [
              {
                type: 'ExtensionRef',
                extensionRef: { group: 'traefik.io', kind: 'Middleware', name: `${name}-headers` },
              },
            ],
            backendRefs: [{ name: service, port: 80 }],
          },
        ],
      },
    }),
  IngressRoute: ({ name, host, service }) =>
    object(TRAEFIK_API, 'IngressRoute', name, {
      spec: {
        entryPoints: ['web'],
        routes: [
          {
            kind: 'Rule',
            match: `Host(\`${host}\`)`,
            middlewares: [{ name: `${name}-headers` }],
            services: [{ name: service, port: 80 }],
          },
        ],
      },
    }),
};

export function application(name, { routeKind, workloadKind, port, isSecretExternal }) {
  const [host, service] = [`${name}.example.com`, `${name}-web`];
  const secret = isSecretExternal
    ? object('external-secrets.io/v1', 'ExternalSecret', `${name}-keys`, { spec: {} })
    : object('v1', 'Secret', `${name}-keys`, { stringData: { token: 'not-a-real-token' } });
  const fromTraefik = {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'traefik' } },
  };
  const files = {
    route: ROUTES[routeKind]({ name, host, service }),
    middleware: object(TRAEFIK_API, 'Middleware', `${name}-headers`, {
      spec: { headers: { frameDeny: true } },
    }),
    service: object('v1', 'Service', service, {
      spec: { selector: { app: name }, ports: [{ name: 'http', port: 80, targetPort: 'http' }] },
    }),
    workload: workload(
      workloadKind,
      name,
      { app: name },
      {
        serviceAccountName: `${name}-runner`,
        containers: [
          {
            name: 'main',
            image: 'registry.example.com/app:1',
            ports: [{ name: 'http', containerPort: port }],
            volumeMounts: [{ name: 'keys', mountPath: '/keys' }],
            env: [
              {
                name: 'MODE',
                valueFrom: { configMapKeyRef: { name: `${name}-settings`, key: 'mode' } },
              },
            ],
          },
        ],
        volumes: [{ name: 'keys', secret: { secretName: `${name}-keys` } }],
      },
    ),
    settings: object('v1', 'ConfigMap', `${name}-settings`, {
      data: { mode: 'fast', colour: 'red' },
    }),
    secret,
    tlsOption: object(TRAEFIK_API, 'TLSOption', 'strict', { spec: { minVersion: 'VersionTLS13' } }),
    account: object('v1', 'ServiceAccount', `${name}-runner`),
    policy: object('networking.k8s.io/v1', 'NetworkPolicy', name, {
      spec: { podSelector: {}, ingress: [{ from: [fromTraefik], ports: [{ port: 'http' }] }] },
    }),
  };
  return { name, host, files };
}

export function platform() {
  const args = [
    '--entryPoints.web.address=:8000',
    '--entryPoints.websecure.address=:8443',
    '--entryPoints.websecure.http.tls=true',
    '--providers.kubernetesingress',
    '--providers.kubernetescrd',
    '--providers.kubernetesgateway',
  ];
  const listener = {
    name: 'http',
    port: 8000,
    protocol: 'HTTP',
    allowedRoutes: { namespaces: { from: 'All' } },
  };
  const files = {
    workload: workload(
      'Deployment',
      'traefik',
      { app: 'traefik' },
      {
        containers: [{ name: 'traefik', image: 'traefik:v3.7.1', args }],
      },
    ),
    ingressClass: object('networking.k8s.io/v1', 'IngressClass', 'edge', {
      spec: { controller: 'traefik.io/ingress-controller' },
    }),
    gatewayClass: object(GATEWAY_API, 'GatewayClass', 'edge', {
      spec: { controllerName: 'traefik.io/gateway-controller' },
    }),
    gateway: object(GATEWAY_API, 'Gateway', 'public', {
      spec: { gatewayClassName: 'edge', listeners: [listener] },
    }),
    middleware: object(TRAEFIK_API, 'Middleware', 'gzip', { spec: { compress: {} } }),
    issuer: object('cert-manager.io/v1', 'ClusterIssuer', 'acme', { spec: { selfSigned: {} } }),
  };
  return { name: 'traefik', files };
}

/** Each application is a folder that Argo CD deploys to the namespace of its name. */
export function filesOf(applications) {
  return Object.fromEntries(
    applications.flatMap(({ name, files }) => {
      const spec = {
        project: 'default',
        source: { repoURL: REPO, path: `apps/${name}`, targetRevision: 'main' },
        destination: { server: 'https://kubernetes.default.svc', namespace: name },
        syncPolicy: { syncOptions: ['CreateNamespace=true'] },
      };
      const deployer = object(
        'argoproj.io/v1alpha1',
        'Application',
        name,
        { spec },
        { namespace: 'argocd' },
      );
      return [
        [`argocd/${name}.yaml`, toYaml(deployer)],
        ...Object.entries(files).map(([file, content]) => [
          `apps/${name}/${file}.yaml`,
          toYaml(content),
        ]),
      ];
    }),
  );
}
