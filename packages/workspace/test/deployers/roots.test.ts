import { basename } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { createRepo } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { openWorkspace } from '../../src/index.js';
import {
  application,
  asFiles,
  chart,
  configMap,
  ingress,
  object,
  opened,
  repository,
  URL,
} from '../repositories.js';

const site = (name) => ({ [`${name}/all.yaml`]: ingress(name, `${name}.example.com`) });
const overlay = (folder, name) => ({
  [`${folder}/kustomization.yaml`]: { resources: ['all.yaml'] },
  [`${folder}/all.yaml`]: configMap(name),
});
const to = (destination) => ({ destination: { namespace: 'web', ...destination } });

describe('roots', () => {
  it('follows Applications to any depth, and keeps the rest apart', async () => {
    const { clusters, hosts, workspace, quote } = await opened({
      'root.yaml': application('root', 'level1'),
      'level1/next.yaml': application('next', 'level2'),
      'level2/shop.yaml': application('shop', 'shop'),
      ...site('shop'),
      ...overlay('sample', 'sample'),
    });
    expect(clusters).toEqual({
      default: ['level1', 'level2', 'root.yaml', 'shop'],
      undeployed: ['sample'],
    });
    expect(hosts).toEqual(['shop/shop shop.example.com']);
    expect(quote(await workspace.deployedBy(workspace.unit('shop')))).toBe(
      'level2/shop.yaml: path: shop',
    );
  });

  it('reports the only root if it does not parse', async () => {
    const { problems } = await opened({
      'root.yaml': `${toYaml(application('shop', 'shop'))}\tslipped: in\n`,
      ...overlay('shop', 'shop'),
    });
    expect(problems).toMatchObject([
      { file: 'root.yaml', message: expect.stringContaining('not valid YAML') },
    ]);
  });

  it.each([
    ['argoproj.io/v1alpha1', 'Aplication', 'Application'],
    ['argoproj.io/v1alpha1', 'Applicationset', 'ApplicationSet'],
    ['kustomize.toolkit.fluxcd.io/v1', 'Kustomisation', 'Kustomization'],
    ['helm.toolkit.fluxcd.io/v2', 'HelmRelase', 'HelmRelease'],
    ['argoproj.io/v1alpha1', 'AppProject', undefined],
    ['helm.cattle.io/v1', 'HelmChartConfig', undefined],
  ])('takes %s %s for a misspelling of %s, loose or deployed', async (apiVersion, kind, meant) => {
    const slip = { apiVersion, kind, metadata: { name: 'shop' }, spec: {} };
    for (const more of [{}, { 'root.yaml': application('root', 'apps') }]) {
      const files = { 'apps/shop.yaml': slip, ...overlay('shop', 'shop'), ...more };
      const { problems, quote } = await opened(files);
      expect(problems.map((one) => [quote(one), one.fix])).toEqual(
        meant ? [[`apps/shop.yaml: kind: ${kind}`, `Did you mean ${meant}?`]] : [],
      );
    }
  });

  it('takes no deployer that is unlisted, a patch, hidden, ignored or put away', async () => {
    const { clusters } = await opened({
      'argocd/kustomization.yaml':
        'resources:\n- a.yaml\n# - ../more/g.yaml\npatches:\n- path: patch.yaml\n',
      'argocd/a.yaml': application('a', 'a'),
      'argocd/b.yaml': application('b', 'b'),
      'argocd/patch.yaml': application('a', 'a'),
      'argocd/later/c.yaml': application('c', 'c'),
      'argocd/more-apps.yaml': application('more', 'nested'),
      'nested/h.yaml': application('h', 'h'),
      '.notes/d.yaml': application('d', 'd'),
      'examples/e.yaml': application('e', 'e'),
      'archive/f.yaml': application('f', 'f'),
      'more/g.yaml': application('g', 'g'),
      'ws-shared.yaml': { validate: { ignore: ['examples'] } },
      ...Object.assign({}, ...[...'abcdefgh'].map(site)),
    });
    expect(clusters).toEqual({ default: ['a', 'argocd'], undeployed: ['f'] });
  });

  it('starts from a chart of Applications, and from the values of argocd-apps', async () => {
    const dependencies = [
      { name: 'argocd-apps', version: '2.0.0', repository: 'https://charts.example.com' },
    ];
    const { spec } = application('b', 'b');
    const { hosts } = await opened({
      ...chart('bootstrap', { 'a.yaml': toYaml(application('a', '{{ .Values.path }}')) }),
      'bootstrap/values.yaml': { path: 'a' },
      ...chart('argocd', {}, { dependencies }),
      'argocd/values.yaml': { 'argocd-apps': { applications: { b: spec } } },
      ...site('a'),
      ...site('b'),
    });
    expect(hosts).toEqual(['a/a a.example.com', 'b/b b.example.com']);
  });

  it('builds only the units that may hold deployers to find the rest', async () => {
    const root = repository({ 'root.yaml': application('a', 'a'), ...overlay('a', 'a') });
    const totals = [];
    const workspace = await openWorkspace(root, { onProgress: (_, total) => totals.push(total) });
    expect([workspace.units.length, totals]).toEqual([2, []]);
  });
});

describe('cycles', () => {
  it('ends at a deployer that deploys itself, and has its objects once', async () => {
    const { clusters, snapshots } = await opened({
      'apps/kustomization.yaml': { resources: ['root.yaml', 'shop.yaml'] },
      'apps/root.yaml': application('root', 'apps'),
      'apps/shop.yaml': application('shop', 'shop'),
      ...site('shop'),
    });
    expect(clusters).toEqual({ default: ['apps', 'shop'] });
    expect(snapshots[0].resources).toHaveLength(3);
  });

  it("refuses two that deploy each other, unless one is Argo CD's own installation", async () => {
    const files = { 'one/a.yaml': application('a', 'two'), 'two/b.yaml': application('b', 'one') };
    await expect(opened(files)).rejects.toMatchObject({
      exitCode: 1,
      message: expect.stringContaining(
        'Application/argocd/a → Application/argocd/b → Application/argocd/a',
      ),
    });
    const { clusters } = await opened({ ...files, 'one/settings.yaml': configMap('argocd-cm') });
    expect(clusters).toEqual({ default: ['one', 'two'] });
  });

  it('refuses a chart that deploys itself under ever new names', async () => {
    const files = {
      'root.yaml': application('a', 'loop'),
      ...chart('loop', { 'next.yaml': toYaml(application('{{ .Release.Name }}a', 'loop')) }),
    };
    await expect(opened(files)).rejects.toThrow('a cycle that never ends');
  });

  it('refuses more than 10,000 units before it builds them', async () => {
    const sources = Array.from({ length: 101 }, () => 'shop');
    const many = Array.from({ length: 100 }, (_, index) => application(`a${index}`, sources));
    await expect(opened({ 'root.yaml': many, ...site('shop') })).rejects.toThrow(
      'more than 10,000 units',
    );
  });
});

describe('repositories', () => {
  const from = (repoURL, ...paths) => ({
    'root.yaml': paths.map((path) => application(path, { repoURL, path })),
    ...site('shop'),
    ...site('blog'),
  });

  it.each([
    'git@git.example.com:me/gitops',
    'ssh://git@git.example.com:2222/me/gitops.git',
    'HTTP://token@Git.Example.com/Me/gitops/',
  ])('knows its remote as %s', async (url) => {
    expect((await opened(from(url, 'gone'))).problems).toMatchObject([
      { file: 'root.yaml', message: 'the path gone of Application gone does not exist' },
    ]);
  });

  it('takes a fork for itself only if most of the paths are here', async () => {
    const fork = 'https://git.example.com/other/gitops';
    expect((await opened(from(fork, 'shop', 'blog', 'gone'))).hosts).toHaveLength(2);
    const other = await opened(from(fork, 'shop', 'x', 'y'));
    expect([other.hosts, other.unseen.map(({ cause }) => cause)]).toEqual([
      [],
      Array(3).fill('other-repository'),
    ]);
    const listed = {
      ...from(fork, 'shop', 'x', 'y'),
      'ws-shared.yaml': { repositories: [{ url: fork }] },
    };
    expect((await opened(listed)).hosts).toHaveLength(1);
  });

  it('is plain overlays if its deployers deploy only other repositories', async () => {
    const { clusters, workspace } = await opened({
      ...from('https://git.example.com/other/apps', 'x'),
      ...overlay('a/overlays/lab', 'a'),
    });
    expect([workspace.hasDeployers, clusters]).toEqual([false, { undeployed: ['a/overlays/lab'] }]);
  });

  it('finds a host that a mapped checkout claims too, and says when that is missing', async () => {
    const url = 'https://git.example.com/me/eda.git';
    const checkout = createRepo(
      asFiles({
        'apps/web.yaml': application('web', {
          repoURL: url,
          path: 'web',
          kustomize: { namePrefix: 'eda-' },
        }),
        'web/kustomization.yaml': { resources: ['all.yaml'] },
        'web/all.yaml': ingress('web', 'shop.example.com'),
      }),
    );
    const files = (path) => ({
      'root.yaml': [
        application('shop', 'shop'),
        application('eda', { repoURL: url, path: 'apps' }),
      ],
      'ws-shared.yaml': { repositories: [{ url, path }] },
      ...site('shop'),
    });
    const both = await opened(files(`../${basename(checkout)}`));
    expect(both.findings('duplicate-route')).toHaveLength(2);
    expect(await both.hostAt('eda-web')).toBe(
      `../${basename(checkout)}/web/all.yaml: - host: shop.example.com`,
    );
    expect((await opened(files('../nowhere'))).unseen).toMatchObject([
      { cause: 'other-repository' },
    ]);
  });
});

describe('clusters', () => {
  const sites = { ...site('a'), ...site('b') };

  it.each([
    [
      'loose roots together',
      { 'x/a.yaml': application('a', 'a'), 'y/b.yaml': application('b', 'b') },
      { default: ['a', 'b', 'x/a.yaml', 'y/b.yaml'] },
    ],
    [
      'roots under clusters/<name> apart',
      {
        'clusters/lab/a.yaml': application('a', 'a'),
        'clusters/prod/b.yaml': application('b', 'b'),
      },
      { lab: ['a', 'clusters/lab/a.yaml'], prod: ['b', 'clusters/prod/b.yaml'] },
    ],
    [
      'roots of the same Application apart',
      { 'roots/east.yaml': application('a', 'a'), 'roots/west.yaml': application('a', 'a') },
      { east: ['a (east)', 'roots/east.yaml'], west: ['a (west)', 'roots/west.yaml'] },
    ],
    [
      'destinations apart',
      {
        'root.yaml': [
          application('a', 'a', to({ name: 'edge' })),
          application('b', 'b', to({ name: 'in-cluster' })),
        ],
      },
      { edge: ['a'], default: ['b', 'root.yaml'] },
    ],
    [
      'what ws-shared.yaml says',
      {
        'root.yaml': [application('a', 'a'), application('b', 'b')],
        'ws-shared.yaml': {
          environments: { lab: { overlays: ['root.yaml'] }, prod: { overlays: ['b'] } },
        },
      },
      { lab: ['a', 'root.yaml'], prod: ['b'] },
    ],
  ])('keeps %s', async (_, files, expected) => {
    expect((await opened({ ...sites, ...files })).clusters).toEqual(expected);
  });

  it('makes a unit of each deployment of one folder', async () => {
    const { clusters, hosts } = await opened({
      'root.yaml': [application('x', 'a'), application('y', 'a')],
      ...site('a'),
    });
    expect(clusters.default).toEqual([
      'a (Application/argocd/x)',
      'a (Application/argocd/y)',
      'root.yaml',
    ]);
    expect(hosts).toEqual(['x/a a.example.com', 'y/a a.example.com']);
  });
});

describe('findings', () => {
  const project = (name) =>
    object('argoproj.io/v1alpha1', 'AppProject', name, {}, { namespace: 'argocd' });
  const creating = { syncPolicy: { syncOptions: ['CreateNamespace=true'] } };

  it('reports an object that two Applications own, but not two sources of one', async () => {
    const { findings } = await opened({
      'root.yaml': [
        application('x', 'a', to({})),
        application('y', 'a', to({})),
        application('z', ['b', 'b']),
      ],
      ...site('a'),
      ...site('b'),
    });
    expect(findings('shared-object')).toEqual(
      Array(2).fill(
        'warning: Ingress/web/a is deployed by both Application/argocd/x and Application/argocd/y',
      ),
    );
  });

  it('reports a project by the evidence', async () => {
    const apps = ['default', 'shops', 'shop', 'elsewhere'].map((name) =>
      application(name, 'a', { project: name }),
    );
    const found = async (...more) =>
      (await opened({ 'root.yaml': [...apps, ...more], ...site('a') })).findings(
        'project-not-found',
      );
    expect(await found()).toEqual([]);
    expect(await found(project('shops'))).toEqual([
      'warning: no unit defines the AppProject elsewhere',
      'error: no unit defines the AppProject shop',
    ]);
  });

  it('warns of a namespace that nothing creates', async () => {
    const { findings } = await opened({
      'root.yaml': [
        application('made', 'a', creating),
        ...['held', 'lost', 'argocd', 'default'].map((name) => application(name, 'a')),
      ],
      'ns.yaml': application('namespaces', 'namespaces'),
      'namespaces/held.yaml': object('v1', 'Namespace', 'held'),
      ...site('a'),
    });
    expect(findings('missing-namespace')).toEqual(['warning: nothing creates the namespace lost']);
  });

  it('reports an input that git ignores', async () => {
    const { problems, quote } = await opened({
      '.gitignore': '*.env\n',
      'app/kustomization.yaml': { configMapGenerator: [{ name: 'db', envs: ['db.env'] }] },
      'app/db.env': 'A=b\n',
    });
    expect(problems.map((one) => `${one.rule} ${quote(one)}`)).toEqual([
      'ignored-input app/kustomization.yaml: - db.env',
    ]);
  });

  it("reports a chart that lands in Argo CD's namespace", async () => {
    const template = toYaml(configMap('map', {}, { namespace: 'NS' })).replace(
      'NS',
      '{{ .Release.Namespace }}',
    );
    const files = (entry) => ({
      'root.yaml': application('shop', { repoURL: URL, path: 'app' }),
      'app/kustomization.yaml': { helmCharts: [{ name: 'c', ...entry }] },
      ...chart('app/charts/c', { 'map.yaml': template }),
    });
    const { problems, named } = await opened(files({}));
    expect(named('ConfigMap', 'map').resource.metadata.namespace).toBe('argocd');
    expect(problems).toMatchObject([
      { rule: 'chart-namespace', file: 'app/kustomization.yaml', line: 2 },
    ]);
    expect((await opened(files({ namespace: 'shop' }))).problems).toEqual([]);

    const written = await opened({
      ...files({}),
      'app/kustomization.yaml': { resources: ['own.yaml'], helmCharts: [{ name: 'c' }] },
      'app/own.yaml': configMap('own', {}, { namespace: 'argocd' }),
      'app/charts/c/templates/map.yaml': configMap('map'),
    });
    expect(written.problems).toEqual([]);
  });
});
