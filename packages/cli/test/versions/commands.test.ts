import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { loadConfig } from '@ws-shared/workspace/config';
import {
  commitAll,
  copyWorld,
  createRepo,
  git,
  publish,
  snapshot,
  tempDir,
  writeFiles,
  wsShared,
  type World,
} from '@ws-shared/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { json, realWorld, webOverlay, writeProgram } from './consumers.js';

const FAULT = {
  'helm/traefik-ingress/templates/fault.yaml':
    '{{ range .Values.ingresses }}{{ if eq .service.name "web" }}{{ fail "no web" }}{{ end }}{{ end }}',
};
let template: World;

beforeAll(() => {
  template = realWorld();
  commitAll(template.root, 'Add an overlay', webOverlay());
  publish(template, 'A fault', FAULT, 'v1.3.0');
});

test('pin refuses a version that breaks an overlay, but not for one that was broken', async () => {
  const world = copyWorld(template);
  const before = snapshot(world);
  const refused = await wsShared(world.root, ['pin', 'v1.3.0']);
  expect(refused).toMatchObject({ exitCode: 1, stdout: '' });
  expect(refused.stderr).toMatch(/apps\/web\/overlays\/lab[^]*no web[^]*v1.3.0 breaks/);
  expect(snapshot(world)).toEqual(before);

  commitAll(world.root, 'Break it', webOverlay(undefined, 'Not_A_Name'));
  expect(await json(world.shared, 'pin', '1.3.0')).toMatchObject({
    from: 'v1.2.0',
    to: 'v1.3.0',
    commit: git(world.remote, 'rev-parse', 'main'),
  });
});

test('dev test fails on a chart that lints but does not render, and on one that does not lint', async () => {
  const world = copyWorld(template);
  writeFiles(world.shared, FAULT);
  const { exitCode, stdout } = await wsShared(world.root, ['dev', 'test', '--json']);
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout).validation.overlays).toMatchObject([{ status: 'failed' }]);

  writeFiles(world.shared, { 'helm/traefik-ingress/templates/fault.yaml': '{{ if }}' });
  expect(await wsShared(world.root, ['dev', 'test', '--only', 'charts'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/failed {2}helm lint \S+traefik-ingress\n[^]*fault.yaml/),
  });
});

test('setup writes a config that parses, and avoids the traps of Nx and npm', async () => {
  const root = createRepo({ 'nx.json': '{}\n', 'package.json': '{ "workspaces": ["libs/*"] }\n' });
  const read = (file: string) => readFileSync(join(root, file), 'utf8');
  expect(await json(root, 'setup', template.remote, '--dry-run')).toMatchObject({ added: true });
  expect(git(root, 'status', '--porcelain')).toBe('');
  await json(root, 'setup', template.remote, '--pin', 'v1.2.0');
  expect(loadConfig(root).text).toMatch(
    /^# yaml-language-server: \$schema=libs\/workspace-shared\//,
  );
  expect(read('.nxignore')).toBe('libs/workspace-shared/*\n');
  expect(JSON.parse(read('package.json')).workspaces).toContain('!libs/workspace-shared');
  expect(git(root, 'status', '--porcelain')).toBe('');
  expect(await json(root, 'setup', template.remote)).toMatchObject({
    files: [],
    pin: { to: 'v1.2.0', consumerCommit: null },
  });
});

test.each([[['pin', '--', '-x']], [['update', '--release', '--branch']], [['dev', 'commit']]])(
  '%j is bad usage',
  async (args) => {
    expect(await wsShared(template.root, args)).toMatchObject({ exitCode: 2, stdout: '' });
  },
);

describe('doctor', () => {
  test('passes a sound repository, and asks of Argo CD only what its overlays need', async () => {
    const { root } = copyWorld(template);
    const { checks, argocd } = await json(root, 'doctor');
    expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual([
      ...['git ok', 'helm ok', 'kustomize ok', 'pairing ok', 'submodule ok'],
      'ws-shared warning',
    ]);
    expect(argocd.buildOptions).toBe('--enable-helm');

    const file = 'apps/web/overlays/lab/kustomization.yaml';
    writeFiles(root, { [file]: webOverlay()[file].replace('"valuesFile": "values.yaml",', '') });
    expect((await wsShared(root, ['doctor', '--offline'])).stdout).toContain(
      'kustomize.buildOptions: --enable-helm --load-restrictor LoadRestrictionsNone\n',
    );
  });

  test('asks for the submodule and for Helm only where an overlay uses them', async () => {
    const root = createRepo({ 'web/kustomization.yaml': 'resources: []\n' });
    expect(await wsShared(root, ['doctor', '--offline'])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/warning +submodule[^]*needs no kustomize.buildOptions/),
    });
    writeFiles(root, webOverlay());
    expect(await wsShared(root, ['doctor', '--offline'])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/failed +submodule[^]*buildOptions: --enable-helm\n/),
    });
  });

  test('names every fault at once', async () => {
    const bin = tempDir();
    writeProgram(join(bin, 'kustomize'), 'echo v5.7.1');
    writeProgram(join(bin, 'helm'), 'echo v4.0.0+gabc');
    const root = createRepo({ 'ws-shared.yaml': 'verison: 1\n' });
    const PATH = `${bin}${delimiter}${process.env.PATH}`;
    expect(await wsShared(root, ['doctor'], { env: { PATH } })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/5.7.1 cannot run Helm 4.0.0[^]*ws-shared setup[^]*verison/),
    });
    expect(await wsShared(root, ['doctor'], { env: { PATH: bin } })).toMatchObject({
      exitCode: 2,
      stdout: expect.stringMatching(/^missing +git +not on PATH/),
    });
  });
});
