import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { expect, test } from 'vitest';
import {
  built,
  consumer,
  entriesOf,
  handWritten,
  kustomization,
  LAB,
  migrate,
  OVERLAY,
  ownFiles,
  plain,
  service,
} from './repositories.js';

const ROUTER = 'traefik.ingress.kubernetes.io/router.';
const to = (match, more = {}) => ({
  kind: 'Rule',
  match,
  services: [{ name: 'web', port: 80 }],
  ...more,
});
const ingressRoute = (name, routes, spec = {}) => ({
  apiVersion: 'traefik.io/v1alpha1',
  kind: 'IngressRoute',
  metadata: { name, namespace: 'shop' },
  spec: { entryPoints: ['websecure'], routes, tls: { secretName: 'wildcard' }, ...spec },
});
const overlayOf = (...resources) => ({
  [`${OVERLAY}/kustomization.yaml`]: kustomization({ resources: ['all.yaml'] }),
  [`${OVERLAY}/all.yaml`]: toYamlStream([service('web'), ...resources]),
});

test('an IngressRoute of hosts and paths becomes an entry', async () => {
  const gzip = {
    apiVersion: 'traefik.io/v1alpha1',
    kind: 'Middleware',
    metadata: { name: 'gzip', namespace: 'shop' },
    spec: { compress: {} },
  };
  const middlewares = [{ name: 'gzip' }];
  const routes = [
    to(`Host(\`web.${LAB}\`)`, { middlewares }),
    to(`Host(\`web.${LAB}\`) && Path(\`/health\`)`, { middlewares }),
  ];
  const root = consumer(overlayOf(gzip, ingressRoute('web', routes)));
  const { ingresses, notes } = await migrate(root);
  expect(ingresses).toMatchObject([
    { resource: 'IngressRoute/shop/web', to: 'chart', derivedIn: [OVERLAY] },
  ]);
  expect(notes.join()).toContain('delete the old one');
  const after = built(root, OVERLAY);
  expect(after.map(({ kind }) => kind).sort()).toEqual(['Ingress', 'Middleware', 'Service']);
  expect(after.find(({ kind }) => kind === 'Ingress')).toMatchObject({
    metadata: {
      annotations: {
        [`${ROUTER}entrypoints`]: 'websecure',
        [`${ROUTER}middlewares`]: 'shop-gzip@kubernetescrd',
      },
    },
    spec: {
      tls: [{ secretName: 'wildcard' }],
      rules: [
        {
          host: `web.${LAB}`,
          http: {
            paths: [
              { path: '/', pathType: 'Prefix' },
              { path: '/health', pathType: 'Exact' },
            ],
          },
        },
      ],
    },
  });
});

test('one that values cannot express, or that would change who answers, is left with the next step', async () => {
  const host = (name) => `Host(\`${name}.${LAB}\`)`;
  const padded = ingressRoute('rival', [
    to(`${host('ranked')} && Method(\`GET\`)`, { services: [{ name: 'web', port: 'http' }] }),
  ]);
  const left = [
    ['more than a host and a path', padded],
    ['would change the answer to https://ranked', ingressRoute('ranked', [to(host('ranked'))])],
    [
      'cannot express spec.routes[0].services[0].scheme',
      ingressRoute('tls', [
        to(host('a'), { services: [{ name: 'web', port: 80, scheme: 'https' }] }),
      ]),
    ],
    [
      'differ in their priority',
      ingressRoute('two', [to(host('b')), to(host('c'), { priority: 5 })]),
    ],
    [
      'cannot express spec.tls.domains',
      ingressRoute('acme', [to(host('d'))], { tls: { domains: [{ main: LAB }] } }),
    ],
  ];
  const { changes, ingresses } = await migrate(
    consumer(overlayOf(...left.map(([, resource]) => resource))),
  );
  expect(changes).toEqual([]);
  expect(ingresses).toMatchObject(
    left.map(([words]) => ({ to: null, reason: expect.stringContaining(words) })),
  );
  for (const { reason } of ingresses) expect(reason).toMatch(/\. [A-Z].*\.$/);
});

test('where Flux deploys, no helmCharts are written, but the component is', async () => {
  const root = consumer({
    ...overlayOf(handWritten('web', [`web.${LAB}`])),
    'clusters/lab/shop.yaml': toYaml({
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata: { name: 'shop', namespace: 'flux-system' },
      spec: {
        interval: '10m',
        prune: true,
        path: `./${OVERLAY}`,
        sourceRef: { kind: 'GitRepository', name: 'flux-system' },
      },
    }),
  });
  expect(await migrate(root)).toMatchObject({
    changes: [],
    ingresses: [
      {
        to: null,
        reason: `Flux deploys ${OVERLAY}, and cannot build helmCharts. Use --to managed.`,
      },
    ],
  });
  expect((await migrate(root, 'managed')).ingresses).toMatchObject([{ to: 'managed' }]);
});

test("a release takes its environment's values, unless that would move a host", async () => {
  const release = kustomization({
    helmGlobals: { chartHome: '../../../libs/workspace-shared/helm' },
    helmCharts: [
      {
        name: 'traefik-ingress',
        releaseName: 'routes',
        valuesInline: {
          domains: { localDomainSuffix: LAB },
          tls: { enabled: true, issuer: 'staging' },
          ingresses: [{ service: { name: 'web', namespace: 'shop' } }],
        },
      },
    ],
  });
  const misnamed = 'seed/overlays/local/kustomization.yaml';
  const root = consumer({
    [`${OVERLAY}/kustomization.yaml`]: `${release}resources: [api.yaml]\n`,
    [`${OVERLAY}/api.yaml`]: toYaml(plain('api', 'api.example.org')),
    [misnamed]: release,
  });
  const { releases, ingresses } = await migrate(root);
  expect(releases).toMatchObject([
    {
      file: misnamed,
      line: 5,
      environment: null,
      reason: expect.stringMatching(/local would move the host web\.lab.*"overlays" of lab/),
    },
    { release: 'routes', environment: 'lab', reason: null },
  ]);
  expect(ingresses).toMatchObject([{ to: 'chart' }]);
  expect(ownFiles(root)[misnamed]).toBe(release);
  expect(ownFiles(root)[`${OVERLAY}/kustomization.yaml`]).not.toContain('localDomainSuffix');
  expect(entriesOf(root, OVERLAY)).toHaveLength(2);
  expect(built(root, OVERLAY).at(-1)).toMatchObject({
    metadata: { annotations: { 'cert-manager.io/cluster-issuer': 'staging' } },
    spec: { rules: [{ host: `web.${LAB}` }] },
  });
});
