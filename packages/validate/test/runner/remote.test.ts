import { chmodSync, readdirSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startChartRepository } from '@ws-shared/test-cluster';
import { createRepo, git, readFiles, tempDir, writeFiles } from '@ws-shared/testkit';
import { expect, it, onTestFinished } from 'vitest';
import {
  asRemote,
  chart,
  configMap,
  ingress,
  overlay,
  rebuilt,
  queriesOf,
  reportOf,
  rulesOf,
} from './fixtures.js';

async function served(...charts) {
  const server = await startChartRepository(...charts);
  onTestFinished(server.stop);
  return server;
}

async function servedRelease(version) {
  const { url } = await served(join(tempDir(chart('c', ingress('a', '_.example.com'))), 'c'));
  return { helmCharts: [{ name: 'c', repo: url, version }] };
}

it('lets Helm unpack a chart in a copy, never in the tree or the submodule', async () => {
  const root = tempDir({
    ...overlay('a', {}, { resources: ['link'] }),
    ...overlay(
      'libs/workspace-shared/base',
      {},
      { ...(await servedRelease('1.0.0')), resources: ['../map.yaml'] },
    ),
    'libs/workspace-shared/map.yaml': configMap('map'),
  });
  symlinkSync('../libs/workspace-shared/base', join(root, 'a/link'));
  const before = readFiles(root);
  expect(rulesOf(await reportOf(root))).toEqual(['invalid-ingress a']);
  expect(readFiles(root)).toEqual(before);
  expect(readdirSync(tmpdir()).filter((name) => /^(ws-shared|kustomize)-/.test(name))).toEqual([]);
});

it('gives its last answer without a request, until a cached chart changes', async () => {
  const server = await served(join(tempDir(chart('c', ingress('a', '_.example.com'))), 'c'));
  const helmCharts = [{ name: 'c', repo: server.url, version: '1.0.0' }];
  const root = createRepo(overlay('a', {}, { helmCharts }));
  const isRecalled = async () => (await queriesOf(root)).length === 0;
  expect([await isRecalled(), await isRecalled(), await isRecalled()]).toEqual([
    false,
    false,
    true,
  ]);
  expect(server.requests).toHaveLength(2);
  const folder = join(root, '.git/ws-shared/cache/charts');
  writeFiles(folder, { [readdirSync(folder).find((name) => name.endsWith('.tgz'))]: 'damaged' });
  expect([await isRecalled(), server.requests.length]).toEqual([false, 4]);
});

it('resolves a range once for both sides of a comparison', async () => {
  const server = await served(join(tempDir(chart('c', ingress('a', '_.example.com'))), 'c'));
  const helmCharts = [{ name: 'c', repo: server.url, version: '1.x' }];
  const root = createRepo(overlay('a', {}, { helmCharts }));
  writeFiles(root, overlay('a', { 'map.yaml': configMap('map') }, { helmCharts }));
  const { findings } = await reportOf(root, { base: 'HEAD' });
  expect(findings).toMatchObject([{ rule: 'invalid-ingress', isNew: false }]);
  expect(server.requests).toEqual(['/index.yaml', '/c-1.0.0.tgz']);
});

/** A repository with a base in `app`. `publish` commits a host and moves the tag to it. */
function remoteBase() {
  const folder = tempDir();
  git(folder, 'init', '--quiet', '--initial-branch', 'main');
  const publish = (host) => {
    writeFiles(folder, overlay('app', { 'ingress.yaml': ingress('a', host) }));
    git(folder, 'add', '.');
    git(folder, 'commit', '--quiet', '--message', host);
    git(folder, 'tag', '--force', 'v1.0.0');
  };
  publish('a.example.com');
  return { folder, publish, url: (ref) => `${asRemote(folder)}//app?ref=${ref}` };
}

it('builds again when the tag of a remote base or file has moved, and always for a branch', async () => {
  const [base, server] = [remoteBase(), await served()];
  writeFiles(server.folder, { 'b.yaml': ingress('b', 'b.example.com') });
  const root = tempDir({
    ...overlay('branch', {}, { resources: [base.url('main')] }),
    ...overlay(
      'commit',
      {},
      { resources: [base.url(git(base.folder, 'rev-parse', 'HEAD').trim())] },
    ),
    ...overlay('file', {}, { resources: [`${server.url}/v1.0.0/b.yaml`] }),
    ...overlay('tag', {}, { resources: [base.url('v1.0.0')] }),
  });
  const invalid = (report) => rulesOf(report).filter((line) => line.startsWith('invalid-ingress'));
  expect(invalid(await reportOf(root))).toEqual([]);
  expect(rebuilt(await reportOf(root))).toEqual(['branch']);
  base.publish('_.example.com');
  writeFiles(server.folder, { 'b.yaml': ingress('b', '_.example.com') });
  const report = await reportOf(root);
  expect(rebuilt(report)).toEqual(['branch', 'file', 'tag']);
  expect(invalid(report).sort()).toEqual(
    ['branch', 'file', 'tag'].map((name) => `invalid-ingress ${name}`),
  );
});

it('stores no document of a large remote base that has a Secret', async () => {
  const base = remoteBase();
  const root = tempDir(overlay('a', {}, { resources: [base.url('v1.0.0')] }));
  const storesDocuments = async (text) => {
    const maps = Array.from({ length: 120 }, (_, index) => configMap(`map-${index}`));
    const all = [...maps, text].join('\n---\n');
    writeFiles(base.folder, overlay('app', { 'all.yaml': all }));
    git(base.folder, 'add', '.');
    git(base.folder, 'commit', '--quiet', '--message', 'Grow');
    git(base.folder, 'tag', '--force', 'v1.0.0');
    return (await queriesOf(root)).includes('documents');
  };
  expect(await storesDocuments(configMap('last'))).toBe(true);
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: hunter22}\n';
  expect(await storesDocuments(secret)).toBe(false);
});

it('reports a base or file that is not fetched at its line, and checks the rest', async () => {
  const [base, busy, away] = [remoteBase(), await served(), await served()];
  away.stop();
  writeFiles(busy.folder, { 'map.yaml': configMap('map') });
  const refusals = [503];
  busy.refuse = ({ url }) => (url === '/map.yaml' ? refusals.shift() : 403);
  const own = (name) => ({ 'own.yaml': ingress(name, '_.example.com') });
  const resources = [
    `${away.url}/org/repo//app?ref=v1.0.0`,
    `${busy.url}/org/repo.git/app?ref=${'a'.repeat(40)}`,
    `${busy.url}/v1.0.0/closed.yaml`,
  ];
  const root = tempDir({
    ...overlay('a', own('a'), { resources }),
    ...overlay('b', own('b'), { components: [`${away.url}/org/repo//part?ref=main`] }),
    ...overlay('c', {}, { resources: [base.url('v9.9.9')] }),
    ...overlay('d', {}, { resources: [`${busy.url}/map.yaml`] }),
  });
  const report = await reportOf(root);
  expect(rulesOf(report).sort()).toEqual([
    'build-failed c',
    'invalid-ingress a',
    ...['a', 'a', 'a', 'b'].map((name) => `not-fetched ${name}`),
  ]);
  const lines = readFiles(root)['a/kustomization.yaml'].split('\n');
  const named = report.findings.filter(
    ({ rule, file }) => rule === 'not-fetched' && file[0] === 'a',
  );
  expect(named.map(({ line }) => lines[line - 1])).toEqual(
    resources.map((url) => expect.stringContaining(url)),
  );
  expect(rulesOf(await reportOf(root, { offline: true }))).toEqual(['invalid-ingress a']);
});

it('skips remote overlays offline, and says so', async () => {
  const root = tempDir({
    ...overlay(
      'base',
      {},
      { resources: ['https://git.example.com/nowhere/repo.git//app?ref=v1.0.0'] },
    ),
    ...overlay('a', {}, { resources: ['../base'] }),
    ...overlay('b', { 'map.yaml': configMap('map') }),
  });
  expect((await reportOf(root, { offline: true })).overlays).toMatchObject([
    { path: 'a', status: 'skipped', reason: expect.stringContaining('offline') },
    { path: 'b', status: 'passed' },
  ]);
});

it('runs an exec plugin only if configured, and then every time', async () => {
  const annotations = `annotations: {config.kubernetes.io/function: "exec: {path: ./make.sh}"}`;
  const root = tempDir({
    'a/kustomization.yaml': 'generators: [plugin.yaml]',
    'a/plugin.yaml': `apiVersion: example.com/v1\nkind: Maker\nmetadata: {name: m, ${annotations}}\n`,
    'a/make.sh': `#!/bin/sh\ncat >/dev/null\ncat <<END\n${ingress('a', '_.example.com')}END\n`,
  });
  chmodSync(join(root, 'a/make.sh'), 0o755);
  expect((await reportOf(root)).overlays).toMatchObject([
    { status: 'skipped', reason: expect.stringContaining('execPlugins') },
  ]);
  writeFiles(root, { 'ws-shared.yaml': 'validate: {execPlugins: true}' });
  expect(rulesOf(await reportOf(root))).toEqual(['invalid-ingress a']);
  expect(rebuilt(await reportOf(root))).toEqual(['a']);
});
