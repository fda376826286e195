import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { toYaml } from '@ws-shared/manifests';
import { startChartRepository } from '@ws-shared/test-cluster';
import { readFiles, tempDir, writeFiles } from '@ws-shared/testkit';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { declaredHosts } from '../../src/builds/declared-hosts.js';
import {
  application,
  asFiles,
  chart,
  configMap,
  ingress,
  INGRESS_TEMPLATE,
  object,
  opened,
  repository,
} from '../repositories.js';

const ONLINE = { offline: false };
const values = (name) => ({ ingress: { enabled: true, host: `${name}.example.com` } });
const declared = ({ unseen, quote }) => unseen.flatMap((one) => one.declared ?? []).map(quote);
let server, archive;

beforeAll(async () => {
  const folder = tempDir({
    ...asFiles(chart('web', { 'ingress.yaml': INGRESS_TEMPLATE })),
    // Helm would fetch this, and fail.
    'web/values.schema.json': '{"$ref": "http://127.0.0.1:1/schema.json"}',
  });
  execFileSync('tar', ['-czf', 'web-1.0.0.tgz', 'web'], { cwd: folder });
  archive = join(folder, 'web-1.0.0.tgz');
  server = await startChartRepository(archive);
});
afterAll(() => server.stop());

/** One chart, used by an Application, by a kustomization and as a dependency. */
function users(url, version) {
  const source = {
    repoURL: url,
    chart: 'web',
    targetRevision: version,
    helm: { valuesObject: values('a') },
  };
  const helmCharts = [
    { name: 'web', repo: url, version, releaseName: 'b', valuesInline: values('b') },
  ];
  return {
    'root.yaml': [application('a', source), application('b', 'b'), application('c', 'c')],
    'b/kustomization.yaml': { resources: ['map.yaml'], helmCharts },
    'b/map.yaml': configMap('b'),
    ...chart(
      'c',
      { 'map.yaml': toYaml(configMap('c')) },
      { dependencies: [{ name: 'web', version, repository: url }] },
    ),
    'c/values.yaml': { web: values('c') },
  };
}
const HOSTS = ['a/a a.example.com', 'b/b b.example.com', 'c/c c.example.com'];
const DECLARED = [
  'root.yaml: host: a.example.com',
  'b/kustomization.yaml: host: b.example.com',
  'c/values.yaml: host: c.example.com',
];

it('declares hosts offline, pulls an exact version once, and then renders it offline', async () => {
  const root = repository(users(server.url, '1.0.0'));
  const before = readFiles(root);
  const blind = await opened(root);
  expect([blind.hosts, blind.problems, declared(blind), server.requests]).toEqual([
    [],
    [],
    DECLARED,
    [],
  ]);
  expect(['b', 'c'].map((name) => blind.named('ConfigMap', name)?.unit)).toEqual(['b', 'c']);

  expect((await opened(root, ONLINE)).hosts).toEqual(HOSTS);
  expect(readFiles(root)).toEqual(before);
  expect((await opened(root, { cache: false })).hosts).toEqual(HOSTS);
  writeFiles(root, asFiles({ 'c/values.yaml': { web: values('d') } }));
  expect((await opened(root, ONLINE)).hosts).toContain('c/c d.example.com');
  expect(server.requests).toEqual(['/index.yaml', '/web-1.0.0.tgz']);
});

const said = ({ problems, quote }) =>
  problems.map((one) => `${one.rule} ${quote(one)} | ${one.message} | ${one.fix}`);
const release = (name, repoURL, targetRevision, chartName = 'web') =>
  application(name, {
    repoURL,
    chart: chartName,
    targetRevision,
    helm: { valuesObject: values(name) },
  });

/** An archive of the chart `web`, whose host starts with its version. */
function archiveOf(version) {
  const template = INGRESS_TEMPLATE.replace('{{ .Values', `v${version}.{{ .Values`).replace(
    '{{ .Release.Name }}',
    '$&{{ trimPrefix "web" .Chart.Name }}',
  );
  const cwd = tempDir(asFiles(chart('web', { 'ingress.yaml': template }, { version })));
  execFileSync('tar', ['-czf', `web-${version}.tgz`, 'web'], { cwd });
  return join(cwd, `web-${version}.tgz`);
}

async function ownServer(...archives) {
  const own = await startChartRepository(...archives);
  onTestFinished(own.stop);
  return own;
}

/** Helm with settings of its own. It runs asynchronously, because the servers are in this process. */
function ownHelm() {
  const home = tempDir();
  vi.stubEnv('HELM_CONFIG_HOME', join(home, 'config'));
  vi.stubEnv('HELM_CACHE_HOME', join(home, 'cache'));
  onTestFinished(() => vi.unstubAllEnvs());
  return { home, helm: (...args) => promisify(execFile)('helm', args) };
}

it('resolves a range once a run, for both sides of a comparison, and remembers it', async () => {
  const own = await ownServer(archiveOf('1.0.0'), archiveOf('2.0.0'));
  // Helm reads a comma as "and".
  const root = repository({ 'root.yaml': release('a', own.url, '>=1.0, <2') });
  const first = await opened(root, ONLINE);
  expect(first.hosts).toEqual(['a/a v1.0.0.a.example.com']);
  const { workspace } = await opened(root, ONLINE);
  expect(workspace.units.map((unit) => workspace.output(unit).durationMs)).toEqual([
    undefined,
    undefined,
  ]);
  expect(own.requests).toEqual(['/index.yaml', '/web-1.0.0.tgz', '/index.yaml']);

  own.publish(archiveOf('1.1.0'));
  const { fetcher } = first.workspace.repo;
  expect((await opened(root, { ...ONLINE, fetcher, cache: false })).hosts).toEqual(first.hosts);
  expect((await opened(root)).hosts).toEqual(first.hosts);
  expect(own.requests).toHaveLength(3);
  const newer = ['a/a v1.1.0.a.example.com'];
  expect((await opened(root, ONLINE)).hosts).toEqual(newer);
  expect((await opened(root)).hosts).toEqual(newer);

  own.refuse = () => 404;
  const away = await opened(root, ONLINE);
  expect([away.hosts, away.problems.map(({ rule }) => rule)]).toEqual([newer, ['not-fetched']]);
});

it('reads an index once for all its versions, and asks a busy server again', async () => {
  const own = await ownServer(archiveOf('1.0.0'), archiveOf('2.0.0'));
  const busy = { '/index.yaml': [429], '/web-2.0.0.tgz': [503, 500] };
  own.refuse = ({ url }) => busy[url]?.shift();
  const dependencies = ['1.0.0', '2.0.0'].map((version, index) => ({
    name: 'web',
    alias: `web${index}`,
    version,
    repository: `${own.url}/`,
  }));
  const { hosts, problems } = await opened(
    {
      'root.yaml': [release('a', own.url, '1.0.0'), application('c', 'c')],
      ...chart('c', {}, { dependencies }),
      'c/values.yaml': { web0: values('c'), web1: values('d') },
    },
    ONLINE,
  );
  expect([problems, hosts.map((host) => host.split(' ')[1]).sort()]).toEqual([
    [],
    ['v1.0.0.a.example.com', 'v1.0.0.c.example.com', 'v2.0.0.d.example.com'],
  ]);
  expect(own.requests.filter((url) => url === '/index.yaml')).toHaveLength(2);
});

it('names the nearest of a chart or a version that the index lacks', async () => {
  const own = await ownServer(...['1.2.0', '1.10.0', '1.10.3', '2.0.0'].map(archiveOf));
  const apps = [
    release('a', own.url, '1.10.4'),
    release('b', own.url, '1.11.0'),
    release('c', own.url, '3.x'),
    release('d', own.url, '1.2.0', 'wbe'),
    release('e', own.url, '${VERSION}'),
  ];
  const { problems } = await opened({ 'root.yaml': apps }, ONLINE);
  expect(
    problems.map(({ rule, message, fix }) => [rule, message.replace(own.url, 'it'), fix]),
  ).toEqual([
    [
      'build-failed',
      'it has no version 1.10.4 of the chart web',
      'The nearest that it has is 1.10.3.',
    ],
    [
      'build-failed',
      'it has no version 1.11.0 of the chart web',
      'The nearest that it has is 1.10.3.',
    ],
    ['build-failed', 'it has no version 3.x of the chart web', 'The nearest that it has is 2.0.0.'],
    ['build-failed', 'it has no chart wbe', 'Did you mean "web"?'],
  ]);
});

it.each([
  ['a server that stays busy', (own) => (own.refuse = () => 503), /503/],
  ['a server that is away', (own) => own.stop(), /connection refused/],
  [
    'a page in place of the index',
    (own) => writeFiles(own.folder, { 'index.yaml': '<html>' }),
    /index of charts/,
  ],
  [
    'a page in place of the archive',
    (own) => writeFiles(own.folder, { 'web-1.0.0.tgz': '<html>' }),
    /not a chart's archive/,
  ],
  [
    'an archive that leaves its folder',
    ({ folder }) => {
      const args = [
        '-czPf',
        join(folder, 'web-1.0.0.tgz'),
        '--transform=s,templates,../out,',
        'web',
      ];
      execFileSync('tar', args, { cwd: dirname(archive) });
    },
    /not a chart's archive/,
  ],
])(
  'reports %s at each line that names the chart, and builds the rest',
  async (_, spoil, reason) => {
    const own = await ownServer(archive);
    spoil(own);
    const result = await opened(users(own.url, '1.0.0'), ONLINE);
    expect(result.problems.map((one) => `${one.rule} ${result.quote(one)}`)).toEqual([
      'not-fetched root.yaml: chart: web',
      'not-fetched b/kustomization.yaml: - name: web',
      'not-fetched c/Chart.yaml: - name: web',
    ]);
    expect(result.problems[0].message).toMatch(reason);
    expect(declared(result)).toEqual(DECLARED);
    expect(['b', 'c'].map((name) => result.named('ConfigMap', name)?.unit)).toEqual(['b', 'c']);
    expect(own.requests.length).toBeLessThanOrEqual(3);
  },
);

it('uses the logins and aliases of "helm repo add", and leaves its files alone', async () => {
  const [own, { home, helm }] = [await ownServer(archive), ownHelm()];
  const login = `Basic ${btoa('me:hunter2')}`;
  own.refuse = ({ headers }) => (headers.authorization === login ? undefined : 401);
  const needing = (name, repository) => ({
    ...chart(name, {}, { dependencies: [{ name: 'web', version: '1.0.0', repository }] }),
    [`${name}/values.yaml`]: { web: values(name) },
  });
  const root = repository({
    'root.yaml': [release('a', own.url, '1.0.0'), application('b', 'b'), application('c', 'c')],
    ...needing('b', '@private'),
    ...needing('c', 'alias:private'),
  });
  expect(said(await opened(root, ONLINE))).toEqual([
    expect.stringMatching(/^not-fetched .*401.*helm repo add/),
    expect.stringMatching(/^not-fetched .*no repository named private/),
    expect.stringMatching(/^not-fetched .*no repository named private/),
  ]);

  await helm('repo', 'add', 'other', server.url);
  await helm('repo', 'add', 'private', own.url, '--username=me', '--password=hunter2');
  rmSync(join(home, 'cache'), { recursive: true });
  const before = readFiles(home);
  const result = await opened(root, ONLINE);
  expect([result.problems, result.hosts, readFiles(home)]).toEqual([[], HOSTS, before]);
  expect((await opened(root)).hosts).toEqual(HOSTS);
});

it('trusts the CA that Helm was given, and sends no login to another server', async () => {
  const [elsewhere, { home, helm }] = [await ownServer(archive), ownHelm()];
  elsewhere.refuse = ({ headers }) => (headers.authorization ? 400 : undefined);
  const [key, cert] = [join(home, 'key.pem'), join(home, 'cert.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=charts';
  const names = ['-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync('openssl', [...request.split(' '), ...names, '-keyout', key, '-out', cert], {
    stdio: 'ignore',
  });
  const index = readFileSync(join(elsewhere.folder, 'index.yaml'), 'utf8').replace(
    'web-1',
    `${elsewhere.url}/web-1`,
  );
  const secure = createSecureServer(
    { key: readFileSync(key), cert: readFileSync(cert) },
    (_, response) => response.end(index),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => void secure.close());
  await once(secure, 'listening');
  const url = `https://127.0.0.1:${secure.address().port}`;
  const root = repository({ 'root.yaml': release('a', url, '1.0.0') });
  expect(said(await opened(root, ONLINE))).toEqual([expect.stringContaining('certificate')]);
  await helm('repo', 'add', 'own', url, `--ca-file=${cert}`, '--username=me', '--password=x');
  expect((await opened(root, ONLINE)).hosts).toEqual([HOSTS[0]]);
});

it('pulls through the proxy that the environment names', async () => {
  const proxy = await ownServer(archive);
  for (const name of ['HTTP_PROXY', 'http_proxy']) vi.stubEnv(name, proxy.url);
  for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, '');
  onTestFinished(() => vi.unstubAllEnvs());
  const { hosts } = await opened(
    { 'root.yaml': release('a', 'http://charts.test', '1.0.0') },
    ONLINE,
  );
  expect([hosts, proxy.requests[0]]).toEqual([[HOSTS[0]], 'http://charts.test/index.yaml']);
});

it('uses no cached chart whose archive has changed, with or without the cache of builds', async () => {
  const root = repository({ 'root.yaml': release('a', server.url, '1.0.0') });
  const folder = join((await opened(root, ONLINE)).workspace.repo.engine.store.folder, 'charts');
  const stored = readdirSync(folder).find((name) => name.endsWith('.tgz'));
  copyFileSync(archiveOf('6.6.6'), join(folder, stored));
  for (const cache of [true, false]) {
    const { hosts, unseen } = await opened(root, { cache });
    expect([hosts, unseen.map(({ cause }) => cause)]).toEqual([[], ['chart']]);
  }
  expect((await opened(root, { ...ONLINE, cache: false })).hosts).toEqual([HOSTS[0]]);
  expect((await opened(root)).hosts).toEqual([HOSTS[0]]);
});

it('renders a pulled chart although the cache cannot be written', async () => {
  const root = repository({ 'root.yaml': release('a', server.url, '1.0.0') });
  vi.stubEnv('WS_SHARED_CACHE_DIR', 'root.yaml/cache');
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await opened(root, ONLINE)).hosts).toEqual([HOSTS[0]]);
});

it('fetches no part of a values schema offline, and reports one that is not fetched', async () => {
  const own = await ownServer();
  const schema = (content) => JSON.stringify({ $id: `${own.url}/values.schema.json`, ...content });
  const remote = schema({ properties: { ingress: { $ref: 'ingress.json' } } });
  const map = (name) => ({ 'map.yaml': toYaml(configMap(name)) });
  const root = repository({
    'root.yaml': ['a', 'b', 'c', 'd', 'e'].map((name) => application(name, name)),
    ...chart('a', map('a')),
    'a/values.schema.json': remote,
    ...chart('b', {}),
    ...chart('b/charts/sub', map('b')),
    'b/charts/sub/values.schema.json': remote,
    ...chart('c', {}),
    ...chart('c/charts/sub', {}),
    ...chart('c/charts/sub/charts/inner', map('c')),
    'c/charts/sub/charts/inner/values.schema.json': remote,
    'd/kustomization.yaml': {
      helmGlobals: { chartHome: '..' },
      helmCharts: [{ name: 'c', namespace: 'd', valuesFile: 'values.yaml' }],
    },
    'd/values.yaml': '{}',
    // A schema that refers only to itself needs no network, and still refuses values.
    ...chart('e', {}),
    'e/values.schema.json': schema({
      $ref: 'values.schema.json#/$defs/all',
      $defs: { all: { required: ['size'] } },
    }),
  });
  for (const folder of ['c/charts/sub/charts/inner', 'c/charts/sub']) {
    const [cwd, name] = [join(root, dirname(folder)), basename(folder)];
    execFileSync('tar', ['-czf', `${name}-1.0.0.tgz`, name], { cwd });
    rmSync(join(root, folder), { recursive: true });
  }
  const built = ({ snapshots }) =>
    snapshots
      .flatMap(({ resources }) => resources.filter(({ resource }) => resource.kind === 'ConfigMap'))
      .map(({ unit }) => unit);
  const offline = await opened(root);
  expect([own.requests, built(offline)]).toEqual([[], ['a', 'b', 'c', 'd']]);
  expect(offline.problems).toMatchObject([{ message: expect.stringContaining('size') }]);
  const online = await opened(root, ONLINE);
  expect(built(online)).toEqual(['a', 'b', 'c', 'd']);
  expect(online.problems.filter(({ rule }) => rule === 'not-fetched')).toHaveLength(4);
});

it('refuses a Chart.lock exactly when Helm does, and only where Argo CD would ask it', async () => {
  const entry = {
    name: 'sub',
    version: '>=1.0.0 <2.0.0',
    repository: 'file://../sub',
    condition: 'sub.enabled',
    tags: ['a&b'],
    enabled: true,
    'import-values': [{ parent: 'x', child: 'y' }, 'z'],
    alias: 'other',
  };
  const edits = {
    same: {},
    reordered: { 'import-values': [{ child: 'y', parent: 'x' }, 'z'], unknown: 'key' },
    version: { version: '1.0.0' },
    condition: { condition: 'other.enabled' },
    tags: { tags: [] },
  };
  const root = repository({
    'root.yaml': [...Object.keys(edits), 'held'].map((name) => application(name, name)),
    ...chart('sub', {}),
    ...chart('held', {}, { dependencies: [entry] }),
  });
  const { helm } = ownHelm();
  await helm('dependency', 'update', join(root, 'held'));
  const lock = readFileSync(join(root, 'held/Chart.lock'), 'utf8');
  writeFiles(root, asFiles(chart('held', {}, { dependencies: [{ ...entry, ...edits.version }] })));
  for (const [name, edit] of Object.entries(edits)) {
    const files = chart(name, {}, { dependencies: [{ ...entry, ...edit }] });
    writeFiles(root, asFiles({ ...files, [`${name}/Chart.lock`]: lock }));
  }
  const { problems, quote } = await opened(root);
  const refused = [];
  for (const name of Object.keys(edits).sort()) {
    await helm('dependency', 'build', join(root, name)).catch(() => refused.push(name));
  }
  expect(refused).toEqual(['condition', 'tags', 'version']);
  expect(problems.map(quote).sort()).toEqual(
    refused.map((name) => `${name}/Chart.yaml: dependencies:`),
  );
});

it('pulls from an OCI registry', async () => {
  const blobs = new Map();
  const blob = (mediaType, bytes) => {
    const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
    blobs.set(digest, { mediaType, bytes, digest });
    return { mediaType, digest, size: bytes.length };
  };
  const config = blob(
    'application/vnd.cncf.helm.config.v1+json',
    Buffer.from('{"name":"web","version":"1.0.0"}'),
  );
  const layers = [
    blob('application/vnd.cncf.helm.chart.content.v1.tar+gzip', readFileSync(archive)),
  ];
  const manifest = blob(
    'application/vnd.oci.image.manifest.v1+json',
    Buffer.from(JSON.stringify({ schemaVersion: 2, config, layers })),
  );
  blobs.set('1.0.0', blobs.get(manifest.digest));
  const registry = createServer(({ url }, response) => {
    if (url.includes('/tags/list')) return void response.end('{"tags":["1.0.0"]}');
    const found = url.startsWith('/v2/charts/web/') && blobs.get(url.split('/').pop());
    if (!found) return void response.writeHead(404).end();
    const headers = {
      'content-type': found.mediaType,
      'content-length': found.bytes.length,
      'docker-content-digest': found.digest,
    };
    response.writeHead(200, headers).end(found.bytes);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void registry.close());
  await once(registry, 'listening');

  const address = `127.0.0.1:${registry.address().port}/charts`;
  const sources = {
    a: { repoURL: address, chart: 'web', targetRevision: '1.0.0' },
    b: { repoURL: `oci://${address}/web`, path: '.', targetRevision: '1.0.0' },
    c: { repoURL: address, chart: 'web', targetRevision: manifest.digest },
  };
  const apps = Object.entries(sources).map(([name, source]) =>
    application(name, { ...source, helm: { valuesObject: values(name) } }),
  );
  const { hosts, unseen } = await opened({ 'root.yaml': apps }, ONLINE);
  expect([unseen, hosts]).toEqual([[], HOSTS]);

  const others = [
    release('a', address, '1.x'),
    release('b', address, '1.0.1'),
    release('c', address, '1.0.0', 'private'),
  ];
  const result = await opened({ 'root.yaml': others }, ONLINE);
  expect([result.hosts, said(result)]).toEqual([
    [HOSTS[0]],
    [
      expect.stringMatching(/^build-failed .*nearest that it has is 1.0.0/),
      expect.stringMatching(/^not-fetched/),
    ],
  ]);
});

describe('partial units', () => {
  const REMOTE = 'https://git.example.com/other/base?ref=v1.0.0';
  const site = { 'app/web.yaml': ingress('web', 'web.example.com') };

  it('builds what is left when a remote base is missing, whatever refers to that', async () => {
    const { hosts, unseen, quote } = await opened({
      'app/kustomization.yaml': {
        namespace: 'shop',
        resources: [REMOTE, 'web.yaml'],
        patches: [{ path: 'patch.yaml' }],
        configMapGenerator: [{ name: 'theirs', behavior: 'merge', literals: ['a=b'] }],
      },
      'app/patch.yaml': [
        object('apps/v1', 'Deployment', 'server'),
        ingress('web', 'patched.example.com'),
      ],
      ...site,
    });
    expect(hosts).toEqual(['shop/web patched.example.com']);
    expect(unseen).toMatchObject([
      { cause: 'partial', namespace: 'shop', names: expect.arrayContaining(['server']) },
    ]);
    expect(quote(unseen[0])).toBe(`app/kustomization.yaml: - ${REMOTE}`);
  });

  it("leaves out ksops, and knows its Secrets' names but no value", async () => {
    const { hosts, unseen } = await opened({
      'app/kustomization.yaml': { resources: ['web.yaml'], generators: ['ksops.yaml'] },
      'app/ksops.yaml': object('viaduct.ai/v1', 'ksops', 'generator', { files: ['secret.yaml'] }),
      'app/secret.yaml': object('v1', 'Secret', 'database', {
        stringData: { password: 'hunter2' },
      }),
      ...site,
    });
    expect(hosts).toHaveLength(1);
    expect(unseen).toMatchObject([
      { cause: 'partial', kinds: ['Secret'], names: expect.arrayContaining(['database']) },
    ]);
    expect(unseen[0].names).not.toContain('hunter2');
  });

  it('builds nothing without a remote component, which could change anything', async () => {
    const { hosts, workspace } = await opened({
      'app/kustomization.yaml': { resources: ['web.yaml'], components: [REMOTE] },
      ...site,
    });
    expect([hosts, workspace.output({ id: 'app' }).skipped]).toEqual([
      [],
      expect.stringContaining('offline'),
    ]);
  });
});

it.each([
  [{ ingress: { hosts: ['a.test'], tls: [{ hosts: ['*.test'] }] } }, ['a.test']],
  [
    {
      server: {
        ingress: { hosts: [{ host: 'a.test', paths: [] }], extraHosts: [{ name: 'b.test' }] },
      },
    },
    ['a.test', 'b.test'],
  ],
  [
    {
      ingress: {
        main: { hosts: [{ host: '{{ .Release.Name }}.${DOMAIN}' }] },
        old: { enabled: false, host: 'b.test' },
      },
    },
    ['shop.${DOMAIN}'],
  ],
  [
    { route: { app: { hostnames: ['a.test'], parentRefs: [{ name: 'gateway.test' }] } } },
    ['a.test'],
  ],
  [{ ingressRoute: { dashboard: { matchRule: 'Host(`a.test`) && Path(`/`)' } } }, ['a.test']],
  [{ global: { domain: 'a.test' }, server: { ingress: { enabled: true } } }, ['a.test']],
  [{ extraObjects: [ingress('a', 'a.test')] }, ['a.test']],
  [{ grafana: { enabled: false, ingress: { host: 'a.test' } }, database: { host: 'db.test' } }, []],
  [{ ingress: [{ hostname: '*.test', service: 'https://traefik:443' }] }, []],
])('reads the hosts of %j', (given, expected) => {
  expect(declaredHosts(given, { name: 'shop' }).map(({ host }) => host)).toEqual(expected);
});
