import { join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { startChartRepository } from '@ws-shared/test-cluster';
import { createRepo, git, tempDir, writeFiles } from '@ws-shared/testkit';
import { expect, it, onTestFinished } from 'vitest';
import { decide } from '../../src/verdict.js';
import { chart, configMap, ingress, overlay, reportOf, rulesOf } from './fixtures.js';

const repoURL = 'https://git.example.com/gitops.git';
const application = (name, source) =>
  toYaml({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: { project: 'default', destination: { name: 'in-cluster', namespace: 'default' }, source },
  });
const elsewhere = (name, path) =>
  application(name, { repoURL: 'https://git.example.com/other.git', path });

function cluster(files) {
  const root = createRepo({
    'root.yaml': application('root', { repoURL, path: 'apps' }),
    ...files,
  });
  git(root, 'remote', 'add', 'origin', repoURL);
  return root;
}
const changed = (entries) => entries.filter(({ isChanged }) => isChanged);

it('marks what a change reaches, and not its neighbours or a floating chart', async () => {
  const release = (name, targetRevision) =>
    application(name, { repoURL: 'https://charts.example.com', chart: name, targetRevision });
  const root = cluster({
    'apps/bumped.yaml': release('bumped', '1.0.0'),
    'apps/floating.yaml': release('floating', '1.x'),
    'apps/moved.yaml': elsewhere('moved', 'one'),
    'apps/still.yaml': elsewhere('still', 'two'),
  });
  writeFiles(root, {
    'apps/bumped.yaml': release('bumped', '1.0.1'),
    'apps/moved.yaml': elsewhere('moved', 'three'),
  });
  for (const affected of [false, true]) {
    const { verdict, unseen, overlays } = await reportOf(root, {
      base: 'HEAD',
      offline: true,
      affected,
    });
    expect(verdict).toBe('incomplete');
    expect(
      changed(unseen)
        .map(({ file }) => file)
        .sort(),
    ).toEqual(['apps/bumped.yaml', 'apps/moved.yaml']);
    expect(changed(overlays).map(({ path }) => path)).toEqual([
      'Application/argocd/bumped',
      'apps',
    ]);
  }
});

it('fails on what was not fetched only where the change reaches it, even with --new-only', async () => {
  const server = await startChartRepository(join(tempDir(chart('c', configMap('c'))), 'c'));
  onTestFinished(server.stop);
  server.refuse = () => 403;
  const root = createRepo({
    ...overlay(
      'chart',
      { 'a.yaml': configMap('a') },
      { helmCharts: [{ name: 'c', repo: server.url, version: '1.0.0' }] },
    ),
    ...overlay('file', {}, { resources: [`${server.url}/file.yaml`] }),
    ...overlay('local', { 'b.yaml': configMap('b') }),
  });
  expect(rulesOf(await reportOf(root))).toEqual(['not-fetched chart', 'not-fetched file']);

  writeFiles(root, { 'local/b.yaml': configMap('b', 'edited') });
  const beside = await reportOf(root, { base: 'HEAD' });
  expect(beside).toMatchObject({ verdict: 'incomplete', findings: [] });
  expect(decide(beside, { strict: true }).exitCode).toBe(0);

  writeFiles(root, { 'chart/a.yaml': configMap('a', 'edited') });
  const reached = await reportOf(root, { base: 'HEAD', newOnly: true });
  expect([reached.verdict, ...rulesOf(reached)]).toEqual(['fail', 'not-fetched chart']);
});

it('lists what is set aside, and does not pass a change to it', async () => {
  const root = cluster({
    'apps/map.yaml': configMap('map'),
    'archive/old.yaml': application('old', { repoURL, path: 'gone' }),
  });
  expect(await reportOf(root, { base: 'HEAD' })).toMatchObject({
    verdict: 'pass',
    setAside: [{ path: 'archive', isChanged: false }],
  });
  writeFiles(root, { 'archive/old.yaml': application('old', { repoURL, path: 'lost' }) });
  expect(await reportOf(root, { base: 'HEAD', affected: true })).toMatchObject({
    verdict: 'incomplete',
    setAside: [{ path: 'archive', isChanged: true }],
  });
});

it('gives a kept answer the verdict of the run that asks', async () => {
  const root = createRepo(overlay('a', { 'a.yaml': ingress('a', '_.example.com') }));
  writeFiles(root, { 'ws-shared.yaml': 'validate: {rules: {invalid-ingress: warning}}' });
  const verdicts = [];
  for (const strict of [false, true, false])
    verdicts.push((await reportOf(root, { strict })).verdict);
  expect(verdicts).toEqual(['pass', 'fail', 'pass']);
});
