// A repository with two clusters and a folder of samples, which the real `validate` reports on.
import { toYaml } from '@ws-shared/manifests';
import { git, tempDir, writeFiles } from '@ws-shared/testkit';
import { validate } from '@ws-shared/validate';
import { formatReport } from '../src/formats/index.js';
import { context, ingress } from './samples.js';

const REMOTE = 'https://git.example.com/estate.git';
export const LONG_NAME = 'external-webhooks-server-for-the-storefront-and-its-partners';

const documents = (...objects) => objects.map((object) => toYaml(object)).join('---\n');

const object = (apiVersion, kind, namespace, name, spec) => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  spec,
});

const service = (namespace, name, ...ports) =>
  object('v1', 'Service', namespace, name, {
    ports: ports.map((port) => ({ name: `p${port}`, port })),
  });

const middleware = (name, spec) => object('traefik.io/v1alpha1', 'Middleware', 'shop', name, spec);

function route(name, host, { namespace = 'shop', port = 80, to = 'web', via = [], tls }) {
  return object('traefik.io/v1alpha1', 'IngressRoute', namespace, name, {
    entryPoints: [tls ? 'websecure' : 'web'],
    routes: [
      {
        kind: 'Rule',
        match: `Host(\`${host}\`)`,
        middlewares: via.map((one) => ({ name: one })),
        services: [{ name: to, port }],
      },
    ],
    ...(tls && { tls }),
  });
}

const application = (name, cluster, source) =>
  object('argoproj.io/v1alpha1', 'Application', 'argocd', name, {
    project: 'default',
    source: { repoURL: REMOTE, targetRevision: 'HEAD', ...source },
    destination: { name: cluster, namespace: 'shop' },
    syncPolicy: { syncOptions: ['CreateNamespace=true'] },
  });

const chart = (name, values = {}) =>
  application(name, 'lab', {
    repoURL: 'https://charts.example.com',
    chart: name,
    targetRevision: '1.0.0',
    helm: { valuesObject: values },
  });

const TRAEFIK_ARGUMENTS = [
  '--entrypoints.web.address=:80',
  '--entrypoints.websecure.address=:443',
  '--entrypoints.websecure.http.middlewares=shop-bouncer@kubernetescrd',
  '--experimental.plugins.home-made.moduleName=example.com/home-made',
  '--experimental.plugins.home-made.version=v1.0.0',
  '--providers.file.directory=/mounted',
  '--providers.kubernetescrd',
  '--providers.kubernetesingress',
];

const tls = { secretName: 'wildcard' };

function filesWith(paths: Record<string, string>) {
  const samples = Array.from({ length: 12 }, (_, index) =>
    ingress(`sample${index}`, `sample${index}.example.com`, { 'no-slash': 'web' }),
  );
  return {
    'argocd/apps.yaml': documents(
      application('shop', 'prod', { path: 'prod' }),
      application('tools', 'lab', { path: 'lab' }),
      chart('grafana', { ingress: { enabled: true, hosts: ['grafana.example.com'] } }),
      chart('loki'),
      chart('tempo'),
    ),
    'ws-shared.yaml': toYaml({
      environments: { prod: { values: { domains: { publicDomainSuffix: 'example.com' } } } },
    }),
    'prod/traefik.yaml': documents(
      object('apps/v1', 'Deployment', 'shop', 'traefik', {
        selector: { matchLabels: { app: 'traefik' } },
        template: {
          metadata: { labels: { app: 'traefik' } },
          spec: {
            containers: [{ name: 'traefik', image: 'traefik:v3.6.0', args: TRAEFIK_ARGUMENTS }],
          },
        },
      }),
      middleware('bouncer', { plugin: { 'home-made': { enabled: true } } }),
    ),
    'a-samples/kustomization.yaml': 'resources: [ingress.yaml]\n',
    'a-samples/ingress.yaml': documents(...samples),
    'lab/tools.yaml': documents(service('shop', 'tools', 80)),
    'prod/ingress.yaml': documents(ingress('api', 'api.example.com', paths)),
    'prod/routes.yaml': documents(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'workshop' } },
      service('shop', 'web', 80, 9090),
      service('shop', LONG_NAME, 80),
      service('shop', 'legacy', 8080),
      service('shop', 'preview', 8080),
      service('workshop', 'web', 80),
      middleware('https', { redirectScheme: { scheme: 'https' } }),
      middleware('sso', { forwardAuth: { address: 'https://sso.example.com' } }),
      middleware('gzip', { compress: {} }),
      middleware('guarded', { chain: { middlewares: [{ name: 'sso' }, { name: 'gzip' }] } }),
      object('cert-manager.io/v1', 'Issuer', 'shop', 'own', { selfSigned: {} }),
      object('cert-manager.io/v1', 'Certificate', 'shop', 'wildcard', {
        secretName: 'wildcard',
        dnsNames: ['*.example.com'],
        issuerRef: { name: 'own' },
      }),
      route('shop-http', 'shop.example.com', { via: ['https'] }),
      route('shop', 'shop.example.com', { via: ['guarded'], tls }),
      route('metrics', 'metrics.example.com', { port: 9090, via: ['login@file'], tls }),
      route('hooks', 'hooks.example.com', { to: LONG_NAME, tls }),
      route('workshop', 'workshop.example.com', { namespace: 'workshop' }),
    ),
  };
}

async function reportOn(root: string, base?: string): Promise<string> {
  const options = { offline: true, base, describes: 'effects' };
  const { report, snapshots, places, diff } = await validate(root, options);
  return formatReport('html', report, context({ root, snapshots, places, diff }));
}

/** `/old` is broken at first. Then a change moves its line and breaks `/new` as well. */
export async function clusterReports(): Promise<{ before: string; after: string }> {
  const root = tempDir(filesWith({ '/': 'web', '/old': 'legacy' }));
  git(root, 'init');
  git(root, 'remote', 'add', 'origin', REMOTE);
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'Start');
  const before = await reportOn(root);
  const changed = filesWith({ '/': 'web', '/old': 'legacy', '/new': 'preview' })[
    'prod/ingress.yaml'
  ];
  writeFiles(root, { 'prod/ingress.yaml': `# A comment moves every line.\n${changed}` });
  return { before, after: await reportOn(root, 'HEAD') };
}
