// What a run keeps besides the builds: the graph, lasting failures and the places of findings.
import { existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, toYaml } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import { createRepo, readFiles, tempDir, writeFiles } from '@ws-shared/testkit';
import { expect, it, onTestFinished, vi } from 'vitest';
import {
  chart,
  configMap,
  ingress,
  overlay,
  rebuilt,
  reportOf,
  rulesOf,
  standIn,
} from './fixtures.js';

vi.mock('@ws-shared/manifests', async (original) => {
  const real = await original();
  return { ...real, parseYaml: vi.fn(real.parseYaml) };
});
vi.mock('@ws-shared/manifests/positions', async (original) => {
  const real = await original();
  return { ...real, lineFinder: vi.fn(real.lineFinder) };
});

const application = (name, source) =>
  toYaml({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      source: { repoURL: 'https://git.example.com/gitops.git', ...source },
      destination: { name: 'in-cluster', namespace: 'web' },
    },
  });

const BAD_INGRESS = ingress('a', '_.example.com');
const FILES = {
  'argocd/shop.yaml': application('shop', { path: 'shop' }),
  'argocd/broken.yaml': application('broken', { path: 'broken' }),
  'argocd/chart.yaml': application('chart', { path: 'c', helm: { valuesObject: { a: 1 } } }),
  ...overlay('base', { 'ingress.yaml': BAD_INGRESS }),
  ...overlay('shop', {}, { resources: ['../base'] }),
  ...overlay('broken', {}, { resources: ['config-map.yaml'] }),
  ...chart('c', '{{ fail "no" }}'),
};

const answer = ({ findings, unchecked, unseen }) => ({ findings, unchecked, unseen });
const stored = (root) => Object.values(readFiles(join(root, '.git/ws-shared/cache'))).join();

it('parses no YAML and starts no build when nothing has changed', async () => {
  const root = createRepo(FILES);
  const log = join(tempDir(), 'log');
  for (const tool of ['kustomize', 'helm']) {
    const real = `PATH="${process.env.PATH}" ${tool} "$@"`;
    standIn(tool, `[ "$1" = version ] || echo ${tool} >>${log}; ${real}`);
  }
  const parsed = () =>
    [parseYaml, lineFinder].flatMap(({ mock }) => mock.calls.map(([text]) => text)).filter(Boolean);
  const cold = await reportOf(root);
  expect(rulesOf(cold)).toEqual(
    expect.arrayContaining(['build-failed broken', 'build-failed c', 'invalid-ingress shop']),
  );
  expect(parsed()).toContain(BAD_INGRESS);
  expect(readFileSync(log, 'utf8')).toMatch(/helm/);

  rmSync(log);
  vi.clearAllMocks();
  const warm = await reportOf(root);
  expect(answer(warm)).toEqual(answer(cold));
  expect([parsed(), rebuilt(warm), existsSync(log)]).toEqual([[], [], false]);
});

it('answers as a cold run does after each edit that moves a line or changes a hint', async () => {
  const root = createRepo(FILES);
  let before = answer(await reportOf(root));
  for (const edit of [
    { 'base/ingress.yaml': `# moved\n${BAD_INGRESS}` },
    { 'argocd/chart.yaml': `# moved\n${FILES['argocd/chart.yaml']}` },
    { 'broken/configmap.yaml': configMap('m') },
    { 'broken/config-map.yaml': configMap('m') },
    { 'ws-shared.yaml': 'validate: {rules: {invalid-ingress: warning}}' },
  ]) {
    writeFiles(root, edit);
    const warm = answer(await reportOf(root));
    expect(warm).toEqual(answer(await reportOf(root, { cache: false })));
    expect(warm, Object.keys(edit)[0]).not.toEqual(before);
    before = warm;
  }
});

it('sees an edit of a kustomization that keeps its size and time', async () => {
  const root = createRepo({
    ...overlay('a', { 'x.yaml': configMap('m') }),
    'a/y.yaml': configMap('m'),
  });
  await reportOf(root);
  const file = join(root, 'a/kustomization.yaml');
  const { atime, mtime } = statSync(file);
  writeFiles(root, { 'a/kustomization.yaml': readFileSync(file, 'utf8').replace('x.', 'y.') });
  utimesSync(file, atime, mtime);
  await reportOf(root);
  writeFiles(root, { 'a/y.yaml': BAD_INGRESS });
  expect(rulesOf(await reportOf(root))).toEqual(['invalid-ingress a']);
});

it.each([
  ['a full disk', 'echo "Error: write x: no space left on device" >&2; exit 1'],
  ['a signal', 'kill -9 $$'],
  ['a crash', 'echo "Error: panic" >&2; exit 2'],
  ['silence', 'exit 1'],
])('forgets a failure from %s', async (_, failure) => {
  const root = createRepo(overlay('a', { 'x.yaml': configMap('m') }));
  const once = join(tempDir({ once: '' }), 'once');
  standIn('kustomize', `if [ "$1" = build ] && rm ${once} 2>&-; then ${failure}; fi; real "$@"`);
  expect(rulesOf(await reportOf(root))).toEqual(['build-failed a']);
  expect(rulesOf(await reportOf(root))).toEqual([]);
});

it('uses nothing that another build of the program has stored', async () => {
  const root = createRepo(FILES);
  const { overlays } = await reportOf(root);
  vi.stubGlobal('WS_SHARED_BUILD', 'another');
  onTestFinished(() => void vi.unstubAllGlobals());
  expect(rebuilt(await reportOf(root))).toHaveLength(overlays.length);
});

it('keeps no Secret value of a kustomization, an address or a failure', async () => {
  const literals = ['password=hunter2-in-a-literal'];
  const plugin = { apiVersion: 'builtin', kind: 'SecretGenerator', metadata: { name: 's' } };
  const root = createRepo({
    ...overlay('a', {}, { secretGenerator: [{ name: 's', literals }] }),
    ...overlay('b', {}, { generators: [toYaml({ ...plugin, literals })] }),
    ...overlay('c', {}, { secretGenerator: [{ name: 's', literals: ['hunter2-without-a-key'] }] }),
    ...overlay('d', {}, { resources: ['https://me:hunter2@git.example.com/a.git'] }),
  });
  expect(rulesOf(await reportOf(root, { offline: true }))).toEqual(['build-failed c']);
  expect(stored(root)).not.toContain('hunter2');
});
