import { toYamlStream } from '@ws-shared/manifests';
import { tempDir, writeFiles, wsShared } from '@ws-shared/testkit';
import { validate } from '@ws-shared/validate';
import { describe, expect, it } from 'vitest';
import {
  gateway,
  httpRoute,
  ingress,
  middleware,
  rule,
  toService,
} from '../../../routing/test/manifests.js';
import { repoWith } from './repository.js';

const HOST = 'shop.example.com';
const CONFIG = `environments:
  lab:
    values:
      domains: { localDomainSuffix: local.example.com, publicDomainSuffix: example.com }
    expectations:
      - { url: "http://${HOST}/", service: web }
      - { url: "http://${HOST}/foo", service: foo }
`;
const web = ingress('web', [[HOST, 'Prefix', '/', 'web']], {
  router: { middlewares: 'shop-sso@kubernetescrd' },
});
const foo = ingress('foo', [[HOST, 'Exact', '/foo', 'foo']]);
const OVERLAYS = {
  'web/overlays/lab': [middleware('sso', { forwardAuth: { address: 'http://sso.shop' } }), web],
  'foo/overlays/lab': [foo],
  'web/overlays/stage': [ingress('web', [[HOST, 'Prefix', '/', 'staged']])],
};
const repo = repoWith(OVERLAYS, CONFIG);

describe('route', () => {
  it('tells the backend, rule, file, middlewares, losers and what the specification says', async () => {
    const { exitCode, stdout } = await wsShared(`${repo}/foo`, [
      'route',
      `http://${HOST}/foo`,
      '--env',
      'lab',
    ]);
    expect(exitCode).toBe(0);
    expect(stdout).toMatchInlineSnapshot(`
      "http://shop.example.com/foo → shop/web:80  (environment lab, entrypoint web)
        rule         Prefix / on shop.example.com, priority 43
        from         Ingress/shop/web (web/overlays/lab/all.yaml:22)
        middlewares  shop-sso@kubernetescrd (forwardAuth)
        exposure     public

      Steps:
        entrypoint  web takes plain HTTP
        router      Ingress/shop/web matches Prefix /, at priority 43
        gate        shop-sso@kubernetescrd (forwardAuth) lets through only what http://sso.shop approves (web/overlays/lab/all.yaml:6)
        backend     shop/web:80 gets /foo
        response    the backend's

      Lost:
        Exact /foo on shop.example.com → shop/foo:80
          it matches, but its priority 40 (the length of its rule) is below 43
          Ingress/shop/foo (foo/overlays/lab/all.yaml:12)

      The specification differs: shop/foo:80, through Exact /foo on shop.example.com

      Traefik 3.7.1: settings assumed
      "
    `);
  });

  it('refuses to guess between environments that disagree', async () => {
    const { exitCode, stderr } = await wsShared(repo, ['route', `http://${HOST}/`]);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(
      /shop\/web:80 in environment lab, shop\/staged:80 in environment stage\n.*--env/,
    );
  });

  it('reads stdin with no repository or tool, by the specification', async () => {
    const args = ['route', `http://${HOST}/foo`, '-', '--semantics', 'spec', '--json'];
    const { stdout } = await wsShared(tempDir(), args, {
      input: toYamlStream([web, foo]),
      env: { PATH: '' },
    });
    expect(JSON.parse(stdout)).toMatchObject({
      match: { service: 'foo', namespace: 'shop', port: 80 },
      differs: { semantics: 'traefik', summary: 'shop/web:80' },
    });
  });

  it('does not answer 404 when the command that feeds it gave nothing', async () => {
    const result = await wsShared(tempDir(), ['route', `http://${HOST}/`, '-'], { input: '' });
    expect(result).toMatchObject({ exitCode: 1, stdout: '' });
  });

  it('gives no match for a tie, with the overlays that are named taken together', async () => {
    const twins = repoWith({
      a: [web],
      b: OVERLAYS['web/overlays/stage'].map((one) => ({ ...one, metadata: { name: 'twin' } })),
    });
    const { stdout } = await wsShared(twins, ['route', `http://${HOST}/`, 'a', 'b', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      outcome: 'tie',
      match: null,
      winners: [{ service: 'web' }, { service: 'staged' }],
      notes: [expect.stringMatching(/Middleware shop-sso@kubernetescrd is not in these manifests/)],
    });
  });
});

describe('a Middleware', () => {
  const askAbout = async (root, ...args) =>
    JSON.parse((await wsShared(root, ['route', `http://${HOST}/`, '--json', ...args])).stdout);
  const chain = middleware('sso', { chain: { middlewares: [{ name: 'gone' }] } });

  it('is found in an overlay that was not asked for, whose routes stay out', async () => {
    const sso = middleware('sso', { ipAllowList: { sourceRange: ['10.0.0.0/8'] } });
    const root = repoWith({ 'web/overlays/lab': [web], 'infra/overlays/lab': [sso, foo] });
    expect(await askAbout(root, 'web')).toMatchObject({
      match: { service: 'web', exposure: 'confined' },
      losers: [],
      notes: [expect.stringMatching(/lab has other units/)],
    });
  });

  it('drops its route when the repository defines others but not it', async () => {
    const root = repoWith({ 'web/overlays/lab': [web], infra: [chain] }, CONFIG);
    expect(await askAbout(root, '--env', 'lab')).toMatchObject({
      match: null,
      losers: [
        { reason: expect.stringContaining('defines the Middleware shop-gone@kubernetescrd') },
      ],
      notes: [expect.stringContaining('from elsewhere, the answer is shop/web:80')],
    });
    const { findings } = (await validate(root, { environment: 'lab' })).report;
    expect(findings.map(({ message }) => message)).toContain(
      `http://${HOST}/ should reach web, but it gets 404`,
    );
  });

  it('is taken to exist where middleware-not-found is silenced', async () => {
    const annotations = { ...web.metadata.annotations, 'ws-shared/ignore': 'middleware-not-found' };
    const excused = { ...web, metadata: { ...web.metadata, annotations } };
    const off = 'validate: { rules: { middleware-not-found: "off" } }';
    for (const root of [repoWith({ a: [excused, chain] }), repoWith({ a: [web, chain] }, off)]) {
      expect((await askAbout(root)).match).toMatchObject({ service: 'web' });
    }
  });
});

describe('routes', () => {
  it('warns of objects that a cluster would refuse', async () => {
    const quoted = ingress('quoted', [[HOST, 'Prefix', '/', toService('web', { number: '80' })]]);
    const old = { ...foo, apiVersion: 'networking.k8s.io/v1beta1' };
    const input = toYamlStream([quoted, old]);
    const { stdout, stderr } = await wsShared(tempDir(), ['routes', '-'], { input });
    expect(stderr).toMatch(/would refuse Ingress\/shop\/quoted.*would refuse Ingress\/shop\/foo/s);
    expect(stdout).not.toContain('/foo');
  });

  it("shows another controller's class, and the scheme of a listener that refuses", async () => {
    const input = toYamlStream([
      ingress('other', [['a.example.com', 'Prefix', '/', 'web']], { ingressClassName: 'nginx' }),
      gateway('edge', [{ name: 'tls', port: 443, protocol: 'HTTPS', hostname: 'example.org' }]),
      httpRoute('refused', ['b.example.com'], [rule('PathPrefix', '/', 'web')]),
    ]);
    const { stdout } = await wsShared(tempDir(), ['routes', '-', '--json'], { input });
    expect(JSON.parse(stdout).routes).toMatchObject([
      { entry: 'class nginx' },
      { url: 'https://b.example.com/', fault: expect.stringContaining('does not admit') },
    ]);
  });

  it('lists each URL, and marks one that never wins', async () => {
    expect((await wsShared(repo, ['routes', '--env', 'lab'])).stdout).toMatchInlineSnapshot(`
      "Environment lab
      URL                          MATCH   BACKEND      EXPOSURE  AUTH         TLS  ENTRY
      http://shop.example.com/     Prefix  shop/web:80  public    forwardAuth  -    every entrypoint
      http://shop.example.com/foo  Exact   shop/foo:80  public    none known   -    every entrypoint
        ! it can never win: Prefix / on shop.example.com of Ingress/shop/web comes first in Traefik (priority 43 against 40) and sends its requests to shop/web:80
      "
    `);
  });

  it('lists the rest but exits with 1 when an overlay does not build', async () => {
    const broken = repoWith(OVERLAYS);
    writeFiles(broken, { 'foo/overlays/lab/kustomization.yaml': 'resources: [gone.yaml]\n' });
    const { exitCode, stdout } = await wsShared(broken, ['routes', '--json']);
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      routes: [{ environment: 'lab' }, { environment: 'stage' }],
      missing: ['foo/overlays/lab'],
    });
  });
});

describe('expectations', () => {
  const failures = async (root, options = {}) => {
    const { report } = await validate(root, options);
    return report.findings.filter(({ rule }) => rule === 'expectation-failed');
  };

  it('fail validate at their line, and see the whole environment from one overlay', async () => {
    const message = expect.stringMatching(/should reach foo, but it gets shop\/web:80/);
    const failure = { severity: 'error', file: 'ws-shared.yaml', line: 7, message };
    expect(await failures(repo)).toMatchObject([failure]);
    expect(await failures(repo, { paths: ['foo'] })).toMatchObject([failure]);
  });

  it("are left out of another environment's checks and of an overlay's own", async () => {
    expect(await failures(repo, { environment: 'stage' })).toEqual([]);
    expect(await failures(repo, { checks: 'own' })).toEqual([]);
  });

  it('fail when the environment has no overlay left', async () => {
    expect(await failures(repoWith({}, CONFIG))).toHaveLength(2);
  });

  it.each([
    'resources: [all.yaml, gone.yaml]',
    'resources: [gone.yaml]',
    'helmCharts: [{name: gone, releaseName: a}]',
  ])('count as not checked when an overlay with %s does not build', async (kustomization) => {
    const broken = repoWith(OVERLAYS, CONFIG);
    writeFiles(broken, { 'foo/overlays/lab/kustomization.yaml': kustomization });
    expect((await validate(broken)).report.notChecked['expectation-failed']).toBe(2);
  });
});
