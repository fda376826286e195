import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { toYamlStream } from '@ws-shared/manifests';
import { formatDiff } from '@ws-shared/scaffold/files';
import {
  commitAll,
  copyShared,
  createRepo,
  readFiles,
  git,
  PROPERTY_SEED,
  tempDir,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHART, KNOWN_CASES, overlayFiles, secretCase } from './cases.js';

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

test('no command shows a marked Secret value, however it is written or damaged', async () => {
  // One repository holds all the cases, each in an overlay and with a value of its own.
  const cases = [...KNOWN_CASES, ...fc.sample(secretCase, { seed: PROPERTY_SEED, numRuns: 100 })];
  const files = (count) =>
    Object.fromEntries(
      cases
        .slice(0, count)
        .flatMap((one, index) =>
          Object.entries(overlayFiles(`app${index}`, `${MARK}${index}v${count}`, one)).map(
            ([name, content]) => [`apps/app${index}/${name}`, content],
          ),
        ),
    );
  const config =
    'environments:\n  lab:\n    overlays: [apps/*]\n    values: { domains: { localDomainSuffix: example.com } }\n';
  // The base has the known cases with other values, so that `diff` sees Secrets change.
  const root = createRepo({ 'ws-shared.yaml': config, ...CHART });
  copyShared(join(root, 'libs/workspace-shared'));
  commitAll(root, 'Add the known cases', files(KNOWN_CASES.length));
  writeFiles(root, files(cases.length));

  const kept = tempDir();
  const env = { WS_SHARED_CACHE_DIR: join(kept, 'cache') };
  const run = async (...args) => {
    const { stdout, stderr } = await wsShared(root, args, { env });
    expect(stderr, args.join(' ')).not.toMatch(/^\s+at .*:\d+:\d+|Add --help/m);
    expect.soft(leaksIn(stdout + stderr), args.join(' ')).toEqual([]);
    return stdout;
  };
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
  for (const args of [['validate', '--format', 'html'], ['diff', '--base', 'HEAD'], ['build']]) {
    const { stdout, stderr } = await wsShared(root, [...args, '--offline'], { env });
    expect.soft(leaksIn(stdout + stderr), args[0]).toEqual([]);
    if (args[0] === 'build') expect(stdout.match(/Key: \(hidden\)/g)).toHaveLength(3);
  }
  expect(Object.values(readFiles(env.WS_SHARED_CACHE_DIR)).flatMap(leaksIn)).toEqual([]);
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
