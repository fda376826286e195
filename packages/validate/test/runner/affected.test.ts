import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, createRepo, git, writeFiles } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { affected as listAffected } from '../../src/index.js';
import {
  chart,
  configMap,
  ingress,
  middleware,
  overlay,
  pathsOf,
  reportOf,
  rulesOf,
} from './fixtures.js';

const FILES = {
  ...overlay('base', { 'map.yaml': configMap('map') }),
  ...overlay('one', {}, { resources: ['../base'] }),
  ...overlay('two', { 'map.yaml': configMap('map') }),
};

async function affected(root, base = 'HEAD') {
  const { overlays: found } = await listAffected(root, base, { offline: true });
  return Object.fromEntries(found.map(({ path, because }) => [path, because]));
}

it("counts this branch's commits and edits, not the base's", async () => {
  const root = createRepo(FILES);
  git(root, 'branch', 'work');
  commitAll(root, 'Move on', { 'two/map.yaml': configMap('map', 'main') });
  git(root, 'switch', '--quiet', 'work');
  expect(await affected(root, 'main')).toEqual({});
  commitAll(root, 'Edit', { 'base/map.yaml': configMap('map', 'work'), 'README.md': '' });
  writeFiles(root, overlay('new', {}));
  expect(await affected(root, 'main')).toEqual({
    one: ['base/map.yaml'],
    new: ['new/kustomization.yaml'],
  });
});

it('sees the old name of a renamed file, and a base that lost its last overlay', async () => {
  const root = createRepo(FILES);
  git(root, 'mv', 'two/map.yaml', 'two/renamed.yaml');
  git(root, 'rm', '-r', '--quiet', 'one');
  expect(await affected(root)).toEqual({
    two: ['two/map.yaml'],
    base: ['one no longer includes it'],
  });
});

it('takes everything when the settings change', async () => {
  const root = createRepo(FILES);
  writeFiles(root, { 'ws-shared.yaml': 'version: 1' });
  expect(await affected(root)).toEqual({ one: ['ws-shared.yaml'], two: ['ws-shared.yaml'] });
});

it('always takes an overlay whose input git cannot vouch for', async () => {
  const root = createRepo({
    ...overlay('secret', {}, { secretGenerator: [{ name: 's', envs: ['.env'] }] }),
    ...overlay('remote', {}, { resources: ['https://example.com/o/r?ref=main'] }),
    ...overlay('outside', {}, { resources: ['../../elsewhere.yaml'] }),
    'secret/.env': 'A=b',
    '.gitignore': '.env',
  });
  expect(await affected(root)).toEqual({
    secret: [expect.stringContaining('git ignores secret/.env')],
    remote: [expect.stringContaining('not pinned')],
    outside: [expect.stringContaining('outside the repository')],
  });
});

it('follows links, in charts too', async () => {
  const root = createRepo({
    'a/kustomization.yaml': 'helmCharts: [{name: c}]',
    ...chart('a/charts/c', ''),
    'x.yaml': '',
    'y.yaml': '',
  });
  const link = join(root, 'a/charts/c/templates/link.yaml');
  symlinkSync('../../../../x.yaml', link);
  commitAll(root, 'Link');
  writeFiles(root, { 'x.yaml': '#', 'y.yaml': '#' });
  expect(await affected(root)).toEqual({ a: ['x.yaml'] });
});

it('sees the deletion of what a link led to', async () => {
  const root = createRepo({
    'a/kustomization.yaml': 'resources: [link/x.yaml]',
    'real/x.yaml': '',
  });
  symlinkSync('../real', join(root, 'a/link'));
  commitAll(root, 'Link');
  rmSync(join(root, 'real'), { recursive: true });
  expect(await affected(root)).toEqual({ a: ['real/x.yaml'] });
});

it.each(['nope', '--output=x'])('refuses the base %s', async (base) => {
  await expect(affected(createRepo(), base)).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining('is not a commit'),
  });
});

describe('the submodule', () => {
  const SHARED = 'libs/workspace-shared';
  function consumer() {
    const shared = createRepo({
      ...overlay('x', { 'm.yaml': configMap('x') }),
      ...overlay('y', { 'm.yaml': configMap('y') }),
    });
    const root = createRepo({
      ...FILES,
      ...overlay('uses-x', {}, { resources: [`../${SHARED}/x`] }),
      ...overlay('uses-y', {}, { resources: [`../${SHARED}/y`] }),
    });
    git(root, 'submodule', 'add', '--quiet', shared, SHARED);
    commitAll(root, 'Mount');
    return [root, join(root, SHARED)];
  }
  const onlyX = { 'uses-x': [`${SHARED}/x/m.yaml`] };

  it('is expanded into its changed files: edited, committed inside, pinned, or not checked out', async () => {
    const [root, submodule] = consumer();
    expect(await affected(root)).toEqual({});
    writeFiles(submodule, { 'x/m.yaml': configMap('x', 'new') });
    expect(await affected(root)).toEqual(onlyX);
    commitAll(submodule, 'Edit');
    expect(await affected(root)).toEqual(onlyX);
    commitAll(root, 'Pin');
    expect(await affected(root, 'HEAD~')).toEqual(onlyX);
    git(submodule, 'checkout', '--quiet', 'HEAD~');
    expect(await affected(root, 'HEAD~')).toEqual(onlyX);
  });

  it('is said to differ from its pin when it does', async () => {
    const [root, submodule] = consumer();
    const notices = [];
    const options = { onNotice: (notice) => notices.push(notice) };
    await reportOf(root, options);
    commitAll(submodule, 'Edit');
    await reportOf(root, options);
    expect(notices).toEqual([expect.stringContaining('differs from its pin')]);
  });

  it('counts as a whole when the old commit is not at hand', async () => {
    const [root] = consumer();
    git(root, 'update-index', '--cacheinfo', `160000,${'1'.repeat(40)},${SHARED}`);
    git(root, 'commit', '--quiet', '--message', 'Pin elsewhere');
    commitAll(root, 'Pin back');
    expect(await affected(root, 'HEAD~')).toEqual({ 'uses-x': [SHARED], 'uses-y': [SHARED] });
  });
});

describe('validate --affected', () => {
  const options = { affected: true, base: 'HEAD', cache: false };
  const site = () =>
    createRepo({
      ...overlay('a/overlays/lab', {
        'x.yaml': ingress('a', 'a.example.com', { middlewares: 'web-sso@kubernetescrd' }),
      }),
      ...overlay('b/overlays/lab', { 'x.yaml': ingress('b', 'b.example.com') }),
      ...overlay('c/overlays/lab', { 'x.yaml': ingress('c', '_.example.com') }),
      ...overlay('sso', { 'x.yaml': middleware('sso') }),
      ...overlay('zip', { 'x.yaml': middleware('zip') }),
    });

  it('compares with unaffected overlays, but leaves their own faults alone', async () => {
    const root = site();
    writeFiles(root, { 'b/overlays/lab/x.yaml': ingress('b', 'a.example.com') });
    const report = await reportOf(root, options);
    expect(pathsOf(report)).toEqual(['b/overlays/lab']);
    expect(rulesOf(report)).toEqual([
      'duplicate-route a/overlays/lab',
      'duplicate-route b/overlays/lab',
    ]);
  });

  it('checks the expectations of an environment that lost its last route', async () => {
    const root = createRepo({
      ...overlay('a/overlays/lab', { 'x.yaml': ingress('a', 'a.example.com') }),
      ...overlay('b/overlays/lab', { 'x.yaml': configMap('b') }),
      'ws-shared.yaml':
        'environments: {lab: {expectations: [{url: "http://a.example.com/", service: a}]}}',
    });
    rmSync(join(root, 'a'), { recursive: true });
    expect(rulesOf(await reportOf(root, options))).toEqual(['expectation-failed null']);
  });

  it('reports what the deletion of an overlay breaks elsewhere', async () => {
    const root = site();
    rmSync(join(root, 'sso'), { recursive: true });
    expect(rulesOf(await reportOf(root, options))).toEqual(['middleware-not-found a/overlays/lab']);
  });
});
