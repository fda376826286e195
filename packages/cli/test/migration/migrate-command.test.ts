import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { cliPath, commitAll, git, tempDir, wsShared } from '@ws-shared/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { consumer, handWritten, LAB, ownFiles } from './repositories.js';

const app = (name) => ({
  [`${name}/overlays/lab/kustomization.yaml`]: 'resources: [ingress.yaml]\n',
  [`${name}/overlays/lab/ingress.yaml`]: toYaml(handWritten(name, [`${name}.${LAB}`])),
});

test('it shows the plan, and --write applies it to the paths given', async () => {
  const root = consumer({ ...app('web'), ...app('api') });
  const before = ownFiles(root);
  const plan = await wsShared(root, ['migrate', 'web']);
  expect(plan.exitCode).toBe(0);
  expect(plan.stdout).toContain('+++ b/web/overlays/lab/kustomization.yaml');
  expect(plan.stdout).toContain(
    'Ingress/shop/web (web/overlays/lab/ingress.yaml:1)\n  becomes chart values',
  );
  expect(plan.stdout).toContain('add --write');
  expect((await wsShared(root, ['migrate', '', '--write'])).exitCode).toBe(2);
  expect(ownFiles(root)).toEqual(before);

  const { stdout } = await wsShared(root, ['-C', 'web', 'migrate', '.', '--write', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    dryRun: false,
    ingresses: [{ resource: 'Ingress/shop/web', to: 'chart' }],
    verified: ['web/overlays/lab'],
  });
  expect(ownFiles(root)).toMatchObject(app('api'));
  expect(ownFiles(root)).not.toHaveProperty(['web/overlays/lab/ingress.yaml']);
});

test('it refuses in a sparse checkout, since an absent overlay may build on what it edits', async () => {
  const root = consumer(app('web'));
  git(root, 'init', '--quiet');
  commitAll(root, 'Add', { 'demo/kustomization.yaml': 'resources: [../web/overlays/lab]\n' });
  git(root, 'sparse-checkout', 'set', 'libs', 'web');
  expect(await wsShared(root, ['migrate', 'web', '--write'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('sparse checkout lacks demo,'),
  });
});

test('Ctrl-C during a build writes nothing and leaves no copy of the repository', async () => {
  const root = consumer(app('web'));
  const before = ownFiles(root);
  const temporary = tempDir({});
  const bin = tempDir({
    kustomize: '#!/bin/sh\n[ "$1" = build ] || exec echo v5.8.1\n: > "$STARTED"\nexec sleep 120\n',
  });
  chmodSync(join(bin, 'kustomize'), 0o755);
  const STARTED = join(bin, 'started');
  const PATH = `${bin}${delimiter}${process.env.PATH}`;
  const env = { ...process.env, PATH, STARTED, TMPDIR: temporary };
  const child = spawn(process.execPath, [cliPath, 'migrate', '--write'], { cwd: root, env });
  onTestFinished(() => void child.kill());
  const exited = once(child, 'exit');

  await vi.waitUntil(() => existsSync(STARTED), { timeout: 60_000 });
  child.kill('SIGINT');

  expect(await exited).toEqual([130, null]);
  expect(readdirSync(temporary).join()).not.toContain('ws-shared');
  expect(ownFiles(root)).toEqual(before);
});

test.each([
  [['nowhere'], 2, 'nowhere: does not exist'],
  [['--env', 'lob'], 2, 'Did you mean "lab"?'],
  [['bad.yaml'], 1, 'bad.yaml:2: is not valid YAML'],
])('migrate %j is refused', async (args, exitCode, words) => {
  const root = consumer({ ...app('web'), 'bad.yaml': 'kind: Ingress\nkind: Ingress\n' });
  const before = ownFiles(root);
  const result = await wsShared(root, ['migrate', '--write', ...args]);
  expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(words) });
  expect(ownFiles(root)).toEqual(before);
});
