import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, createRepo, git, tempDir, writeFiles } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { affected, validate } from '../../src/index.js';
import { mergeFindings } from '../../src/report.js';
import {
  application,
  CLUSTER,
  clusterRepo,
  edit,
  middleware,
  remoteChart,
  route,
  SAMPLE,
} from '../cluster.js';
import { configMap, overlay, reportOf, setEnv } from './fixtures.js';

const sinceHead = { base: 'HEAD', offline: true };
const brief = ({ findings }) =>
  findings.map(({ severity, rule, file, isNew }) =>
    [severity, rule, file, isNew === undefined ? [] : isNew ? 'new' : 'old'].flat().join(' '),
  );

describe('with a base', () => {
  const typo = (name) => route(name, `_.${name}.example.com`);

  it('tells new findings from old ones whose line or file has moved, and counts the mended', async () => {
    const root = clusterRepo({ 'infra/a.yaml': typo('a'), 'infra/b.yaml': typo('b') });
    rmSync(join(root, 'infra/a.yaml'));
    writeFiles(root, {
      'infra/moved.yaml': `# A comment\n${typo('a')}`,
      'infra/b.yaml': route('b', 'b.example.com'),
      'infra/c.yaml': typo('c'),
    });
    const report = await reportOf(root, sinceHead);
    expect(brief(report)).toEqual([
      'error invalid-ingress infra/c.yaml new',
      'error invalid-ingress infra/moved.yaml old',
    ]);
    expect(report.mended).toBe(1);
  });

  it('does not count a fault as mended because its overlay no longer builds', async () => {
    const root = clusterRepo({ 'shop/admin.yaml': typo('admin') });
    rmSync(join(root, 'shop/settings.yaml'));
    const report = await reportOf(root, sinceHead);
    expect([brief(report), report.mended]).toEqual([
      ['error build-failed shop/kustomization.yaml new'],
      0,
    ]);
  });

  it('does not count a fault as mended because its host is down, unless it was edited', async () => {
    const open = route('api', 'shop.example.com', { path: '/api', through: '' });
    const root = clusterRepo({ 'infra/api.yaml': open });
    edit(root, 'infra/login.yaml', 'name: login', 'name: sso');
    expect((await reportOf(root, sinceHead)).mended).toBe(0);
    rmSync(join(root, 'infra/api.yaml'));
    expect((await reportOf(root, sinceHead)).mended).toBe(1);
  });

  it('suggests the new name of what was renamed, and not that of another newcomer', async () => {
    const root = clusterRepo();
    const fix = async () => (await reportOf(root, sinceHead)).findings[0].fix;
    writeFiles(root, { 'infra/gzip.yaml': middleware('gzip', { compress: {} }) });
    edit(root, 'infra/login.yaml', 'name: login', 'name: gatekeeper');
    expect(await fix()).toMatch(/refers to it to shop-gatekeeper@kubernetescrd\.$/);
    rmSync(join(root, 'infra/login.yaml'));
    expect(await fix()).toMatch(/refers to it\.$/);
  });

  it('puts routes that nothing deploys last, and says that they are not deployed', async () => {
    const root = clusterRepo({ ...SAMPLE, 'sample/ingress.yaml': route('a', 'a.example.com') });
    edit(root, 'infra/login.yaml', 'name: login', 'name: sso');
    const findings = mergeFindings((await reportOf(root, sinceHead)).findings);
    expect(findings.map((one) => [one.overlays, one.routesUndeployed])).toEqual([
      [['shop'], undefined],
      [['sample'], true],
    ]);
    const { routes } = await diff(root, { base: 'HEAD' }, { offline: true });
    expect(routes.map((one) => [one.after.host, one.undeployed])).toEqual([
      ['admin.example.com', undefined],
      ['shop.example.com', undefined],
      ['a.example.com', true],
    ]);
  });

  it('gives one finding for a renamed Middleware, with its routes, however little is run', async () => {
    const root = clusterRepo();
    edit(root, 'infra/login.yaml', 'name: login', 'name: sso');
    const { findings } = await reportOf(root, sinceHead);
    expect(findings).toMatchObject([
      {
        rule: 'middleware-not-found',
        severity: 'error',
        isNew: true,
        routes: ['http://admin.example.com/', 'http://shop.example.com/'],
      },
    ]);
    const narrow = await reportOf(root, { ...sinceHead, affected: true });
    expect([narrow.overlays.map(({ path }) => path), narrow.findings]).toEqual([
      ['infra'],
      findings,
    ]);
    const shards = [];
    for (const index of [1, 2, 3]) {
      shards.push(...(await reportOf(root, { ...sinceHead, shard: { index, count: 3 } })).findings);
    }
    expect(shards).toEqual(findings);

    // The cause is old by now, but one more route runs into it.
    edit(root, 'infra/login.yaml', 'name: sso', 'name: other');
    commitAll(root, 'Break it');
    expect((await reportOf(root, sinceHead)).findings).toMatchObject([{ isNew: false }]);
    writeFiles(root, { 'infra/more.yaml': route('more', 'more.example.com') });
    expect((await reportOf(root, sinceHead)).findings).toMatchObject([{ isNew: true }]);
  });

  it('takes an open path as old when its backend changes, and one more as new', async () => {
    const open = route('api', 'shop.example.com', { path: '/api', through: '' });
    const service = CLUSTER['shop/service.yaml'].replace('name: shop', 'name: api');
    const root = clusterRepo({ 'infra/api.yaml': open, 'infra/service.yaml': service });
    const found = async () => brief(await reportOf(root, sinceHead));
    edit(root, 'infra/api.yaml', '{name: shop', '{name: api');
    expect(await found()).toEqual(['warning authentication-bypass infra/api.yaml old']);
    edit(root, 'infra/api.yaml', /.*path: .*\n/, (line) => line + line.replace('/api', '/v2'));
    expect(await found()).toEqual(['warning authentication-bypass infra/api.yaml new']);
  });

  it('takes a unit as affected when only its deployer changes', async () => {
    const root = clusterRepo();
    edit(root, 'argocd/shop.yaml', 'namespace: shop', 'namespace: store');
    const { overlays } = await affected(root, 'HEAD');
    expect(overlays.map(({ path }) => path)).toEqual(['argocd', 'shop']);
  });
});

describe('an overlay that nothing deploys', () => {
  const [ERROR, WARNING] = ['error', 'warning'].map((severity) => ({
    findings: [{ rule: 'invalid-ingress', severity, overlay: 'sample' }],
  }));

  it('has only warnings, unless it is named or changed', async () => {
    const root = clusterRepo(SAMPLE);
    const report = await reportOf(root);
    expect(report).toMatchObject(WARNING);
    expect(report.findings[0].undeployed).toBe(true);
    expect(report.overlays).toMatchObject([
      { path: 'argocd', deployedBy: null },
      { path: 'infra', deployedBy: 'Application/argocd/infra' },
      { path: 'sample', deployedBy: null, undeployed: true, status: 'passed' },
      { path: 'shop', deployedBy: 'Application/argocd/shop' },
    ]);
    expect(await reportOf(root, { paths: ['.'] })).toMatchObject(WARNING);
    expect(await reportOf(root, { paths: ['sample'] })).toMatchObject(ERROR);

    writeFiles(root, { 'ws-shared.yaml': 'version: 1\n' });
    expect(await reportOf(root, sinceHead)).toMatchObject(WARNING);
    edit(root, 'sample/ingress.yaml', 'note: open', 'note: shut');
    expect(await reportOf(root, sinceHead)).toMatchObject(ERROR);
  });

  it.each(['validate: {undeployed: error}', 'environments: {edge: {overlays: [sample]}}'])(
    'keeps its errors with %s',
    async (config) => {
      expect(await reportOf(clusterRepo({ ...SAMPLE, 'ws-shared.yaml': config }))).toMatchObject(
        ERROR,
      );
    },
  );
});

describe('what was not seen', () => {
  it('is listed with its place and reason', async () => {
    const root = clusterRepo({
      'blog.yaml': remoteChart('blog.example.com'),
      'shop/admin.yaml': route('admin', 'admin.example.com', { through: 'sso@file' }),
    });
    const report = await reportOf(root, { offline: true });
    expect(report.unseen).toMatchObject([{ cause: 'chart', file: 'blog.yaml' }]);
    expect(report.unchecked).toMatchObject([
      {
        rule: 'middleware-not-found',
        file: 'shop/admin.yaml',
        line: 6,
        reason: expect.stringContaining('file provider'),
      },
    ]);
    expect(report.notChecked).toEqual({ 'middleware-not-found': 1 });
  });

  it('tells the deployments of one folder apart', async () => {
    const root = clusterRepo({
      ...overlay('tool', { 'x.yaml': configMap('tool') }),
      'tools.yaml': ['a', 'b']
        .map((name) => application(name, { path: 'tool' }, name))
        .join('---\n'),
    });
    const { overlays } = await reportOf(root, { paths: ['tool'] });
    expect(overlays.map(({ path, deployedBy }) => [path, deployedBy])).toEqual([
      ['tool', 'Application/argocd/a'],
      ['tool', 'Application/argocd/b'],
    ]);
    expect(new Set(overlays.map(({ unit }) => unit)).size).toBe(2);
  });

  it('counts a run as having checked nothing, unless nothing was due', async () => {
    expect((await validate(tempDir({ 'a.md': '' }))).report.checkedNothing).toBe(true);
    const root = createRepo(overlay('a', { 'x.yaml': configMap('a') }));
    for (const options of [
      {},
      { base: 'HEAD', affected: true },
      { shard: { index: 2, count: 2 } },
    ]) {
      expect((await validate(root, options)).report.checkedNothing).toBeUndefined();
    }
  });

  it('lists what a sparse checkout leaves out as skipped', async () => {
    const root = createRepo({ ...overlay('a', {}), ...overlay('b/lab', {}), 'docs/a.md': '' });
    git(root, 'sparse-checkout', 'set', 'a');
    expect((await reportOf(root)).overlays).toMatchObject([
      { path: 'a' },
      { path: 'b/lab', status: 'skipped', reason: expect.stringContaining('sparse checkout') },
    ]);
  });

  it('does not pass with --affected where an ignored input is absent', async () => {
    const root = createRepo({
      ...overlay('db', {}, { secretGenerator: [{ name: 'db', envs: ['.env'] }] }),
      ...overlay('web', { 'x.yaml': configMap('web') }),
      '.gitignore': '.env\n',
    });
    const { findings } = await reportOf(root, { base: 'HEAD', affected: true });
    expect(findings).toMatchObject([{ severity: 'error', overlay: 'db' }]);
  });
});

it('does not pass with --affected when a deployed folder goes away', async () => {
  const root = clusterRepo();
  git(root, 'mv', 'shop', 'store');
  const full = await reportOf(root, sinceHead);
  expect(full.findings).toMatchObject([
    { severity: 'error', file: 'argocd/shop.yaml', isNew: true },
  ]);
  expect((await reportOf(root, { ...sinceHead, affected: true })).findings).toEqual(full.findings);
});

it('checks a named manifest with no tool, although deployers would need one', async () => {
  const root = clusterRepo({ 'x.yaml': route('x', '_.example.com') });
  setEnv('PATH', '');
  expect(brief(await reportOf(root, { paths: ['x.yaml'] }))).toEqual([
    'error invalid-ingress x.yaml',
  ]);
  await expect(reportOf(root, { paths: ['shop'] })).rejects.toThrow('kustomize is needed');
});
