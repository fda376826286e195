import { readFiles } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { planRenameIngress } from '../../src/index.js';
import { addIngress, applyAsync, build, consumer, service } from '../consumer.js';

function shop() {
  const root = consumer({
    'shop/base/kustomization.yaml': 'resources: [services.yaml]\n',
    'shop/base/services.yaml': `# The shop\n${service('web')}---\n${service('api')}`,
    'shop/overlays/lab/kustomization.yaml': `resources: [../../base]
patches:
  - path: type.yaml
  - target: { kind: Service, name: web }
    patch: '- { op: add, path: /metadata/labels, value: { tier: edge } }'
`,
    'shop/overlays/lab/type.yaml':
      'apiVersion: v1\nkind: Service\nmetadata: { name: web, namespace: shop }\nspec: { type: NodePort }\n',
    'other/kustomization.yaml': 'resources: [service.yaml]\n',
    'other/service.yaml': service('web'),
  });
  addIngress(root, {
    service: 'web',
    overlays: ['shop'],
    environments: ['local', 'lab'],
    paths: ['/', '/api=api'],
  });
  return root;
}

const named = (resources, kind) => resources.filter((resource) => resource.kind === kind);

test('the entry, its Service with its patches, and its host are renamed', async () => {
  const root = shop();
  const { urls, secrets } = await applyAsync(root, planRenameIngress, {
    name: 'web',
    newName: 'store',
  });
  const built = build(root, 'shop/overlays/lab');
  expect(named(built, 'Service')).toMatchObject([
    { metadata: { name: 'api' } },
    { metadata: { name: 'store', labels: { tier: 'edge' } }, spec: { type: 'NodePort' } },
  ]);
  const [{ metadata, spec }] = named(built, 'Ingress');
  expect(metadata.name).toBe('store-ingress');
  expect(spec.rules[0].http.paths.map(({ backend }) => backend.service.name)).toEqual([
    'store',
    'api',
  ]);
  const overlay = 'shop/overlays/lab';
  expect(urls).toHaveLength(4);
  expect(urls).toContainEqual({
    overlay,
    from: 'https://web.lab.local.example.com/api',
    to: 'https://store.lab.local.example.com/api',
  });
  expect(secrets).toEqual([
    {
      overlay,
      from: 'shop/web-ingress-lab-local-example-tls',
      to: 'shop/store-ingress-lab-local-example-tls',
    },
  ]);
  expect(readFiles(root)).toMatchObject({
    'shop/base/services.yaml': `# The shop\n${service('store')}---\n${service('api')}`,
    'other/service.yaml': service('web'),
  });
});

test('one environment alone can be renamed only if it keeps the Service that the other needs', async () => {
  const root = shop();
  const request = { name: 'web', newName: 'store', environments: ['lab'] };
  await expect(applyAsync(root, planRenameIngress, request)).rejects.toThrow(
    'sends requests to the Service web too',
  );
  await applyAsync(root, planRenameIngress, { ...request, keepService: true });
  expect(named(build(root, 'shop/overlays/lab'), 'Ingress')).toMatchObject([
    {
      metadata: { name: 'store-ingress' },
      spec: {
        rules: [
          {
            host: 'store.lab.local.example.com',
            http: { paths: [{ backend: { service: { name: 'web' } } }, {}] },
          },
        ],
      },
    },
  ]);
});

test.each([
  ['api', 'has a Service "api" already'],
  ['Not_Valid', 'with the name "Not_Valid"'],
])('the new name %s is refused', async (newName, words) => {
  await expect(applyAsync(shop(), planRenameIngress, { name: 'web', newName })).rejects.toThrow(
    words,
  );
});

test('a new host leaves the Ingress of another Service its name and its certificate', async () => {
  const root = consumer();
  const entry = { service: 'shop-api', hostName: 'shop', namespace: 'shop' };
  addIngress(root, { ...entry, overlays: ['web/overlays/lab'] });
  const plan = await applyAsync(root, planRenameIngress, { name: 'shop', newName: 'store' });
  expect(plan.urls.map(({ to }) => to)).toEqual(['https://store.lab.local.example.com/']);
  expect(plan.secrets).toEqual([]);
});
