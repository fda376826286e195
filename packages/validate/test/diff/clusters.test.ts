import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { commitAll, git, writeFiles } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { diff } from '../../src/diff/index.js';
import {
  application,
  CLUSTER,
  clusterRepo,
  edit,
  LOGIN,
  middleware,
  remoteChart,
  route,
  SAMPLE,
} from '../cluster.js';

const sinceHead = (root) => diff(root, { base: 'HEAD' }, { offline: true });
const statuses = ({ overlays }) =>
  Object.fromEntries(overlays.map((one) => [one.path, one.status]));
const brief = ({ routes }) =>
  routes.map(({ change, broken, lostProtection, causes, before, after }) =>
    [
      broken ? 'broken' : lostProtection ? 'unprotected' : change,
      (after ?? before).url.slice('http://'.length),
      ...causes.map(({ file }) => file),
    ].join(' '),
  );
const both = (what, file) =>
  ['admin', 'shop'].map((name) =>
    [what, `${name}.example.com/`, ...(file ? [file] : [])].join(' '),
  );

describe('routes that break', () => {
  it.each([
    ['infra/login.yaml', 'name: login', 'name: sso', 'infra/login.yaml'],
    ['shop/service.yaml', 'name: shop', 'name: store', 'shop/service.yaml'],
    ['shop/service.yaml', 'targetPort: http', 'targetPort: web', 'shop/service.yaml'],
    ['shop/service.yaml', 'app: shop', 'app: store', 'shop/service.yaml'],
    ['shop/kustomization.yaml', '- settings.yaml\n', '', 'shop/deployment.yaml'],
    ['argocd/kustomization.yaml', '- infra.yaml', '# - infra.yaml', 'infra/login.yaml'],
  ])('when %s loses %j', async (file, from, to, cause) => {
    const root = clusterRepo();
    edit(root, file, from, to);
    expect(brief(await sinceHead(root))).toEqual(both('broken', cause));
  });

  it('when another unit drops the claim that their pods mount', async () => {
    const claim =
      'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n';
    const volumes = '      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]\n';
    const root = clusterRepo({
      'infra/claim.yaml': claim,
      'shop/deployment.yaml': CLUSTER['shop/deployment.yaml'] + volumes,
    });
    rmSync(join(root, 'infra/claim.yaml'));
    expect(brief(await sinceHead(root))).toEqual(both('broken', 'shop/deployment.yaml'));
  });

  it('name one cause when Traefik stops allowing references across namespaces', async () => {
    const crossing = (name) =>
      toYaml({
        apiVersion: 'traefik.io/v1alpha1',
        kind: 'IngressRoute',
        metadata: { name, namespace: name },
        spec: {
          routes: [
            {
              match: `Host(\`${name}.example.org\`)`,
              services: [{ name: 'shop', namespace: 'shop', port: 80 }],
            },
          ],
        },
      });
    const root = clusterRepo({
      'ws-shared.yaml':
        'version: 1\nenvironments: {default: {traefik: {allowCrossNamespace: true}}}\n',
      'infra/a.yaml': crossing('a'),
      'infra/b.yaml': crossing('b'),
    });
    edit(root, 'ws-shared.yaml', 'true', 'false');
    const cause = { file: 'infra/a.yaml', message: expect.stringContaining('switches off') };
    expect((await sinceHead(root)).routes).toMatchObject(
      Array(2).fill({ broken: true, causes: [cause] }),
    );
  });

  it('are told although a warning was against them before', async () => {
    const root = clusterRepo();
    edit(root, 'shop/deployment.yaml', 'envFrom: [', 'envFrom: [{configMapRef: {name: by-hand}}, ');
    commitAll(root, 'Use a ConfigMap that is made by hand');
    edit(root, 'shop/service.yaml', 'app: shop', 'app: store');
    expect(brief(await sinceHead(root))).toEqual(both('broken', 'shop/service.yaml'));
  });

  it('are not those that were broken before, or whose image changes', async () => {
    const root = clusterRepo({ 'infra/login.yaml': middleware('other', LOGIN) });
    edit(root, 'shop/deployment.yaml', 'shop:1', 'shop:2');
    writeFiles(root, { 'infra/more.yaml': middleware('more', LOGIN) });
    expect(brief(await sinceHead(root))).toEqual([]);
  });
});

describe('routes that lose protection', () => {
  const chain = (...names) =>
    middleware('login', { chain: { middlewares: names.map((name) => ({ name })) } });
  const files = {
    'infra/login.yaml': chain('sso', 'zip'),
    'infra/sso.yaml': middleware('sso', LOGIN),
    'infra/zip.yaml': middleware('zip', { compress: {} }),
  };
  const open = (path) => route('shop', 'shop.example.com', { path, through: '' });

  it.each([
    [{ 'shop/ingress.yaml': open('/') }, ['unprotected shop.example.com/ shop/ingress.yaml']],
    [{ 'infra/login.yaml': chain('zip') }, both('unprotected', 'infra/login.yaml')],
    [
      { 'infra/sso.yaml': middleware('sso', { compress: {} }) },
      both('unprotected', 'infra/sso.yaml'),
    ],
    [
      { 'infra/api.yaml': open('/api').replace('name: shop\n', 'name: api\n') },
      ['unprotected shop.example.com/api infra/api.yaml'],
    ],
    [
      {
        'infra/sso.yaml': middleware('sso', {
          forwardAuth: { address: 'https://other.example.com' },
        }),
      },
      [],
    ],
  ])('are told with their cause (%#)', async (change, expected) => {
    const root = clusterRepo(files);
    writeFiles(root, change);
    expect(brief(await sinceHead(root))).toEqual(expected);
  });

  it('are only suspected where a Middleware is not in the repository', async () => {
    const root = clusterRepo({
      'shop/ingress.yaml': route('shop', 'shop.example.com', { through: 'sso@file' }),
    });
    writeFiles(root, { 'shop/ingress.yaml': open('/') });
    const result = await sinceHead(root);
    expect(brief(result)).toEqual(['changed shop.example.com/']);
    expect(result.warnings).toEqual([expect.stringContaining('may have lost its protection')]);
  });
});

describe('deployers', () => {
  it.each([
    [
      'one is commented out',
      (root) => edit(root, 'argocd/kustomization.yaml', '- shop', '# - shop'),
    ],
    ['all are deleted', (root) => rmSync(join(root, 'argocd'), { recursive: true })],
  ])('take their routes with them when %s', async (_, change) => {
    const root = clusterRepo();
    change(root);
    const result = await sinceHead(root);
    expect(brief(result)).toEqual(both('removed'));
    expect(statuses(result).shop).toBe('removed');
  });

  it('take no route with them when their own overlay breaks', async () => {
    const root = clusterRepo({ 'root.yaml': application('root', { path: 'argocd' }, 'argocd') });
    edit(root, 'argocd/kustomization.yaml', 'shop.yaml', 'shpo.yaml');
    const result = await sinceHead(root);
    expect([result.routes, statuses(result)]).toEqual([
      [],
      { argocd: 'broken', infra: 'not-compared', shop: 'not-compared' },
    ]);
  });

  it('do not lose the routes that may have moved into a chart that is not rendered', async () => {
    const root = clusterRepo();
    const release =
      'helmCharts: [{name: shop, repo: "https://charts.example.com", version: 1.0.0, namespace: shop}]\n';
    edit(root, 'shop/kustomization.yaml', /$/, release);
    expect(await sinceHead(root)).toMatchObject({
      overlays: [{ path: 'shop', status: 'unchanged' }],
      warnings: [expect.stringContaining('only a part of shop was compared')],
    });
    edit(root, 'shop/kustomization.yaml', '- ingress.yaml\n', '');
    const result = await sinceHead(root);
    expect([result.routes, statuses(result)]).toEqual([[], { shop: 'not-compared' }]);
  });

  it('change no route by following a folder that moves', async () => {
    const root = clusterRepo();
    git(root, 'mv', 'shop', 'store');
    expect(statuses(await sinceHead(root))).toMatchObject({ shop: 'broken' });
    edit(root, 'argocd/shop.yaml', 'path: shop', 'path: store');
    const result = await sinceHead(root);
    expect([result.routes, statuses(result)]).toEqual([
      [],
      { argocd: 'changed', store: 'unchanged' },
    ]);
  });

  it('leave a unit alone when its folder is deployed a second time', async () => {
    const root = clusterRepo();
    writeFiles(root, { 'again.yaml': application('again', { path: 'infra' }, 'blog') });
    const { overlays, routes } = await sinceHead(root);
    const changed = overlays.filter(({ status }) => status !== 'unchanged');
    expect([routes, changed.map(({ path, status }) => `${path} ${status}`)]).toEqual([
      [],
      ['again.yaml added', 'infra added'],
    ]);
  });

  it('show the changed host of a chart that is not rendered', async () => {
    const root = clusterRepo({ 'blog.yaml': remoteChart('blog.example.com') });
    edit(root, 'blog.yaml', 'blog.example', 'blgo.example');
    expect((await sinceHead(root)).declared).toMatchObject([
      { change: 'removed', host: 'blog.example.com', file: 'blog.yaml' },
      { change: 'added', host: 'blgo.example.com', file: 'blog.yaml' },
    ]);
  });
});

it('holds against a change only the builds that it breaks', async () => {
  const broken = 'resources: [ingress.yaml]\nspec: {}\n';
  const root = clusterRepo({ ...SAMPLE, 'old/kustomization.yaml': broken });
  edit(root, 'shop/settings.yaml', 'A: b', 'A: c');
  writeFiles(root, { 'sample/kustomization.yaml': broken });
  const { overlays } = await sinceHead(root);
  expect(overlays.filter(({ status }) => status !== 'not-compared')).toMatchObject([
    { path: 'sample', status: 'broken', undeployed: true },
    { path: 'shop', status: 'changed' },
  ]);
});

it('hides what diff.ignore names, counts it, and never hides a route', async () => {
  const ignore = ['metadata.labels.helm.sh/*', 'spec.rules', { resource: 'ConfigMap/*' }];
  const root = clusterRepo({ 'ws-shared.yaml': JSON.stringify({ diff: { ignore } }) });
  edit(root, 'shop/settings.yaml', 'A: b', 'A: c');
  edit(root, 'shop/service.yaml', '{name: shop}', '{name: shop, labels: {helm.sh/chart: a}}');
  edit(
    root,
    'shop/deployment.yaml',
    '{name: shop}',
    '{name: shop, labels: {helm.sh/chart: a, b: c}}',
  );
  edit(root, 'shop/admin.yaml', 'admin.example', 'staff.example');
  const result = await sinceHead(root);
  expect(result.overlays[0].resources).toEqual([
    {
      change: 'changed',
      resource: 'Deployment/shop/shop',
      fields: [{ field: 'metadata.labels', after: { b: 'c' } }],
    },
  ]);
  expect([result.ignored, result.routes.length]).toEqual([3, 2]);
});

it('does not take what a sparse checkout lacks for removed', async () => {
  const root = clusterRepo(SAMPLE);
  commitAll(root, 'Edit', { 'sample/ingress.yaml': route('sample', 'sample.example.com') });
  git(root, 'sparse-checkout', 'set', 'argocd', 'infra', 'shop');
  const result = await diff(root, { base: 'HEAD~' });
  expect([result.routes, statuses(result)]).toEqual([[], { sample: 'not-compared' }]);
  expect(result.warnings).toEqual([expect.stringContaining('sparse checkout')]);
});
