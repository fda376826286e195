import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  cliPath,
  createRepo,
  tempDir,
  toolchainBin,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { chart, configMap, ingress, overlay } from '../../../validate/test/runner/fixtures.js';

const GOOD = overlay('apps/good', { 'x.yaml': configMap('good') });
const BAD = ingress('bad', '_.example.com');

it('prints the contract as JSON from a subfolder, even for two runs at once', async () => {
  const root = createRepo({ ...GOOD, ...overlay('apps/bad', { 'x.yaml': BAD }) });
  const runs = await Promise.all(
    [1, 2].map(() => wsShared(join(root, 'apps'), ['validate', '.', '--json'])),
  );
  for (const { exitCode, stdout } of runs) {
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      overlays: [
        { path: 'apps/bad', status: 'failed', cached: expect.any(Boolean) },
        { path: 'apps/good', status: 'passed' },
      ],
      findings: [
        {
          rule: 'invalid-ingress',
          severity: 'error',
          file: 'apps/bad/x.yaml',
          line: 9,
          overlay: 'apps/bad',
          resource: 'Ingress/web/bad',
        },
      ],
    });
  }
  const { stdout } = await wsShared(root, [
    'validate',
    '--format',
    'junit',
    '--output',
    'out/report.xml',
  ]);
  expect(stdout).toContain('2 cached');
  expect(readFileSync(join(root, 'out/report.xml'), 'utf8')).toContain('<failure');
});

it('fails on a warning only with --strict', async () => {
  const root = tempDir({
    'x.yaml': BAD,
    'ws-shared.yaml': 'validate: {rules: {invalid-ingress: warning}}',
  });
  expect((await wsShared(root, ['validate', 'x.yaml'])).exitCode).toBe(0);
  expect((await wsShared(root, ['validate', 'x.yaml', '--strict'])).exitCode).toBe(1);
});

it('tells of a skipped overlay in every format, and fails on it with --strict', async () => {
  const root = tempDir({
    ...GOOD,
    ...overlay('plugin', {}, { generators: ['sops.yaml'] }),
    'plugin/sops.yaml': 'apiVersion: example.com/v1\nkind: Sops\nmetadata: {name: s}\n',
    ...overlay('remote', {}, { resources: ['https://git.example.com/nowhere/r.git'] }),
  });
  expect(await wsShared(root, ['validate', 'plugin', '--json'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('not checked: plugin: it runs a kustomize plugin'),
  });
  const strictly = async (...args) =>
    (await wsShared(root, ['validate', '--strict', ...args])).exitCode;
  expect(await strictly('apps', 'plugin')).toBe(1);
  expect(await strictly('apps', 'remote', '--offline')).toBe(0);
  // Nothing at all is checked here.
  expect(await strictly('remote', '--offline')).toBe(1);
});

it('sends a finding in a generated cluster to the package that made it', async () => {
  const root = createRepo({
    'ws-shared.yaml': 'environments: {lab: {namespaces: {web: {packages: {shop: {}}}}}}',
    ...chart('charts/shop', BAD),
  });
  expect((await wsShared(root, ['generate'])).exitCode).toBe(0);
  expect(JSON.parse((await wsShared(root, ['validate', '--json'])).stdout).findings).toMatchObject([
    {
      file: 'clusters/lab/web/shop/ingress-bad.yaml',
      fix: expect.stringContaining('change environments.lab.namespaces.web.packages.shop in'),
    },
  ]);
});

it('reads stdin with no tool on PATH, and a pipe by its name', async () => {
  const root = tempDir();
  const { exitCode, stdout } = await wsShared(root, ['validate', '-'], {
    input: BAD,
    env: { PATH: '' },
  });
  expect([exitCode, stdout]).toEqual([
    1,
    expect.stringContaining('stdin:9: error invalid-ingress'),
  ]);
  const script = '"$0" "$1" validate <(printf %s "$2") || true';
  const piped = execFileSync('bash', ['-c', script, process.execPath, cliPath, BAD], {
    cwd: root,
    encoding: 'utf8',
  });
  expect(piped).toContain(':9: error invalid-ingress');
});

it('names a missing tool, and asks for helm only where a chart is used', async () => {
  const root = tempDir({
    ...GOOD,
    'b/kustomization.yaml': 'helmCharts: [{name: c}]',
    ...chart('b/charts/c', ''),
  });
  const env = { PATH: tempDir() };
  const missing = (tool) => ({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(`error: ${tool} is needed`),
  });
  expect(await wsShared(root, ['validate'], { env })).toEqual(missing('kustomize'));
  symlinkSync(join(toolchainBin, 'kustomize'), join(env.PATH, 'kustomize'));
  expect(await wsShared(root, ['validate', '--no-cache'], { env })).toEqual(missing('helm'));
  expect((await wsShared(root, ['validate', 'apps'], { env })).exitCode).toBe(0);
});

it.each([
  [['--affected'], 'needs --base'],
  [['--base', 'nope'], 'is not a commit'],
  [['--jobs', '0'], 'above 0'],
])('refuses %j', async (args, message) => {
  const { exitCode, stderr } = await wsShared(createRepo(GOOD), ['validate', ...args]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

it('says why an overlay is affected', async () => {
  const root = createRepo({ ...GOOD, ...overlay('apps/other', {}) });
  writeFiles(root, { 'apps/good/x.yaml': configMap('good', 'new') });
  const args = ['affected', '--base', 'main'];
  expect((await wsShared(root, args)).stdout).toBe('apps/good\n  apps/good/x.yaml\n');
  expect(JSON.parse((await wsShared(root, [...args, '--json'])).stdout).overlays).toEqual([
    { path: 'apps/good', because: ['apps/good/x.yaml'] },
  ]);
});
