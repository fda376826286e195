import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, lchownSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import {
  cliPath,
  commitAll,
  createRepo,
  createWorld,
  git,
  readFiles,
  release,
  snapshot,
  tempDir,
  wsShared,
} from '@ws-shared/testkit';
import { expect, test } from 'vitest';

const NOBODY = 65534;
const CONFIG = 'environments:\n  lab:\n    namespaces: { a: {} }\n';

function expectPlainError({ status, stderr }, message) {
  expect(stderr).toMatch(message);
  expect(stderr).toContain('fix:');
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([1, 2]).toContain(status);
}

/** `script` is shell text in which "$@" is the command. */
function inShell(cwd, script, ...args) {
  const command = ['-c', script, 'sh', process.execPath, cliPath, ...args];
  return spawnSync('sh', command, { cwd, encoding: 'utf8' });
}

/** Permissions mean nothing to root, so as root the CLI is run as another user, who gets `home`. */
function withReadOnlyFolder(home, folder, cwd, args) {
  const node = [cliPath];
  if (process.getuid() === 0) {
    const copy = tempDir({ 'package.json': '{ "type": "module" }' });
    cpSync(dirname(cliPath), copy, { recursive: true });
    for (const path of [tmpdir(), copy]) chmodSync(path, 0o755);
    for (const path of ['', ...readdirSync(home, { recursive: true })]) {
      lchownSync(join(home, path), NOBODY, NOBODY);
    }
    const drop = `data:text/javascript,process.setgid(${NOBODY});process.setuid(${NOBODY})`;
    node.splice(0, 1, '--import', drop, join(copy, 'cli.js'));
  }
  chmodSync(folder, 0o555);
  const env = { ...process.env, HOME: home };
  const result = spawnSync(process.execPath, [...node, ...args], { cwd, env, encoding: 'utf8' });
  chmodSync(folder, 0o755);
  if (process.getuid() === 0) {
    for (const path of ['', ...readdirSync(home, { recursive: true })])
      lchownSync(join(home, path), 0, 0);
  }
  return result;
}

test('pin refuses a checkout that left an old file on disk', () => {
  const template = 'helm/traefik-ingress/templates/ingress.yaml';
  const world = createWorld((created) => release(created, '1.0.0', { [template]: 'old\n' }));
  release(world, '1.1.0', { [template]: 'new\n' });
  const before = snapshot(world);
  const folder = dirname(join(world.shared, template));
  const args = ['pin', 'v1.1.0', '--no-validate'];
  const result = withReadOnlyFolder(dirname(world.root), folder, world.root, args);
  expectPlainError(result, `git could not replace ${template}`);
  expect(snapshot(world)).toEqual(before);
});

test('a read-only folder is named, and nothing is written', () => {
  const root = createRepo({ 'ws-shared.yaml': CONFIG, 'clusters/lab/.keep': '' });
  const before = readFiles(root);
  const result = withReadOnlyFolder(root, join(root, 'clusters/lab'), root, ['generate']);
  expectPlainError(result, /clusters\/lab\/.*permission denied.*nothing was changed/);
  expect(readFiles(root)).toEqual(before);
});

test('a limit on file size is not blamed on another git process', () => {
  const world = createWorld();
  const files = Array.from({ length: 100 }, (_, index) => [`file-${index}.md`, '']);
  commitAll(world.root, 'Make the index large', Object.fromEntries(files));
  release(world, '1.1.0');
  git(world.shared, 'fetch', '--quiet');
  const before = snapshot(world);
  const result = inShell(world.root, 'ulimit -f 4; "$@"', 'pin', 'v1.1.0', '--no-validate');
  expectPlainError(result, 'ulimit -f');
  expect(result.stderr).not.toContain('another git process');
  expect(snapshot(world)).toEqual(before);
  expect(existsSync(join(world.root, '.git/index.lock'))).toBe(false);
});

test('output that cannot be written is an error, and a reader that left is none', () => {
  const root = createRepo({ 'ws-shared.yaml': CONFIG });
  const generate = (script) => inShell(root, script, 'generate', '--dry-run');
  expectPlainError(generate('ulimit -f 0; "$@" >out.txt'), 'the output could not be written');
  expectPlainError(generate('"$@" 1<ws-shared.yaml'), 'not open for writing');
  if (existsSync('/dev/full')) expectPlainError(generate('"$@" >/dev/full'), 'the disk is full');
  expect(generate('"$@" | true').stderr).toBe('');
  expect(generate('"$@" >&-').stderr).toBe('');
});

test('a missing TMPDIR is named', () => {
  const root = createRepo({ 'a/kustomization.yaml': 'resources: []\n' });
  commitAll(root, 'Change it', { 'a/kustomization.yaml': 'resources: []\nnamePrefix: a\n' });
  const result = inShell(root, 'TMPDIR="$PWD/gone" "$@"', 'diff', '--base', 'HEAD~1');
  expectPlainError(result, /no temporary folder can be made in .*gone[^]*Set TMPDIR/);
});

test('a config below the git root is not passed over in silence', async () => {
  const root = createRepo({ 'k8s/ws-shared.yaml': CONFIG, 'k8s/apps/.keep': '' });
  const add = ['add', 'environment', 'prod', '--domain', 'example.com'];
  expect(await wsShared(join(root, 'k8s/apps'), add)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/k8s\/ws-shared.yaml: is not read[^]*Move it to/),
  });
  expect(git(root, 'status', '--porcelain')).toBe('');
  expect((await wsShared(root, ['generate'])).stderr).toContain(
    'note: k8s/ws-shared.yaml: is not read',
  );
});

test('a kustomize that cannot run Helm 4 is not blamed on the values', async () => {
  // kubectl embeds such a kustomize.
  const script =
    '#!/bin/sh\n[ "$1" = build ] || exec echo v5.7.1\nshift; exec kubectl kustomize "$@"\n';
  const bin = tempDir({ kustomize: script });
  chmodSync(join(bin, 'kustomize'), 0o755);
  const root = createRepo({
    'a/kustomization.yaml': 'helmCharts:\n- name: web\n',
    'a/charts/web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    'a/charts/web/values.yaml': '{}\n',
  });
  const { stdout } = await wsShared(root, ['validate'], {
    env: { PATH: `${bin}:${process.env.PATH}` },
  });
  expect(stdout).toMatch(/cannot run the installed Helm[^]*kustomize 5.8.1 or newer/);
});
