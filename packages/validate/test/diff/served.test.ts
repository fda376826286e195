import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, createRepo, writeFiles } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { validate } from '../../src/index.js';
import { summarizeRoutes } from '../../src/route-summary.js';
import { CONFIG, ingress, labOverlay, object } from './fixtures.js';

const middleware = (name) =>
  object('Middleware', name, { spec: { compress: {} } }, 'traefik.io/v1alpha1');
const guarded = (name, used) =>
  ingress(
    name,
    `${name}.example.com`,
    { '/': name },
    { middlewares: `shop-${used}@kubernetescrd` },
  );
const DROPPED = 'this change takes away Middleware shop-sso@kubernetescrd';

describe('a route whose Middleware is missing', () => {
  const files = {
    ...CONFIG,
    ...labOverlay('infra', [middleware('sso'), middleware('other')]),
    ...labOverlay('admin', [guarded('admin', 'sso')]),
  };
  const withoutSso = labOverlay('infra', [middleware('other')]);
  const reportedFaults = async (root, options) => {
    const { snapshots } = await validate(root, options);
    return snapshots.flatMap(summarizeRoutes).flatMap(({ fault }) => fault ?? []);
  };

  it('is not served, in the diff and in the report', async () => {
    const root = createRepo(files);
    writeFiles(root, withoutSso);
    expect((await diff(root, { base: 'HEAD' })).routes).toMatchObject([
      { change: 'changed', before: { fault: null }, after: { fault: DROPPED } },
    ]);
    expect(await reportedFaults(root, {})).toEqual([
      expect.stringMatching(/^no .* defines the Middleware shop-sso@kubernetescrd/),
    ]);
    // This run has not read every Middleware.
    const own = { paths: ['apps/admin'], checks: 'own' };
    expect(await reportedFaults(root, own)).toEqual([]);
  });

  it.each([
    [
      'another environment defines it',
      {
        'overlays/local/kustomization.yaml': 'resources: [a.json]',
        'overlays/local/a.json': JSON.stringify(middleware('sso')),
      },
    ],
    [
      'the rule is off',
      {
        'ws-shared.yaml': `${CONFIG['ws-shared.yaml']}validate: { rules: { middleware-not-found: 'off' } }\n`,
      },
    ],
  ])('is still served if %s', async (_, more) => {
    const root = createRepo({ ...files, ...more });
    writeFiles(root, withoutSso);
    expect((await diff(root, { base: 'HEAD' })).routes).toEqual([]);
    expect(await reportedFaults(root, {})).toEqual([]);
  });

  it('may come from an overlay that does not build, unless the change is seen to take it away', async () => {
    const broken = labOverlay('broken', [middleware('sso')], {
      resources: ['all.yaml', 'missing.yaml'],
    });
    const root = createRepo({ ...files, ...broken });
    writeFiles(root, withoutSso);
    expect(await reportedFaults(root, {})).toEqual([]);
    expect((await diff(root, { base: 'HEAD' })).routes).toMatchObject([{ broken: true }]);
  });

  it('is seen although a broken overlay is removed with it', async () => {
    const root = createRepo({
      ...files,
      ...labOverlay('broken', [], { resources: ['missing.yaml'] }),
    });
    rmSync(join(root, 'apps/broken'), { recursive: true });
    writeFiles(root, withoutSso);
    expect((await diff(root, { base: 'HEAD' })).routes).toMatchObject([
      { after: { fault: DROPPED } },
    ]);
  });
});

it("shows an HTTPRoute's priority only where its rules compete", async () => {
  const withMatches = (...matches) => {
    const rules = matches.map((match) => ({
      matches: [match],
      backendRefs: [{ name: 'web', port: 80 }],
    }));
    const spec = { parentRefs: [{ name: 'public' }], hostnames: ['web.example.com'], rules };
    return labOverlay('web', [
      object('HTTPRoute', 'web', { spec }, 'gateway.networking.k8s.io/v1'),
    ]);
  };
  const [a, b] = ['a', 'b'].map((name) => ({ headers: [{ name, value: '1' }] }));
  const root = createRepo({ ...CONFIG, ...withMatches(a) });
  writeFiles(root, withMatches(a, { path: { value: '/api' } }));
  expect((await diff(root, { base: 'HEAD' })).routes).toMatchObject([{ change: 'added' }]);

  commitAll(root, 'Match on two headers', withMatches(a, b));
  writeFiles(root, withMatches(b, a));
  expect((await diff(root, { base: 'HEAD' })).routes).toMatchObject(
    Array(2).fill({ change: 'changed' }),
  );
});

it.each([
  ['backend-not-found', object('Service', 'web', { spec: { ports: [{ port: 80 }] } })],
  ['traefik-object-not-found', object('TLSOption', 'strict', { spec: {} }, 'traefik.io/v1alpha1')],
])(
  'with %s off, validate and diff both take a deleted object to come from elsewhere',
  async (rule, sought) => {
    const router = { tls: 'true', 'tls.options': 'shop-strict@kubernetescrd' };
    const route = ingress('web', 'web.example.com', { '/': 'web' }, router);
    const root = createRepo({
      'ws-shared.yaml': `${CONFIG['ws-shared.yaml']}validate: { rules: { ${rule}: 'off' } }\n`,
      ...labOverlay('web', [route, sought]),
    });
    writeFiles(root, labOverlay('web', [route]));
    const { report } = await validate(root, { base: 'HEAD' });
    expect(report.findings.filter(({ isNew }) => isNew)).toEqual([]);
    expect((await diff(root, { base: 'HEAD' })).routes).toEqual([]);
  },
);
