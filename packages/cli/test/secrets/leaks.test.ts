import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { renderValues } from '@ws-shared/core';
import { managedSettings } from '@ws-shared/core/transform';
import { transformStream } from '@ws-shared/core/transform/stream';
import { decodeText, parseYamlValue, toYaml, toYamlStream } from '@ws-shared/manifests';
import { Refusal, UserError } from '@ws-shared/problems';
import { formatDiff } from '@ws-shared/scaffold/files';
import {
  commitAll,
  copyShared,
  createRepo,
  readFiles,
  git,
  PROPERTY_SEED,
  publish,
  tempDir,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { realWorld } from '../versions/consumers.js';
import { CHART, KNOWN_CASES, overlayFiles, secretCase } from './cases.js';
import { freeFormCases, freeFormFiles, LAB_URL } from './free-form.js';

/** Its length is a multiple of 3, so that its base64 starts that of every mark. */
const MARK = 'Xq7MarkedVal';
const FORMS = [
  MARK,
  btoa(MARK),
  [...Buffer.from(MARK)].join(' '),
  [...Buffer.from(MARK)].join(' 0 '),
];

function leaksIn(text) {
  const plain = text.replace(/\0|\\u0000|\\x00/g, '');
  return FORMS.flatMap((form) => {
    const at = plain.indexOf(form);
    return at < 0 ? [] : plain.slice(Math.max(0, at - 300), at + 60);
  });
}

/** Each case in an overlay and with a value of its own. */
const caseFiles = (cases) =>
  Object.fromEntries(
    cases.flatMap((one, index) =>
      Object.entries(overlayFiles(`app${index}`, `${MARK}${index}v${cases.length}`, one)).map(
        ([name, content]) => [`apps/app${index}/${name}`, content],
      ),
    ),
  );

const CONFIG =
  'environments:\n  lab:\n    overlays: [apps/*]\n    values: { domains: { localDomainSuffix: example.com } }\n';

/** Runs a command whose output must not have the mark. */
async function runChecked(root, args, options?) {
  const result = await wsShared(root, args, options);
  expect(result.stderr, args.join(' ')).not.toMatch(/^\s+at .*:\d+:\d+|Add --help/m);
  expect.soft(leaksIn(result.stdout + result.stderr), args.join(' ')).toEqual([]);
  return result;
}

test('no command shows a marked Secret value, however it is written or damaged', async () => {
  const cases = [...KNOWN_CASES, ...fc.sample(secretCase, { seed: PROPERTY_SEED, numRuns: 100 })];
  // The base has the known cases with other values, so that `diff` sees Secrets change.
  const root = createRepo({ 'ws-shared.yaml': CONFIG, ...CHART });
  copyShared(join(root, 'libs/workspace-shared'));
  commitAll(root, 'Add the known cases', caseFiles(KNOWN_CASES));
  writeFiles(root, caseFiles(cases));

  const kept = tempDir();
  const env = { WS_SHARED_CACHE_DIR: join(kept, 'cache') };
  const run = async (...args) => (await runChecked(root, args, { env })).stdout;
  const report = (format) => ['validate', '--format', format, '--output', join(kept, format)];
  const terminal = await run(...report('html'));
  const diff = await run('diff', '--base', 'HEAD');
  const built = await run('build');

  // The rest show less of an overlay, or stop at one that does not build, so they get a few.
  const few = [
    'literals',
    'a copy',
    'a copy from local config',
    'a failing JSON patch',
    'a numeric key',
  ];
  cases.forEach(({ way }, index) => {
    if (index < KNOWN_CASES.length && few.includes(way)) return;
    rmSync(join(root, `apps/app${index}`), { recursive: true });
  });
  const overlay = (way) => `app${cases.findIndex((one) => one.way === way)}`;
  for (const format of ['json', 'sarif', 'junit', 'github']) await run(...report(format));
  await run('routes', '--json');
  await run('affected', '--base', 'HEAD', '--json');
  const copied = overlay('a copy');
  await run('route', `http://${copied}.example.com/`, `apps/${copied}`, '--json');
  await run('certs', '--env', 'lab', '--dry-run');
  const patch = await run('migrate', '--to', 'managed', `apps/${overlay('literals')}`);
  const added = await run(
    'add',
    'ingress',
    'api',
    '--overlay',
    `apps/${overlay('literals')}`,
    '--dry-run',
  );
  await run('generate', '--dry-run');
  await run('doctor', '--offline');

  const stored = Object.entries(readFiles(kept));
  expect(stored.flatMap(([path, text]) => leaksIn(text).map((leak) => `${path}: ${leak}`))).toEqual(
    [],
  );
  // The values were within reach: each of these had to hide one.
  expect(stored.filter(([path]) => path.startsWith('cache/')).length).toBeGreaterThan(10);
  for (const output of [terminal, diff, built, patch + added]) expect(output).toContain('(hidden)');
}, 600_000);

test('nor does any show one that a deployer gives to a chart', async () => {
  const source = { repoURL: 'https://git.example.com/lab.git', path: 'charts/db' };
  const application = (name, helm) => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      source: { ...source, helm },
      destination: { name: 'in-cluster', namespace: name },
    },
  });
  const metadata = { name: 'db', namespace: 'flux-system' };
  const deployers = (version) => ({
    'root/all.yaml': toYamlStream([
      application('object', { valuesObject: { login: { word: `${MARK}a${version}` } } }),
      application('parameter', {
        parameters: [{ name: 'login.word', value: `${MARK}b${version}` }],
      }),
      application('failing', { values: `login:\n  password: *${MARK}c${version}\n` }),
      {
        apiVersion: 'helm.cattle.io/v1',
        kind: 'HelmChart',
        metadata: { name: 'unrendered', namespace: 'kube-system' },
        spec: {
          chart: 'db',
          repo: 'http://127.0.0.1:9',
          set: { url: `postgres://app:${MARK}e${version}@db` },
          valuesContent: `secrets:\n  db:\n    stringData:\n      word: ${MARK}f${version}\n`,
        },
      },
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata,
        stringData: { 'values.yaml': `login: {word: ${MARK}d${version}}` },
      },
      {
        apiVersion: 'source.toolkit.fluxcd.io/v1',
        kind: 'GitRepository',
        metadata,
        spec: { url: source.repoURL },
      },
      {
        apiVersion: 'helm.toolkit.fluxcd.io/v2',
        kind: 'HelmRelease',
        metadata,
        spec: {
          chart: {
            spec: { chart: './charts/db', sourceRef: { kind: 'GitRepository', name: 'db' } },
          },
          valuesFrom: [{ kind: 'Secret', name: 'db' }],
        },
      },
    ]),
  });
  const root = createRepo({
    ...CHART,
    ...deployers(1),
    'root/kustomization.yaml': 'resources: [all.yaml]\n',
  });
  git(root, 'remote', 'add', 'origin', source.repoURL);
  writeFiles(root, deployers(2));
  const env = { WS_SHARED_CACHE_DIR: tempDir() };
  for (const args of [
    ['validate', '--format', 'html'],
    ['diff', '--base', 'HEAD'],
    ['validate', '--base', 'HEAD', '--format', 'markdown'],
    ['build'],
  ]) {
    const { stdout } = await runChecked(root, [...args, '--offline'], { env });
    if (args[0] === 'build') expect(stdout.match(/Key: \(hidden\)/g)).toHaveLength(3);
  }
  expect(Object.values(readFiles(env.WS_SHARED_CACHE_DIR)).flatMap(leaksIn)).toEqual([]);
});

test('nor does any show a free-form value under any key, and diff still names the key', async () => {
  const cases = freeFormCases(PROPERTY_SEED);
  // Without capitals the mark does not look generated, so only its place can hide it.
  const plain = 'markedvalue';
  const files = (version) => freeFormFiles(cases, { plain, mark: MARK, version });
  const root = createRepo({ ...CHART, ...files(1) });
  git(root, 'remote', 'add', 'origin', LAB_URL);
  writeFiles(root, files(2));
  const env = { WS_SHARED_CACHE_DIR: tempDir() };
  const run = async (...args) => {
    const { stdout, stderr } = await runChecked(root, [...args, '--offline'], { env });
    expect.soft((stdout + stderr).match(new RegExp(`.*${plain}.*`, 'g')), args[0]).toBeNull();
    return stdout;
  };

  expect(await run('validate', '--format', 'html')).toContain('(hidden)');
  expect(await run('route', 'http://app.example.com/', '--json')).toContain('sso.example.com');
  const { overlays } = JSON.parse(await run('diff', '--base', 'HEAD', '--json'));
  const fields = overlays.flatMap(({ resources }) => resources.flatMap((one) => one.fields));
  const changed = fields.map(({ field }) => field).join('\n');
  expect(cases.filter(({ key }) => !changed.includes(key))).toEqual([]);
  expect(fields).toContainEqual({
    field: 'spec.source.helm.values.image.tag',
    before: '1-alpine',
    after: '2-alpine',
  });
  const built = JSON.parse(await run('build', '--json'));
  const { data } = built.find(({ data }) => data?.settings);
  expect(parseYamlValue(data.settings, 'settings').image).toEqual({ tag: '2-alpine' });
  expect(Object.values(readFiles(env.WS_SHARED_CACHE_DIR)).join()).not.toContain(plain);
});

test('nor do the commands that build in order to judge a version', async () => {
  const cases = [
    ...KNOWN_CASES.filter(({ way }) => way === 'a copy'),
    ...fc.sample(secretCase, { seed: PROPERTY_SEED, numRuns: 12 }),
  ];
  const files = caseFiles(cases);
  // Only an overlay that uses the submodule is built.
  for (const path of Object.keys(files).filter((name) => name.endsWith('kustomization.yaml'))) {
    files[path] = Buffer.concat([
      Buffer.from('components: [../../libs/workspace-shared/extra]\n'),
      files[path],
    ]);
  }
  const component = (more) => ({
    'extra/kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n${more}\n`,
  });
  const world = realWorld();
  const env = { WS_SHARED_CACHE_DIR: tempDir() };
  const run = (...args) => runChecked(world.root, args, { env });
  publish(world, 'Add', component('commonAnnotations: { a: b }'), 'v1.3.0');
  await run('pin', 'v1.3.0');
  commitAll(world.root, 'Add the cases', { 'ws-shared.yaml': CONFIG, ...CHART, ...files });
  const breaking = toYaml({
    replacements: [
      {
        source: { kind: 'Secret', fieldPath: 'stringData.key' },
        targets: [{ select: { kind: 'Ingress' }, fieldPaths: ['spec.rules.0.host'] }],
      },
    ],
  });
  publish(world, 'Copy a value into each host', component(breaking), 'v1.4.0');
  for (const args of [
    ['pin', 'v1.4.0'],
    ['update', '--json'],
  ]) {
    const { stdout, stderr } = await run(...args);
    expect(stdout + stderr).toContain('(hidden)');
  }
  writeFiles(world.shared, component(breaking));
  for (const format of [[], ['--json']]) {
    expect((await run('dev', 'test', '--only', 'overlays', ...format)).stdout).toContain(
      '(hidden)',
    );
  }
  expect(Object.values(readFiles(env.WS_SHARED_CACHE_DIR)).flatMap(leaksIn)).toEqual([]);
});

test('nor does render or transform, when it refuses its input', () => {
  const settings = managedSettings({ domains: { localDomainSuffix: 'example.com' } });
  // What the two commands do with a file. `transform` passes on what it accepts, Secrets included.
  const readers = [
    (text) => transformStream(text, 'in.yaml', settings, { values: {}, namespace: 'default' }),
    (text) => {
      const { problems } = renderValues(parseYamlValue(text, 'in.yaml'), {});
      if (problems.length > 0) throw new Refusal(problems);
    },
  ];
  let refusals = 0;
  fc.assert(
    fc.property(secretCase, (one) => {
      const files = Object.entries(overlayFiles('app', MARK, one));
      for (const [path, content] of files.filter(([name]) => name.endsWith('.yaml'))) {
        for (const read of readers) {
          try {
            read(decodeText(Buffer.from(content), path));
          } catch (error) {
            if (!(error instanceof UserError)) throw error;
            refusals++;
            expect(leaksIn(JSON.stringify(error.problems))).toEqual([]);
          }
        }
      }
    }),
    { seed: PROPERTY_SEED, numRuns: 1000 },
  );
  expect(refusals).toBeGreaterThan(1000);
});

test('no patch shows a marked Secret value in its context, wherever the change is', () => {
  fc.assert(
    fc.property(secretCase, fc.nat(40), (one, place) => {
      const files = Object.entries(overlayFiles('app', MARK, one));
      for (const [path, content] of files.filter(([name]) => name.endsWith('.yaml'))) {
        const lines = content.toString().split('\n');
        const after = lines.toSpliced(-(place % lines.length) - 1, 0, '# A new line').join('\n');
        const change = { path, before: Buffer.from(lines.join('\n')), after: Buffer.from(after) };
        expect(leaksIn(formatDiff({ changes: [change], notes: [] }))).toEqual([]);
      }
    }),
    { seed: PROPERTY_SEED, numRuns: 1000 },
  );
});

test('nor does build or diff show a file that git ignores, which a generator names', async () => {
  const root = createRepo({
    '.gitignore': 'local.*\n',
    'app/kustomization.yaml': 'resources: []\n',
  });
  writeFiles(root, {
    'app/local.json': `{"word": "${MARK}a"}\n`,
    'app/local.env': `WORD=${MARK}b\n`,
    'app/kustomization.yaml': toYaml({
      configMapGenerator: [{ name: 'local', files: ['local.json'], envs: ['local.env'] }],
    }),
  });
  for (const args of [['build'], ['diff', '--base', 'HEAD']])
    expect((await runChecked(root, args)).stdout).toContain('WORD: (hidden)');
});
