import { toYaml, toYamlStream } from '@ws-shared/manifests';

const SHARED = '../../../../libs/workspace-shared';

const service = (name: string): object => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { ports: [{ name: 'http', port: 8080 }] },
});

function ingress(name: string, host: string, metadata: object = {}): object {
  const backend = { service: { name, port: { name: 'http' } } };
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, ...metadata },
    spec: { rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }] },
  };
}

function base(name: string, ...resources: object[]): Record<string, string> {
  return {
    [`apps/${name}/base/kustomization.yaml`]: toYaml({ namespace: name, resources: ['all.yaml'] }),
    [`apps/${name}/base/all.yaml`]: toYamlStream(resources),
  };
}

/** What the user writes by hand, before any command. */
export const HAND_WRITTEN = {
  ...base('shop', service('web'), service('api')),
  ...base('blog', service('blog')),
  ...base('docs', service('docs')),
  ...base(
    'wiki',
    service('wiki'),
    ingress('wiki', 'wiki', { labels: { 'ingress.ctoaas.co/managed': 'true' } }),
  ),
  'apps/old/overlays/lab/kustomization.yaml': toYaml({ resources: ['all.yaml'] }),
  'apps/old/overlays/lab/all.yaml': toYamlStream([
    ingress('old', 'old.lab.local.example.com', { namespace: 'old' }),
  ]),
  'apps/seed/overlays/local/kustomization.yaml': toYaml({
    resources: ['application.yaml'],
    components: [`${SHARED}/kustomize/components/argocd-branch-targetrevision`],
    configMapGenerator: [{ name: 'argocd-branch-targetrevision', literals: ['targetRevision=x'] }],
  }),
  'apps/seed/overlays/local/application.yaml': toYaml({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'seed', labels: { 'argocd-branch-targetrevision': 'true' } },
    spec: {
      project: 'default',
      source: { repoURL: 'https://git.example.com/other.git', path: 'x', targetRevision: 'main' },
      destination: { server: 'https://kubernetes.default.svc' },
    },
  }),
  'values.yaml': toYaml({ ingresses: [{ service: { name: 'web' } }] }),
  'ws-shared.yaml': toYaml({
    version: 1,
    environments: {
      local: {
        values: {
          domains: { localDomainSuffix: 'local.test', publicDomainSuffix: 'public.test' },
          tls: { enabled: true, selfSigned: true },
        },
        namespaces: {
          tools: {
            packages: {
              'traefik-ingress': {
                enabled: true,
                values: { ingresses: [{ service: { name: 'whoami', port: { number: 80 } } }] },
              },
            },
          },
        },
      },
      edge: {
        values: { domains: { localDomainSuffix: 'edge.example.com' }, gateway: { enabled: true } },
      },
    },
  }),
};

/** The commands with which a release makes the rest of the consumer. */
export const SCAFFOLDING = [
  'add environment lab --domain lab.local.example.com --public-domain lab.example.com --issuer letsencrypt --allow 10.0.0.0/8 --sso http://sso.auth.svc/verify',
  'add ingress web --overlay apps/shop --env local,lab --access public --path / --path /api=api:8080',
  'add ingress api --overlay apps/shop/overlays/lab --sso',
  'add ingress blog --overlay apps/blog --env edge --port 8080',
  'add ingress docs --overlay apps/docs --env local,lab --shared',
  'add overlay apps/wiki --env local,lab --component',
  'generate',
];

/** Run in this order on the consumer, each with `--json`. Later steps build on earlier ones. */
export const STEPS = [
  'generate --check',
  'validate',
  'routes --env lab',
  'route https://web.lab.example.com/api --env lab',
  'route https://wbe.lab.example.com --env lab',
  'route http://blog.edge.example.com --env edge',
  'render -f values.yaml --env lab',
  'transform apps/wiki/base/all.yaml --env lab',
  'migrate apps/old',
  'certs --dry-run',
  'init --dry-run',
  'add environment prod --domain prod.example.com --dry-run',
  'add overlay apps/blog --env lab --dry-run',
  'add ingress web --overlay apps/shop/overlays/lab --port 9 --update',
  'add ingress blog --overlay apps/blog --env local',
  'affected --base HEAD',
  'diff --base HEAD',
  'validate --affected --base HEAD',
  'status',
  'list-versions',
  'update --dry-run --no-validate',
  'pin v1.1.0 --no-validate',
  'doctor',
  'dev test --only charts',
  'dev commit -m Edit',
  'dev push --dry-run',
  'sync --dry-run',
];
