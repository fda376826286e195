import {
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { createRepo, git, readFiles, tempDir, writeFiles } from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { Engine } from '@ws-shared/workspace/engine';
import { digest } from '@ws-shared/workspace';
import {
  chart,
  configMap,
  ingress,
  overlay,
  rebuilt,
  reportOf,
  rulesOf,
  setEnv,
  standIn,
} from './fixtures.js';

const FILES = {
  ...overlay('base', { 'ingress.yaml': ingress('a', 'a.example.com') }),
  ...overlay('one', {}, { resources: ['../base'] }),
  ...overlay('two', { 'map.yaml': configMap('map') }),
};
const cacheOf = (root) => join(root, '.git/ws-shared/cache');

async function warmed(files = FILES) {
  const root = createRepo(files);
  await reportOf(root);
  return root;
}

it('rebuilds only the overlays whose inputs changed, and leaves the tree clean', async () => {
  const root = await warmed();
  expect(git(root, 'status', '--porcelain', '--ignored')).toBe('');
  expect(rebuilt(await reportOf(root))).toEqual([]);
  writeFiles(root, { 'base/ingress.yaml': ingress('a', 'b.example.com'), 'two/unused.yaml': '' });
  expect(rebuilt(await reportOf(root))).toEqual(['one']);
});

it('goes by content, not by size and time', async () => {
  const root = await warmed();
  const file = join(root, 'base/ingress.yaml');
  const { atime, mtime } = statSync(file);
  writeFileSync(file, ingress('a', '_.example.com'));
  utimesSync(file, atime, mtime);
  expect(rulesOf(await reportOf(root))).toEqual(['invalid-ingress one']);
});

it('sees a template that is added to a chart', async () => {
  const root = await warmed({
    'a/kustomization.yaml': 'helmCharts: [{name: c}]',
    ...chart('a/charts/c', configMap('m')),
  });
  expect(rebuilt(await reportOf(root))).toEqual([]);
  writeFiles(root, { 'a/charts/c/templates/new.yaml': ingress('a', '_.example.com') });
  expect(rulesOf(await reportOf(root))).toEqual(['invalid-ingress a']);
});

it("does not let the user's Helm namespace into a build", async () => {
  setEnv('HELM_NAMESPACE', 'mine');
  const template = ingress('a', '_.example.com').replace('web', '{{ .Release.Namespace }}');
  const root = tempDir({
    'a/kustomization.yaml': 'helmCharts: [{name: c}]',
    ...chart('a/charts/c', template),
  });
  expect((await reportOf(root)).findings).toMatchObject([{ resource: 'Ingress/default/a' }]);
});

it('rebuilds for other flags, and for another version behind the same stand-in', async () => {
  const root = await warmed();
  writeFiles(root, { 'ws-shared.yaml': 'validate: {loadRestrictor: LoadRestrictionsRootOnly}' });
  expect(rebuilt(await reportOf(root))).toEqual(['one', 'two']);
  standIn('kustomize', 'if [ "$1" = version ]; then echo "$PRETEND"; else real "$@"; fi');
  for (const [version, expected] of [
    ['v9.0.0', 2],
    ['v9.0.0', 0],
    ['v9.0.1', 2],
  ]) {
    setEnv('PRETEND', version);
    expect(rebuilt(await reportOf(root))).toHaveLength(expected);
  }
});

it('stores nothing for a file that was edited during the build', async () => {
  const root = createRepo(overlay('a', { 'x.yaml': ingress('a', '_.example.com') }));
  const edit = tempDir({ 'x.yaml': configMap('fine') });
  standIn('kustomize', `if [ "$1" = build ]; then mv ${edit}/x.yaml a/x.yaml; fi; real "$@"`);
  expect(rulesOf(await reportOf(root))).toEqual([]);
  git(root, 'checkout', '--', '.');
  expect(rulesOf(await reportOf(root))).toEqual(['invalid-ingress a']);
});

it('stores nothing that can be read without the files', async () => {
  const secretGenerator = [{ name: 's', literals: ['password=hunter2'] }];
  const root = await warmed(
    overlay('a', { 'x.yaml': ingress('a', 'a.example.com') }, { secretGenerator }),
  );
  const stored = Object.values(readFiles(cacheOf(root))).join();
  expect(stored.length).toBeGreaterThan(1000);
  expect(stored).not.toMatch(new RegExp(`a.example.com|x.yaml|hunter2|${btoa('hunter2')}`));
});

it.each([
  ['cut short', (bytes) => bytes.subarray(0, -1)],
  ['emptied', () => ''],
  ['altered', (bytes) => bytes.map((byte, at) => byte ^ Number(at === bytes.length - 5))],
])('rebuilds an entry that was %s', async (_, damage) => {
  const root = await warmed();
  for (const name of readdirSync(cacheOf(root))) {
    const path = join(cacheOf(root), name);
    writeFileSync(path, damage(readFileSync(path)));
  }
  // With a path, the builds are read and not the last whole answer.
  const report = await reportOf(root, { paths: ['.'] });
  expect([report.findings, rebuilt(report)[0]]).toEqual([[], 'one']);
  expect(rebuilt(await reportOf(root))).toEqual([]);
});

it('works when the cache cannot be written, and writes none when told not to', async () => {
  const root = createRepo(FILES);
  await reportOf(root, { cache: false });
  expect(existsSync(cacheOf(root))).toBe(false);
  setEnv('WS_SHARED_CACHE_DIR', join(root, 'two/map.yaml/cache'));
  expect((await reportOf(root)).overlays).toMatchObject([
    { status: 'passed' },
    { status: 'passed' },
  ]);
});

it('drops the oldest entries, but none in use and nothing that is not its own', () => {
  const entries = Array.from({ length: 4005 }, (_, index) => [
    `${digest(digest(`${index}`))}.entry`,
    '',
  ]);
  const folder = tempDir({ ...Object.fromEntries(entries), 'notes.txt': '' });
  setEnv('WS_SHARED_CACHE_DIR', folder);
  const { store } = Engine.open(tempDir());
  store.write(digest('0'), 'in use');
  store.write('0'.repeat(64), 'this key makes the run count the entries');
  for (const [name] of [...entries.slice(0, 6), ['notes.txt']])
    utimesSync(join(folder, name), 1, 1);
  store.prune(1);
  const left = readdirSync(folder);
  expect(left).toHaveLength(3601);
  const old = [...entries.slice(0, 6), ['notes.txt']].map(([name]) => name);
  expect(old.filter((name) => left.includes(name))).toEqual([entries[0][0], 'notes.txt']);
});

it('does not take a file name with braces for inline YAML', async () => {
  const root = tempDir(overlay('a', { '{a}.yaml': ingress('a', 'a.example.com') }));
  await reportOf(root);
  writeFiles(root, { 'a/{a}.yaml': ingress('a', '_.example.com') });
  expect(rulesOf(await reportOf(root))).toEqual(['invalid-ingress a']);
});
