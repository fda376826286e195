import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { startChartRepository } from '@ws-shared/test-cluster';
import { readFiles, tempDir, writeFiles } from '@ws-shared/testkit';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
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

it('pulls a range in every run, and never renders it offline', async () => {
  const root = repository(users(server.url, '1.x'));
  expect((await opened(root, ONLINE)).hosts).toEqual(HOSTS);
  const { workspace } = await opened(root, ONLINE);
  expect(
    workspace.units.filter((unit) => workspace.output(unit).cached).map(({ id }) => id),
  ).toEqual(['root.yaml']);
  expect(declared(await opened(root))).toEqual(DECLARED);
});

it('takes a chart that cannot be fetched as unseen, not as an error', async () => {
  const result = await opened(users(server.url, '9.9.9'), ONLINE);
  expect([result.problems, declared(result)]).toEqual([[], DECLARED]);
  expect(result.unseen[0].reason).toMatch(
    /^the chart web was not rendered: it could not be pulled \(.*9\.9\.9/,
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
