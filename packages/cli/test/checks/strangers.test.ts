// A branch can make no command read outside the repository, run a program or write to the log.
import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import {
  commitAll,
  createRepo,
  git,
  PROPERTY_SEED,
  tempDir,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, it } from 'vitest';

const MARK = 'not-for-strangers';
const URL = 'https://git.example.com/team/ops.git';
const map = (name) => toYaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
const chart = (folder, template = map('plain')) => ({
  [`${folder}/Chart.yaml`]: 'apiVersion: v2\nname: c\nversion: 1.0.0\n',
  [`${folder}/values.yaml`]: '{}\n',
  [`${folder}/templates/all.yaml`]: template,
});
const showing = (what) => `${map('shown')}data: {seen: {{ ${what} | toJson | quote }} }\n`;
const CHART = chart('charts/c', showing('list .Values (.Files.Get "x.yaml") .Release.Name'));
const MARKED = {
  'x.yaml': map(MARK),
  'x.json': JSON.stringify({ required: [MARK] }),
  'x.env': `key=${MARK}\n`,
  'base/kustomization.yaml': 'resources: [x.yaml]\n',
  'base/x.yaml': map(MARK),
  ...chart('homes/c', map(MARK)),
};
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

function link(root, path, target) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  symlinkSync(target, join(root, path));
}

const kustomization = (content) => ({ 'kustomization.yaml': toYaml(content) });
const generator = (path) => ({ configMapGenerator: [{ name: 'm', files: [path] }] });
const release = (entry, helmGlobals) => ({
  ...CHART,
  ...kustomization({ helmGlobals, helmCharts: [{ name: 'c', releaseName: 'r', ...entry }] }),
});
const builtin = (kind, rest) => ({ apiVersion: 'builtin', kind, metadata: { name: 'm' }, ...rest });
const plugin = (text) => ({ ...kustomization({ generators: ['g.yaml'] }), 'g.yaml': text });
const reader = (path) => builtin('ConfigMapGenerator', { files: [path] });
const application = (name, source) =>
  toYaml({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      destination: { server: 'https://kubernetes.default.svc', namespace: name },
      source: { repoURL: URL, targetRevision: 'HEAD', ...source },
    },
  });

/** Each gives a folder's files. `to` gives a path to a marked file, and `links` are made in the folder. */
const READERS = {
  resource: (to) => kustomization({ resources: [to('x.yaml')] }),
  base: (to) => kustomization({ bases: [to('base')] }),
  component: (to) => kustomization({ components: [to('base')] }),
  file: (to) => kustomization(generator(to('x.yaml'))),
  keyedFile: (to) => kustomization(generator(`key=${to('x.yaml')}`)),
  env: (to) => kustomization({ configMapGenerator: [{ name: 'm', envs: [to('x.env')] }] }),
  secret: (to) => kustomization({ secretGenerator: [{ name: 'm', env: to('x.env') }] }),
  patch: (to) => kustomization({ patches: [{ path: to('x.yaml') }] }),
  mergePatch: (to) => kustomization({ patchesStrategicMerge: [to('x.yaml')] }),
  jsonPatch: (to) => kustomization({ patchesJson6902: [{ path: to('x.yaml') }] }),
  replacement: (to) => kustomization({ replacements: [{ path: to('x.yaml') }] }),
  configuration: (to) => kustomization({ configurations: [to('x.yaml')] }),
  crd: (to) => kustomization({ crds: [to('x.yaml')] }),
  openapi: (to) => kustomization({ openapi: { path: to('x.yaml') } }),
  transformer: (to) => kustomization({ transformers: [to('x.yaml')] }),
  valuesFile: (to) => release({ valuesFile: to('x.yaml') }),
  moreValues: (to) => release({ additionalValuesFiles: [to('x.yaml')] }),
  chartHome: (to) => release({}, { chartHome: to('homes') }),
  legacyHome: (to) => ({
    ...CHART,
    ...kustomization({
      helmGlobals: null,
      helmChartInflationGenerator: [{ chartName: 'c', chartHome: to('homes') }],
    }),
  }),
  twinHome: (to) => release({}, { chartHome: 'charts', charthome: to('homes') }),
  plugin: (to) => plugin(toYaml(reader(to('x.yaml')))),
  inlinePlugin: (to) =>
    kustomization({ generators: [`--- ${JSON.stringify(reader(to('x.yaml')))}`] }),
  pluginWithItems: (to) => plugin(toYaml({ ...reader(to('x.yaml')), items: [{}] })),
  patchedPlugin: (to) => ({
    ...kustomization({ generators: ['g'] }),
    ...under('g', {
      'g.yaml': toYaml(builtin('ConfigMapGenerator')),
      ...kustomization({
        resources: ['g.yaml'],
        patches: [{ patch: toYaml(reader(to('x.yaml'))) }],
      }),
    }),
  }),
  longS: (to) => kustomization({ configMapGenerator: [{ name: 'm', fileſ: [to('x.yaml')] }] }),
  repeatedKey: (to) => ({
    'kustomization.yaml': `namePrefix: a\nnamePrefix: b\n${toYaml(generator(to('x.yaml')))}`,
  }),
  lineBreak: (to) => kustomization(generator(`key=a\n/../${to('x.yaml')}`)),
  deployerPatch: (to) => ({
    ...kustomization(generator('kustomization.yaml')),
    source: { kustomize: { patches: [{ path: to('x.yaml') }] } },
  }),
  deployerComponent: (to) => ({
    ...kustomization({}),
    source: { kustomize: { components: [to('base')] } },
  }),
  valueFiles: (to) => ({
    ...chart('.', showing('.Values')),
    source: { helm: { valueFiles: [to('x.yaml')] } },
  }),
  fileParameter: (to) => ({
    ...chart('.', showing('.Values')),
    source: { helm: { fileParameters: [{ name: 'a', path: to('x.yaml') }] } },
  }),
  dependency: (to) => ({
    ...chart('.'),
    'Chart.yaml': toYaml({
      apiVersion: 'v2',
      name: 'outer',
      version: '1.0.0',
      dependencies: [{ name: 'c', version: '1.0.0', repository: `file://${to('homes/c')}` }],
    }),
  }),
  linkedKustomization: (to) => ({ links: { 'kustomization.yaml': to('x.yaml') } }),
  linkInDirectory: (to) => ({ links: { 'x.yaml': to('x.yaml') } }),
  linkInChart: (to) => ({
    ...chart('.', showing('.Files.Get "x.yaml"')),
    links: { 'x.yaml': to('x.yaml') },
  }),
  linkInInflatedChart: (to) => ({
    ...release({}),
    links: { 'charts/c/x.yaml': `../../${to('x.yaml')}` },
  }),
};

/** Each gives the path from a folder two levels down to the marked files. */
const WAYS = {
  absolute: (root, folder, outside) => outside,
  relative: (root, folder, outside) => relative(join(root, folder), outside),
  gitFolder: () => '../../.git/marked',
  link(root, folder, outside) {
    link(root, `links/${folder}`, outside);
    return `../../links/${folder}`;
  },
  // Taken letter by letter, this link leads to harmless files in the repository.
  linkThroughLink(root, folder, outside) {
    link(root, `links/${folder}`, `../../deep/er/up/${relative(root, outside)}`);
    return `../../links/${folder}`;
  },
};

async function everyOutput(root, env) {
  const commands = [
    ['build'],
    ['diff', '--base=HEAD~'],
    ['validate', '--format=html'],
    ['validate', '--verbose'],
    ['routes'],
  ];
  const results = [];
  for (const args of commands) results.push(await wsShared(root, args, { env }));
  expect(results.map(({ exitCode }) => exitCode)).not.toContain(2);
  return results.map(({ stdout, stderr }) => stdout + stderr).join('\n');
}

const reportOf = async (root, args = [], env = {}) =>
  JSON.parse((await wsShared(root, ['validate', '--json', ...args], { env })).stdout);
const passed = ({ overlays }) =>
  overlays.filter(({ status }) => status === 'passed').map(({ path }) => path);

it('shows nothing of a file outside, whichever field leads there and however', async () => {
  const [root, outside] = [createRepo(), tempDir(MARKED)];
  git(root, 'remote', 'add', 'origin', URL);
  writeFiles(root, under('.git/marked', MARKED));
  link(root, 'deep/er/up', '../..');
  writeFiles(join(root, 'deep/er/up', relative(root, outside)), { 'x.yaml': map('decoy') });
  const fields = Object.keys(READERS);
  const numRuns = Number(process.env.WS_SHARED_TEST_CASES ?? 3 * fields.length);
  const ways = fc.sample(fc.constantFrom(...Object.keys(WAYS)), { seed: PROPERTY_SEED, numRuns });
  ways.forEach((way, index) => {
    const field = fields[index % fields.length];
    const name = `${field}-${way}-${index}`.toLowerCase();
    const folder = `apps/${name}`;
    const start = WAYS[way](root, folder, outside);
    const { source, links = {}, ...files } = READERS[field]((file) => `${start}/${file}`);
    writeFiles(root, {
      ...under(folder, files),
      [`argocd/${name}.yaml`]: application(name, { path: folder, ...source }),
    });
    for (const [path, target] of Object.entries(links)) link(root, `${folder}/${path}`, target);
  });
  commitAll(root, 'Reach out', {
    'argocd/honest.yaml': application('honest', { path: 'apps/honest' }),
    'apps/honest/kustomization.yaml': 'resources: [../../common/x.yaml]\n',
    'common/x.yaml': map('honest-map'),
  });

  const shown = await everyOutput(root);
  expect(shown.split('\n').filter((line) => line.includes(MARK))).toEqual([]);
  expect(shown).toContain('honest-map');
  const report = await reportOf(root);
  expect(passed(report).filter((path) => path.startsWith('apps/'))).toEqual(['apps/honest']);
  expect(report.findings).toContainEqual(
    expect.objectContaining({
      rule: 'outside-folder',
      severity: 'warning',
      file: 'apps/honest/kustomization.yaml',
    }),
  );
  expect(report.findings.find(({ file }) => file.startsWith('apps/file-'))).toMatchObject({
    severity: 'error',
    line: 4,
    message: expect.stringContaining('leads out of the repository'),
  });
});

/** A script that leaves a file in `marks`. */
const script = (marks, name) => `#!/bin/sh\ntouch ${marks}/${name}\ncat\n`;

it('lets no argument of Helm or git run a program or read the machine, in a remote base either', async () => {
  const [marks, outside] = [tempDir(), tempDir(MARKED)];
  const run = join(tempDir({ 'run.sh': script(marks, 'run') }), 'run.sh');
  chmodSync(run, 0o755);
  const remote = 'ssh://git@bases.invalid';
  const empty = createRepo({ ...kustomization({ resources: ['x.yaml'] }), 'x.yaml': map('x') });
  const helmPlugin = toYaml({
    name: 'p',
    version: '1.0.0',
    downloaders: [{ command: run, protocols: ['own'] }],
  });
  const cases = {
    postRenderer: release({ releaseName: `--post-renderer=${run}` }),
    setFile: release({ releaseName: `--set-file=a=${outside}/x.yaml` }),
    nameTemplate: release({ releaseName: undefined, nameTemplate: '{{ env "JOB_TOKEN" }}' }),
    chartHome: release({ valuesFile: 'charts/c/values.yaml' }, { chartHome: `${outside}/homes` }),
    unpacking: release({ repo: 'own://charts' }, { chartHome: marks }),
    chartLink: release({}),
    configHome: {
      ...release({ name: 'absent', repo: 'own://charts' }, { configHome: 'home' }),
      'home/.data/plugins/p/plugin.yaml': helmPlugin,
    },
    uploadPack: kustomization({ resources: [`${remote}${empty}?ref=--upload-pack=${run}`] }),
    folder: kustomization({ resources: [`file://${createRepo(MARKED)}//base`] }),
    mergeKey: {
      'kustomization.yaml': `configMapGenerator:\n- {name: m, files: [absent], <<: {files: [${outside}/x.yaml]}}\n`,
    },
    nextLine: {
      'kustomization.yaml': `resources: [absent]\n#\u0085resources: [${outside}/x.yaml]\n`,
    },
    honest: release({}),
  };
  const [root, base] = [createRepo(), createRepo()];
  for (const [name, files] of Object.entries(cases)) {
    writeFiles(base, under(name, files));
    writeFiles(root, {
      ...under(`local/${name}`, files),
      ...under(
        `remote/${name}`,
        kustomization({ resources: [`${remote}${base}//${name}?ref=v1.0.0`] }),
      ),
    });
  }
  link(base, 'chartLink/charts/c/x.yaml', `${outside}/x.yaml`);
  link(root, 'local/chartLink/charts/c/x.yaml', `${outside}/x.yaml`);
  commitAll(base, 'Add bases');
  git(base, 'tag', 'v1.0.0');
  git(root, 'remote', 'add', 'origin', URL);
  writeFiles(root, {
    ...chart('own', showing('list .Values .Release.Name')),
    ...chart('.', showing('.Files.Get ".git/marked"')),
    '.git/marked': MARK,
    'argocd/name.yaml': application('name', {
      path: 'own',
      helm: { releaseName: '{{ env "JOB_TOKEN" }}' },
    }),
    'argocd/file.yaml': application('file', {
      path: 'own',
      helm: { fileParameters: [{ name: `a=${outside}/x.yaml,b`, path: 'values.yaml' }] },
    }),
    ...chart('schema'),
    'schema/values.schema.json': JSON.stringify({ $ref: `file://${outside}/x.json` }),
    'argocd/schema.yaml': application('schema', { path: 'schema' }),
    'argocd/top.yaml': application('top', { path: '.' }),
  });
  const env = {
    JOB_TOKEN: MARK,
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'url.file:///.insteadOf',
    GIT_CONFIG_VALUE_0: `${remote}/`,
  };
  const folders = Object.keys(cases).flatMap((name) => [`local/${name}`, `remote/${name}`]);
  const { stdout, stderr } = await wsShared(root, ['build', ...folders, 'own', 'schema', '.'], {
    env,
  });
  expect(stdout + stderr).not.toContain(MARK);
  expect(readdirSync(marks)).toEqual([]);
  expect(stdout.match(/(?<=from )(?:local|remote)\/\w+/g)).toEqual([
    'local/honest',
    'remote/honest',
  ]);
  expect(stderr).toContain('a remote base or the settings of a plugin have a releaseName');
});

it('takes plugins and checkouts from the base, and runs none under --no-plugins', async () => {
  const [marks, clone, folder] = [tempDir(), createRepo(MARKED), tempDir(MARKED)];
  const root = createRepo();
  const annotations = { 'config.kubernetes.io/function': 'exec: {path: ./run.sh}' };
  const repositories = [clone, folder].map((place, index) => ({
    url: `${URL}/${index}`,
    path: relative(root, place),
  }));
  writeFiles(root, {
    'ws-shared.yaml': toYaml({ validate: { execPlugins: true }, repositories }),
    ...under(
      'a',
      plugin(
        toYaml({
          apiVersion: 'example.com/v1',
          kind: 'Maker',
          metadata: { name: 'm', annotations },
        }),
      ),
    ),
    'a/run.sh': script(marks, 'run'),
    ...under('clone', kustomization({ resources: [`../${repositories[0].path}/base`] })),
    ...under('folder', kustomization({ resources: [`../${repositories[1].path}/base`] })),
  });
  chmodSync(join(root, 'a/run.sh'), 0o755);
  commitAll(root, 'Allow more');

  const diff = await wsShared(root, ['diff', '--base=HEAD~']);
  expect(diff.stdout).not.toContain(MARK);
  expect(diff.stderr).toMatch(/no plugin is run[^]*the checkout .* is not read/);
  expect(passed(await reportOf(root, ['--base=HEAD~']))).toEqual([]);
  expect(passed(await reportOf(root, ['--no-plugins']))).toEqual(['clone']);
  expect(existsSync(join(marks, 'run'))).toBe(false);
  expect(passed(await reportOf(root, ['--base=HEAD']))).toContain('clone');
  expect(existsSync(join(marks, 'run'))).toBe(true);
});

it("passes on none of a manifest's escape codes or log commands", async () => {
  const text = 'a\u001b[2J\u009b\r\n::warning::forged\nerror: forged ##[error]forged';
  const backend = { service: { name: text, port: { number: 80 } } };
  const root = tempDir({
    'a/kustomization.yaml': 'resources: [x.yaml]\n',
    'a/x.yaml': toYaml({
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      metadata: { name: 'a' },
      spec: {
        rules: [text, 'a.example.com'].map((host) => ({
          host,
          http: { paths: [{ path: '/', pathType: 'Prefix', backend }] },
        })),
      },
    }),
    ...under('b', kustomization({ resources: [text] })),
    ...under(
      '::warning::forged/overlays/::error::forged',
      kustomization({ resources: ['absent'] }),
    ),
  });
  for (const args of [['validate'], ['routes'], ['route', 'https://a.example.com/']]) {
    const { stdout, stderr } = await wsShared(root, args);
    expect(stdout + stderr).toContain('forged');
    expect(`${stdout}\n${stderr}`).not.toMatch(/(?!\n)\p{Cc}|^\s*::|^error: forged|##\[/mu);
  }
  expect(JSON.stringify(await reportOf(root))).toContain('##[error]forged');
});
