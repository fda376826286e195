import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { commitAll, createRepo, git, writeFiles } from '@ws-shared/testkit';
import { expect, it, onTestFinished } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { watch } from '../../src/watch/index.js';
import { CLUSTER, clusterRepo, route } from '../cluster.js';
import { configMap, ingress, overlay, rebuilt, reportOf, setEnv } from '../runner/fixtures.js';

const site = (name, host = `${name}.example.com`) =>
  overlay(`apps/${name}`, { 'x.yaml': ingress(name, host) });
const BAD_HOST = '_.example.com';

const verdict = ({ overlays, findings, unchecked, unseen }) => ({
  overlays: overlays.map((one) => ({ ...one, cached: false, durationMs: 0 })),
  findings,
  unchecked,
  unseen,
});

/** `next` gives the next update in short, once it has checked that a fresh run says the same. */
async function started(root, options = {}) {
  const stopper = new AbortController();
  const updates = watch(root, { ...options, signal: stopper.signal });
  onTestFinished(async () => {
    stopper.abort();
    await updates.return();
  });
  const next = async () => {
    const { saved, error, report, changes } = (await updates.next()).value;
    if (error) return { saved, error: error.problems[0].file };
    const fresh = await reportOf(root, { paths: options.paths, cache: false });
    expect(verdict(report)).toEqual(verdict(fresh));
    const news = [
      ...(changes?.added ?? []).map(({ rule, file }) => `new ${rule} ${file}`),
      ...(changes?.mended ?? []).map(({ rule, file }) => `mended ${rule} ${file}`),
      ...(changes?.routes ?? []).map((one) => `${one.change} ${(one.after ?? one.before).host}`),
    ];
    return { saved, news, rebuilt: rebuilt(report) };
  };
  const save = (files) => (writeFiles(root, files), next());
  return { first: await next(), next, save, updates, stopper };
}

it('follows rename-saves, and folders that come, are replaced and go', async () => {
  const root = createRepo({ ...site('a'), ...site('b') });
  const { next, save } = await started(root);
  for (const [from, to] of ['ac', 'ca']) {
    writeFiles(root, { 'apps/a/.x.tmp': ingress('a', `${to}.example.com`) });
    renameSync(join(root, 'apps/a/.x.tmp'), join(root, 'apps/a/x.yaml'));
    expect(await next()).toEqual({
      saved: ['apps/a/x.yaml'],
      news: [`removed ${from}.example.com`, `added ${to}.example.com`],
      rebuilt: to === 'c' ? ['apps/a'] : [],
    });
  }
  expect((await save(site('new/deep', 'd.example.com'))).news).toContain('added d.example.com');
  rmSync(join(root, 'apps/new'), { recursive: true });
  expect((await next()).news).toContain('removed d.example.com');

  rmSync(join(root, 'apps/b'), { recursive: true });
  expect((await save(site('b'))).news).toEqual([]);
  expect((await save(site('b', BAD_HOST))).news).toContain('new invalid-ingress apps/b/x.yaml');
  const moved = await save({ 'apps/b/x.yaml': `# a comment\n${ingress('b', BAD_HOST)}` });
  expect(moved.news).toEqual([]);
  expect((await save(site('b'))).news).toContain('mended invalid-ingress apps/b/x.yaml');
});

it('takes nothing as mended or removed while a file is broken', async () => {
  const bad = ingress('bad', BAD_HOST);
  const root = createRepo(overlay('a', { 'x.yaml': ingress('a', 'a.example.com'), 'y.yaml': bad }));
  const { save } = await started(root);
  expect((await save({ 'a/x.yaml': 'kind: [' })).news).toEqual(['new build-failed a/x.yaml']);
  expect((await save({ 'a/x.yaml': 'a: b\n\tc: d' })).news).toEqual(['new build-failed a/x.yaml']);
  expect((await save({ 'a/x.yaml': ingress('a', 'b.example.com') })).news).toEqual([
    'mended build-failed a/x.yaml',
    'removed a.example.com',
    'added b.example.com',
  ]);

  expect(await save({ 'ws-shared.yaml': 'version: [' })).toMatchObject({ error: 'ws-shared.yaml' });
  const config = toYaml({ version: 1, validate: { rules: { 'invalid-ingress': 'off' } } });
  const { news } = await save({ 'ws-shared.yaml': config });
  expect(news).toContain('mended invalid-ingress a/y.yaml');
});

it('tells an outage, and takes no finding as mended because of it', async () => {
  const open = route('api', 'shop.example.com', { path: '/api', through: '' });
  const root = clusterRepo({ 'infra/api.yaml': open });
  const { save } = await started(root);
  const login = CLUSTER['infra/login.yaml'];
  const moved = login.replace('name: login', '$&\n  namespace: auth');
  const findings = ({ news }) =>
    news
      .filter((line) => /^(?:new|mended) /.test(line))
      .map((line) => line.split(' ', 2).join())
      .sort();
  const outage = await save({ 'infra/login.yaml': moved });
  expect(outage.news).toContain('changed shop.example.com');
  expect(findings(outage)).toEqual(['new,middleware-not-found', 'new,missing-namespace']);
  expect(findings(await save({ 'infra/login.yaml': `# still\n${moved}` }))).toEqual([]);
  expect(findings(await save({ 'infra/login.yaml': login }))).toEqual([
    'mended,middleware-not-found',
    'mended,missing-namespace',
  ]);
});

it('follows a deployer that changes or breaks, and a branch switch', async () => {
  const application = (path) => ({
    'argocd/app.yaml': toYaml({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'shop', namespace: 'argocd' },
      spec: {
        project: 'default',
        source: { repoURL: 'https://example.com/repo.git', path },
        destination: { name: 'in-cluster', namespace: 'web' },
      },
    }),
  });
  const root = createRepo({
    ...site('a'),
    ...site('b'),
    ...overlay('argocd', { 'app.yaml': '' }),
    ...application('apps/a'),
  });
  git(root, 'switch', '--quiet', '--create', 'other');
  commitAll(root, 'Deploy b', application('apps/b'));
  const { next, save } = await started(root);
  const routes = ({ news }) => news.filter((line) => line.endsWith('.example.com'));
  git(root, 'switch', '--quiet', 'main');
  expect(routes(await next())).toEqual(['removed b.example.com', 'added a.example.com']);
  const broken = await save({
    'argocd/app.yaml': `${application('apps/a')['argocd/app.yaml']}x: [`,
  });
  expect(broken.news).toContain('new build-failed argocd/app.yaml');
  expect(routes(broken)).toEqual([]);
  expect(routes(await save(application('apps/b')))).toEqual([
    'removed a.example.com',
    'added b.example.com',
  ]);
});

it.each([{}, { checks: 'own' }, { paths: ['b'] }])(
  'tells that a route broke, as diff does, when watching with %j',
  async (options) => {
    const application = (path) =>
      toYaml({
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Application',
        metadata: { name: path, namespace: 'argocd' },
        spec: {
          project: 'default',
          source: { repoURL: 'https://example.com/repo.git', path },
          destination: { name: 'in-cluster', namespace: 'web' },
        },
      });
    const service = toYaml({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'a' },
      spec: { ports: [{ port: 80 }] },
    });
    const route = ingress('a', 'a.example.com');
    const root = createRepo({
      'argocd/apps.yaml': ['a', 'b'].map(application).join('---\n'),
      'a/service.yaml': service,
      'a/route.yaml': route,
      'b/map.yaml': configMap('b'),
    });
    const stopper = new AbortController();
    const updates = watch(root, { ...options, signal: stopper.signal });
    onTestFinished(async () => {
      stopper.abort();
      await updates.return();
    });
    await updates.next();
    writeFiles(root, { 'a/route.yaml': route.replace(/(service:\s+name:) a/, '$1 typo') });
    const { routes } = (await updates.next()).value.changes;
    expect(routes).toMatchObject([{ broken: true }]);
    expect(routes).toEqual((await diff(root, { base: 'HEAD' })).routes);
  },
);

it('drops a run during which a file was saved', async () => {
  const root = createRepo(site('a'));
  const during = [];
  const onProgress = (done) => {
    if (done === 1) writeFiles(root, during.pop() ?? {});
  };
  const { save } = await started(root, { onProgress });
  during.push(site('a', 'c.example.com'));
  const { news } = await save(site('a', 'b.example.com'));
  expect(news).toEqual(['removed a.example.com', 'added c.example.com']);
});

it('ignores .git, node_modules and its cache, but follows a link into a mapped clone', async () => {
  setEnv('WS_SHARED_CACHE_DIR', 'cache');
  const outside = createRepo(overlay('base', { 'x.yaml': ingress('a', 'a.example.com') }));
  const root = createRepo(overlay('a', {}, { resources: ['base'] }));
  const path = relative(root, outside);
  writeFiles(root, { 'ws-shared.yaml': `repositories: [{ url: other.git, path: ${path} }]` });
  symlinkSync(join(outside, 'base'), join(root, 'a/base'));
  mkdirSync(join(root, 'node_modules'));
  const { next, save, updates, stopper } = await started(root);
  const { saved } = await save({
    ...Object.fromEntries(['.git', 'node_modules', 'cache'].map((one) => [`${one}/x.yaml`, ''])),
    'other.yaml': configMap('other'),
  });
  expect(saved).toEqual(['other.yaml']);
  writeFiles(outside, { 'base/x.yaml': ingress('a', 'b.example.com') });
  expect((await next()).news).toEqual(['removed a.example.com', 'added b.example.com']);

  const waiting = updates.next();
  stopper.abort();
  expect(await waiting).toEqual({ done: true, value: undefined });
});

it('watches only the named overlays and manifests', async () => {
  const root = createRepo({ ...site('a'), ...site('b'), 'm.yaml': ingress('m', 'm.example.com') });
  const { save } = await started(root, { paths: ['apps/a', 'm.yaml'] });
  expect((await save(site('b', BAD_HOST))).news).toEqual([]);
  const { news } = await save({ 'm.yaml': ingress('m', 'n.example.com') });
  expect(news).toEqual(['removed m.example.com', 'added n.example.com']);
});
