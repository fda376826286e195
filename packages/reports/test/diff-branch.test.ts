import { readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { commitAll, createRepo, git, readFiles, writeFiles } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { diff } from '@ws-shared/validate/diff';
import { formatDiffText } from '../src/index.js';
import {
  CONFIG,
  ingress,
  labOverlay,
  object,
  statuses,
} from '../../validate/test/diff/fixtures.js';

const web = ingress('web', 'web.local.example.com', { '/': 'web', '/old': 'old' });
const settings = (value) => object('ConfigMap', 'settings', { data: { value } });

function branchOf(files) {
  const root = createRepo({ ...CONFIG, ...files });
  git(root, 'switch', '--quiet', '--create', 'topic');
  return root;
}

describe('diff --base', () => {
  it('puts routes first, builds only what is affected, and touches nothing', async () => {
    const root = branchOf({
      ...labOverlay('web', [web]),
      ...labOverlay('gone', [settings('a')]),
      ...labOverlay('idle', [settings('a')]),
      '.gitattributes': 'apps/** export-ignore\n',
    });
    git(root, 'switch', '--quiet', 'main');
    commitAll(root, 'Meanwhile on main', labOverlay('idle', [settings('b')]));
    git(root, 'switch', '--quiet', 'topic');
    rmSync(join(root, 'apps/gone'), { recursive: true });
    commitAll(
      root,
      'Edit',
      labOverlay('web', [ingress('web', 'web.local.example.com', { '/': 'next' })]),
    );
    writeFiles(root, labOverlay('new', [ingress('new', 'new.example.com', { '/': 'new' })]));
    const state = () => [readFiles(root), git(root, 'ls-files', '--stage'), git(root, 'show-ref')];
    const before = state();

    let builds = 0;
    const result = await diff(
      root,
      { base: 'main' },
      { onProgress: (done) => (builds += Number(done > 0)) },
    );
    expect(statuses(result)).toEqual({ gone: 'removed', new: 'added', web: 'changed' });
    expect(builds).toBe(4);
    expect(state()).toEqual(before);
    expect(readdirSync(tmpdir()).filter((name) => name.startsWith('ws-shared'))).toEqual([]);
    const blocks = formatDiffText(result).split('\n\n');
    expect(blocks.slice(1, 5)).toEqual([
      expect.stringMatching(
        /^Routes broken\n.* Service shop\/next, .*\n +! http:\/\/web.local.example.com\/ → shop\/next:80/,
      ),
      'Routes made public\n  ! http://new.example.com/ → shop/new:80 (lab)',
      'Routes removed\n  - http://web.local.example.com/old → shop/old:80 (lab)\n      internal',
      'apps/gone/overlays/lab (removed)\n  - ConfigMap/shop/settings',
    ]);
    expect(blocks.at(-2)).toContain('+ spec.rules[0].http.paths[0].backend.service.name: next');
  });

  it('sees no route change in a move between overlays, nor any change in a reformatting', async () => {
    const root = branchOf({
      ...labOverlay('a', [web]),
      ...labOverlay('b', [settings('1')]),
    });
    rmSync(join(root, 'apps/a'), { recursive: true });
    writeFiles(root, {
      ...labOverlay('c', [web]),
      'apps/b/overlays/lab/all.yaml': `\ufeff# A note\r\n---\r\n${JSON.stringify(settings('1'))}\r\n`,
    });
    const result = await diff(root, { base: 'main' });
    expect(statuses(result)).toEqual({ a: 'removed', b: 'unchanged', c: 'added' });
    expect(result.routes).toEqual([]);
  });

  it('does not take a failed or skipped build for removed routes', async () => {
    const missing = { resources: ['all.yaml', 'missing.yaml'] };
    const remote = { resources: ['all.yaml', 'https://git.example.com/a/b?ref=v1'] };
    const root = branchOf({
      ...labOverlay('breaks', [web]),
      ...labOverlay('mends', [web], missing),
      ...labOverlay('remote', [web], remote),
    });
    writeFiles(root, {
      ...labOverlay('breaks', [web], missing),
      ...labOverlay('mends', [web]),
      ...labOverlay('remote', [], remote),
    });
    const result = await diff(root, { base: 'main' }, { offline: true });
    expect(statuses(result)).toEqual({
      breaks: 'broken',
      mends: 'not-compared',
      remote: 'not-compared',
    });
    expect(result.routes).toEqual([]);
    expect(formatDiffText(result)).toMatch(/would not build\. 2 units could not be checked\.\n$/);
  });

  it('follows an allow-list across overlays, in both directions', async () => {
    const allowList = (range) =>
      object(
        'Middleware',
        'office',
        { spec: { ipAllowList: { sourceRange: [range] } } },
        'traefik.io/v1alpha1',
      );
    const guarded = (name) =>
      ingress(
        name,
        `${name}.example.com`,
        { '/': name },
        { middlewares: 'shop-office@kubernetescrd' },
      );
    const root = branchOf({
      ...labOverlay('infra', [allowList('10.0.0.0/8')]),
      ...labOverlay('admin', [guarded('admin')]),
    });
    writeFiles(root, labOverlay('tool', [guarded('tool')]));
    expect((await diff(root, { base: 'main' })).routes).toMatchObject([
      { change: 'added', madePublic: false, after: { exposure: 'confined' } },
    ]);

    commitAll(root, 'Add the tool');
    writeFiles(root, labOverlay('infra', [allowList('0.0.0.0/0')]));
    const opened = await diff(root, { base: 'HEAD' });
    expect(statuses(opened)).toEqual({ infra: 'changed' });
    expect(opened.routes).toMatchObject([
      { madePublic: true, after: { host: 'admin.example.com' } },
      { madePublic: true, after: { host: 'tool.example.com' } },
    ]);
  });

  it('shows a switch from Ingress to HTTPRoute as the same route, changed', async () => {
    const root = branchOf(labOverlay('web', [ingress('web', 'web.example.com', { '/': 'web' })]));
    const spec = {
      parentRefs: [{ name: 'public', namespace: 'traefik' }],
      hostnames: ['web.example.com'],
      rules: [{ backendRefs: [{ name: 'web', port: 80 }] }],
    };
    writeFiles(
      root,
      labOverlay('web', [object('HTTPRoute', 'web', { spec }, 'gateway.networking.k8s.io/v1')]),
    );
    expect((await diff(root, { base: 'main' })).routes).toMatchObject([
      { change: 'changed', madePublic: false, after: { entry: 'Gateway traefik/public' } },
    ]);
  });

  it('admits that it cannot tell the exposure of a host under no known domain', async () => {
    const root = createRepo();
    writeFiles(root, labOverlay('web', [web]));
    expect(await diff(root, { base: 'main' })).toMatchObject({
      routes: Array(2).fill({ change: 'added', madePublic: false }),
      warnings: [expect.stringMatching(/^web.local.example.com may be public/)],
    });
  });

  it('lends the base an ignored input, and masks generated Secrets', async () => {
    const generator = (password) => ({
      secretGenerator: [{ name: 'db', envs: ['.env'], literals: [`password=${password}`] }],
    });
    const root = branchOf({
      ...labOverlay('db', [settings('a')], generator('first-password')),
      'apps/db/overlays/lab/.env': 'token=from-the-env-file\n',
      '.gitignore': '.env\n',
    });
    writeFiles(
      root,
      labOverlay('db', [settings('url?from-the-env-file')], generator('second-password')),
    );
    const [{ resources }] = (await diff(root, { base: 'main' })).overlays;
    expect(resources.flatMap(({ fields }) => fields)).toMatchObject([
      { field: 'data.value', before: 'a', after: 'url?(hidden)' },
      { field: 'data.password', before: '(hidden)', after: '(hidden)' },
      { field: 'metadata.name' },
    ]);
  });
});
