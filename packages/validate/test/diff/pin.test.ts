import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { toYaml } from '@ws-shared/manifests';
import {
  commitAll,
  copyShared,
  copyWorld,
  createWorld,
  git,
  publish,
  readFiles,
  snapshot,
  tempDir,
  writeFiles,
} from '@ws-shared/testkit';
import { beforeAll, describe, expect, it } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { CONFIG, ingress, labOverlay, object, statuses } from './fixtures.js';

const SHARED = '../../../../libs/workspace-shared';
const sharedIngress = (host) => ({
  'status/kustomization.yaml': 'resources: [ingress.yaml]\n',
  'status/ingress.yaml': toYaml(ingress('status', host, { '/': 'status' })),
});
const MADE_PUBLIC = [
  { madePublic: true, after: { host: 'status.example.com' } },
  { change: 'removed', before: { host: 'status.local.example.com' } },
];

let original;
let next;

beforeAll(() => {
  original = createWorld((world) => {
    copyShared(world.upstream);
    publish(world, 'First', sharedIngress('status.local.example.com'), 'v1.0.0');
  });
  const release = {
    name: 'traefik-ingress',
    releaseName: 'web',
    valuesFile: 'values.yaml',
    valuesInline: { ingresses: [{ service: { name: 'web', namespace: 'shop' } }] },
  };
  const plain = [object('ConfigMap', 'plain')];
  commitAll(original.root, 'Add overlays', {
    ...CONFIG,
    ...labOverlay('plain', plain),
    ...labOverlay('status', plain, { resources: [`${SHARED}/status`] }),
    ...labOverlay('web', plain, {
      helmGlobals: { chartHome: `${SHARED}/helm` },
      helmCharts: [release],
    }),
    'apps/web/overlays/lab/values.yaml': 'domains: { localDomainSuffix: local.example.com }\n',
  });
  next = publish(original, 'Second', sharedIngress('status.example.com'), 'v1.1.0');
  git(original.shared, 'fetch', '--quiet');
});

describe('diff --pin', () => {
  it('builds only the overlays that read a changed shared file, and writes nothing', async () => {
    const state = () => [snapshot(original), readFiles(join(original.root, '.git'))];
    const before = state();
    const result = await diff(
      original.root,
      { pin: { commit: next, label: 'v1.1.0' } },
      { cache: false },
    );
    expect(statuses(result)).toEqual({ status: 'changed' });
    expect(result.routes).toMatchObject(MADE_PUBLIC);
    expect(state()).toEqual(before);
  });

  it('names a generated cluster whose shared chart changes, which no build can show', async () => {
    const world = copyWorld(original);
    const commit = publish(world, 'Third', { 'helm/traefik-gateway/NOTES.md': 'new\n' });
    git(world.shared, 'fetch', '--quiet');
    const using = (chart) => ({ namespaces: { shop: { packages: { edge: { chart } } } } });
    const environments = { a: using('traefik-gateway'), b: using('traefik-ingress') };
    writeFiles(world.root, { 'ws-shared.yaml': toYaml({ version: 1, environments }) });
    const warnings = async () =>
      (await diff(world.root, { pin: { commit, label: 'main' } })).warnings.filter((text) =>
        text.includes('generate'),
      );
    expect(await warnings()).toEqual([
      expect.stringMatching(
        /^clusters\/a is generated from traefik-gateway, which this version changes/,
      ),
    ]);
    writeFiles(world.root, { 'charts/traefik-gateway/Chart.yaml': 'name: traefik-gateway\n' });
    expect(await warnings()).toEqual([]);
  });

  it("applies a chart's new default to uncommitted values, and reports what would break", async () => {
    const world = copyWorld(original);
    rmSync(join(world.upstream, 'status'), { recursive: true });
    const commit = publish(world, 'Third', {
      'helm/traefik-ingress/values.yaml': 'defaultServicePort: { name: web }\n',
    });
    git(world.shared, 'fetch', '--quiet');
    writeFiles(world.root, {
      'apps/web/overlays/lab/values.yaml': 'domains: { localDomainSuffix: new.example.com }\n',
    });
    const result = await diff(world.root, { pin: { commit, label: 'main' } });
    expect(statuses(result)).toEqual({ status: 'broken', web: 'changed' });
    expect(result.routes).toMatchObject([
      {
        before: { host: 'web.new.example.com', backend: 'shop/web:http' },
        after: { backend: 'shop/web:web' },
      },
    ]);
  });
});

describe('diff --base over a moved pin', () => {
  it('says when the checkout is not the pin', async () => {
    const { root, shared } = copyWorld(original);
    git(shared, 'checkout', '--quiet', next);
    expect(await diff(root, { base: 'HEAD' })).toMatchObject({
      routes: MADE_PUBLIC,
      warnings: [expect.stringContaining('not as it is pinned')],
    });
  });

  it('fetches the old version that a shallow checkout lacks, unless offline', async () => {
    const { root, shared, remote } = copyWorld(original);
    git(shared, 'checkout', '--quiet', next);
    git(
      root,
      'submodule',
      '--quiet',
      'set-url',
      'libs/workspace-shared',
      pathToFileURL(remote).href,
    );
    commitAll(root, 'Pin');
    const clone = tempDir();
    git(clone, 'clone', '--quiet', root, '.');
    await expect(diff(clone, { base: 'HEAD~' })).rejects.toThrow('git submodule update --init');

    git(clone, 'submodule', '--quiet', 'update', '--init', '--depth=1');
    await expect(diff(clone, { base: 'HEAD~' }, { offline: true })).rejects.toThrow(
      'this clone lacks',
    );
    expect(await diff(clone, { base: 'HEAD~' })).toMatchObject({
      routes: MADE_PUBLIC,
      warnings: [],
    });
  });
});
