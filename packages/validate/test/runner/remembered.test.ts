// What a run keeps besides the builds: the graph, lasting failures, places and whole answers.
import { existsSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, toYaml } from '@ws-shared/manifests';
import { lineFinder } from '@ws-shared/manifests/positions';
import { createRepo, git, readFiles, tempDir, writeFiles } from '@ws-shared/testkit';
import { digest, openWorkspace } from '@ws-shared/workspace';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  chart,
  configMap,
  ingress,
  overlay,
  pathsOf,
  queriesOf,
  rebuilt,
  reportOf,
  rulesOf,
  setEnv,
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
    ...overlay('e', {}, { resources: ['github.com/acme/a?token=hunter2'] }),
  });
  expect(rulesOf(await reportOf(root, { offline: true }))).toEqual(['build-failed c']);
  expect(stored(root)).not.toContain('hunter2');
});

it.each([
  ["a generator's file", { 'envs/a.json': '{"word": "hunter2-generated"}' }],
  [
    "a source's overrides",
    { 'c/.argocd-source.yaml': 'helm: {parameters: [{name: password, value: hunter2-set}]}' },
  ],
  [
    'an address',
    { 'argocd/far.yaml': application('far', { repoURL: 'https://me:hunter2-url@example.com/a' }) },
  ],
])('keeps no password that a deployer gets from %s', async (_, files) => {
  const repoURL = 'https://git.example.com/gitops.git';
  const helm = { valuesObject: { password: '{{word}}' } };
  const [template] = parseYaml(application('db', { path: 'c', helm }), 'db');
  const root = createRepo({
    'argocd/set.yaml': toYaml({
      ...template,
      kind: 'ApplicationSet',
      spec: { generators: [{ git: { repoURL, files: [{ path: 'envs/*.json' }] } }], template },
    }),
    'envs/a.json': '{"word": ""}',
    ...chart('c', configMap('m')),
    ...files,
  });
  expect(pathsOf(await reportOf(root, { offline: true }))).toContain('c');
  expect(stored(root)).not.toContain('hunter2');
});

it('keeps the failure of an overlay whose remote base an offline run leaves out', async () => {
  const resources = ['https://git.example.com/a.git?ref=v1.0.0', 'missing.yaml'];
  const root = createRepo(overlay('a', {}, { resources }));
  expect(rebuilt(await reportOf(root, { offline: true }))).toEqual(['a']);
  expect(rebuilt(await reportOf(root, { offline: true }))).toEqual([]);
});

it('says that a schema was not checked if its CRD has left the cache and does not build again', async () => {
  const spec = { type: 'object', properties: { size: { type: 'integer' } } };
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec } } };
  const crd = toYaml({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });
  const root = createRepo({
    'argocd/crds.yaml': application('crds', { path: 'crds' }),
    'argocd/plain.yaml': application('plain', { path: 'plain' }),
    'plain/a.yaml': configMap('a'),
    ...overlay('crds', { 'crd.yaml': crd }),
  });
  const folder = tempDir();
  const fail = `[ "$1" = build ] && rm ${folder}/once 2>&-`;
  standIn('kustomize', `if ${fail}; then exit 2; fi; real "$@"`);
  await reportOf(root);
  const workspace = await openWorkspace(root);
  const { buildKey } = await workspace.builds.builder.recipe(workspace.unit('crds'));
  const id = digest(JSON.stringify(['sources', 'build', buildKey]));
  rmSync(join(root, `.git/ws-shared/cache/${digest(id)}.entry`));
  const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' } };
  writeFiles(root, { 'plain/a.yaml': toYaml({ ...widget, spec: { size: 'large' } }) });
  writeFiles(folder, { once: '' });
  expect(await reportOf(root)).toMatchObject({
    verdict: 'incomplete',
    unseen: [{ overlay: 'plain', reason: expect.stringContaining('widgets.example.com') }],
  });
  expect(rulesOf(await reportOf(root))).toEqual(['invalid-resource plain']);
});

it("forgets that Helm could not run an ApplicationSet's templates", async () => {
  const [template] = parseYaml(application('a', { path: '{{ lower .name }}' }), 'a');
  const generators = [{ list: { elements: [{ name: 'PLAIN' }] } }];
  const spec = { goTemplate: true, generators, template };
  const root = createRepo({
    'argocd/set.yaml': toYaml({ ...template, kind: 'ApplicationSet', spec }),
    'plain/a.yaml': configMap('a'),
  });
  const once = join(tempDir({ once: '' }), 'once');
  const failure = 'echo "Error: no space left on device" >&2; exit 1';
  standIn('helm', `if [ "$1" = template ] && rm ${once} 2>&-; then ${failure}; fi; real "$@"`);
  await reportOf(root);
  expect(existsSync(once)).toBe(false);
  expect(pathsOf(await reportOf(root))).toContain('plain');
});

describe('a whole answer', () => {
  const isRecalled = async (root, options) => (await queriesOf(root, options)).length === 0;
  const sources = {
    ...FILES,
    '.gitignore': '',
    'argocd/plain.yaml': application('plain', { path: 'plain' }),
    'argocd/later.yaml': application('later', { path: 'not/yet/here' }),
    'plain/a.yaml': configMap('a'),
    'notes/idea.yaml': configMap('idea'),
    'targets/good.yaml': configMap('m'),
    'targets/bad.yaml': ingress('z', '_.example.org'),
    ...overlay('linked', {}, { resources: ['link.yaml'] }),
  };
  const link = (root, target) => {
    rmSync(join(root, 'linked/link.yaml'), { force: true });
    symlinkSync(`../targets/${target}.yaml`, join(root, 'linked/link.yaml'));
  };
  const write = (files) => (root) => writeFiles(root, files);

  it('is given again until anything that it rests on changes', async () => {
    const root = createRepo(sources);
    link(root, 'good');
    let before = answer(await reportOf(root));
    for (const [name, edit] of Object.entries({
      'a file of the same size and time': (at) => {
        const file = join(at, 'base/ingress.yaml');
        const { atime, mtime } = statSync(file);
        writeFiles(at, { 'base/ingress.yaml': BAD_INGRESS.replace('_.', 'a.') });
        utimesSync(file, atime, mtime);
      },
      'a new file in a directory source': write({ 'plain/b.yaml': ingress('b', '_.example.net') }),
      'a rule of git that hides it': write({ '.git/info/exclude': 'plain/b.yaml\n' }),
      'a link that leads elsewhere': (at) => link(at, 'bad'),
      'a file that was only searched': write({
        'notes/idea.yaml': application('i', { path: 'x' }),
      }),
      'a path whose parents were missing': write({ 'not/yet/here/a.yaml': configMap('later') }),
      'new settings': write({ 'ws-shared.yaml': 'validate: {rules: {build-failed: warning}}' }),
    })) {
      expect(await isRecalled(root), `before ${name}`).toBe(true);
      edit(root);
      const warm = answer(await reportOf(root));
      expect(warm, name).toEqual(answer(await reportOf(root, { cache: false })));
      expect(warm, name).not.toEqual(before);
      before = warm;
    }
  });

  it('is not given to another question, or once a remote says whose the deployers are', async () => {
    const foreign = application('far', { path: 'far', repoURL: 'https://git.example.com/far.git' });
    const root = createRepo({ ...FILES, 'argocd/far.yaml': foreign });
    const { findings } = await reportOf(root);
    expect(await isRecalled(root, { checks: 'own' })).toBe(false);
    git(root, 'remote', 'add', 'origin', 'https://git.example.com/far.git');
    expect((await reportOf(root)).findings.length).toBeGreaterThan(findings.length);
  });

  it('is not given once git, which refused the clone, names its remotes', async () => {
    const foreign = application('far', { path: 'far', repoURL: 'https://git.example.com/far.git' });
    const root = createRepo({ 'argocd/far.yaml': foreign });
    git(root, 'remote', 'add', 'origin', 'https://git.example.com/far.git');
    const refuses = join(tempDir({ refuses: '' }), 'refuses');
    standIn('git', `[ -e ${refuses} ] && exit 128; real "$@"`);
    expect(rulesOf(await reportOf(root))).toEqual([]);
    rmSync(refuses);
    expect(rulesOf(await reportOf(root))).toEqual(['build-failed far']);
  });

  it("takes a cluster's findings over, at their new lines, after an edit that no rule reads", async () => {
    const pods = (image) =>
      toYaml({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name: 'p' },
        spec: { containers: [{ name: 'p', image }] },
      });
    const shop = (image, note) =>
      overlay('shop', { 'pod.yaml': pods(image), 'ingress.yaml': note + BAD_INGRESS });
    const root = createRepo({
      'argocd/shop.yaml': FILES['argocd/shop.yaml'],
      ...shop('app:1', ''),
    });
    const before = await reportOf(root);
    writeFiles(root, shop('app:2', '# moved\n'));
    expect(await queriesOf(root)).not.toContain('rules');
    const after = answer(await reportOf(root));
    expect(after).toEqual(answer(await reportOf(root, { cache: false })));
    expect(after.findings[0].line).toBe(before.findings[0].line + 1);
  });

  it('outlasts an edit of a file that no build reads', async () => {
    const root = createRepo(sources);
    await reportOf(root);
    writeFiles(root, { 'notes/idea.yaml': configMap('another') });
    expect(await isRecalled(root)).toBe(true);
  });

  it("is kept although an overlay repeats a Secret's value, which stays hidden", async () => {
    const secretGenerator = [{ name: 's', literals: ['password=_hunter2-copied'] }];
    const root = createRepo({
      ...FILES,
      ...overlay('idle', { 'x.yaml': ingress('i', '_hunter2-copied') }, { secretGenerator }),
    });
    const cold = await reportOf(root);
    expect(JSON.stringify(cold.findings)).toContain('(hidden)');
    expect(await isRecalled(root)).toBe(true);
    expect(answer(await reportOf(root))).toEqual(answer(cold));
    expect(JSON.stringify(cold) + stored(root)).not.toContain('hunter2');
  });

  it('is given in another clone that gets the cache, and so is the base', async () => {
    const root = createRepo(FILES);
    setEnv('WS_SHARED_CACHE_DIR', tempDir());
    await reportOf(root);
    const clone = tempDir();
    git(clone, 'clone', '--quiet', root, '.');
    git(clone, 'remote', 'remove', 'origin');
    expect(await isRecalled(clone)).toBe(true);
    writeFiles(clone, { 'base/ingress.yaml': ingress('a', 'a.example.com') });
    const queries = await queriesOf(clone, { base: 'HEAD' });
    expect(queries.filter((name) => name === 'build' || name === 'units')).toEqual(['build']);
  });
});

it("lets no sample that nothing deploys into a chart's capabilities", async () => {
  const api = 'monitoring.coreos.com/v1';
  const monitor = `apiVersion: ${api}\nkind: ServiceMonitor\nmetadata: {name: m}\n`;
  const template = `{{ if .Capabilities.APIVersions.Has "${api}" }}{{ fail "it is served" }}{{ end }}`;
  const root = createRepo({
    'argocd/chart.yaml': application('chart', { path: 'c' }),
    'argocd/plain.yaml': application('plain', { path: 'plain' }),
    'plain/a.yaml': configMap('a'),
    'docs/sample.yaml': monitor,
    ...chart('c', template),
  });
  expect(rulesOf(await reportOf(root))).toEqual([]);
  writeFiles(root, { 'plain/monitor.yaml': monitor });
  expect(rulesOf(await reportOf(root))).toEqual(['build-failed c']);
});
