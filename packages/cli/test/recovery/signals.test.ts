import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  cliPath,
  createRepo,
  createWorld,
  git,
  installHook,
  pinnedCommit,
  readFiles,
  release,
  tempDir,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import { beforeAll, expect, test } from 'vitest';

const SUBMODULE = 'libs/workspace-shared';
const CONFIG = 'environments:\n  lab:\n    namespaces: { a: {} }\n';
const state = (root) => [readFiles(root), git(root, 'status', '--porcelain')];

/** Runs the CLI in a process group of its own, which a hook can signal as a terminal would. */
async function inOwnGroup(cwd, args, env = {}) {
  const options = { cwd, detached: true, env: { ...process.env, ...env } };
  const child = spawn(process.execPath, [cliPath, ...args], options);
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const [exitCode, signal] = await once(child, 'close');
  return { exitCode, signal, stderr };
}

let world;
beforeAll(() => {
  world = createWorld((created) => release(created, '1.0.0', { 'a.md': 'a\n', 'z.md': 'z\n' }));
});

/** Settings under which git is killed, with the whole command, as it checks out the file. */
function killedAt(file) {
  const folder = tempDir({
    attributes: `${file} filter=stop\n`,
    stop: '#!/bin/sh\nkill -KILL 0\n',
  });
  chmodSync(join(folder, 'stop'), 0o755);
  const config = `[core]\nattributesFile = ${folder}/attributes\n[filter "stop"]\nsmudge = ${folder}/stop\n`;
  writeFiles(folder, { config });
  return { GIT_CONFIG_GLOBAL: join(folder, 'config') };
}

const setup = () => ['setup', world.remote, '--no-validate'];

test('Ctrl-C in the hook of generate --commit says so, and leaves nothing staged', async () => {
  const root = createRepo({ 'ws-shared.yaml': CONFIG });
  const before = state(root);
  installHook(root, 'pre-commit', 'kill -INT 0; sleep 5');
  expect(await inOwnGroup(root, ['generate', '--commit'])).toMatchObject({
    exitCode: 130,
    stderr: expect.stringContaining('interrupted'),
  });
  expect(state(root)).toEqual(before);
});

test('after a kill in that hook, any command undoes it and keeps a later edit', async () => {
  const root = createRepo({ 'ws-shared.yaml': CONFIG });
  installHook(root, 'pre-commit', 'kill -KILL 0');
  expect((await inOwnGroup(root, ['generate', '--commit'])).signal).toBe('SIGKILL');
  writeFiles(root, { 'clusters/lab/a/namespace.yaml': 'mine\n' });

  const { stderr } = await wsShared(root, ['generate', '--check']);
  expect(stderr).toMatch(/was interrupted.*were undone.*namespace.yaml has been edited since/);
  expect(state(root)).toEqual([
    { 'ws-shared.yaml': CONFIG, 'clusters/lab/a/namespace.yaml': 'mine\n' },
    '?? clusters/',
  ]);
  expect(existsSync(join(root, '.git/index.lock'))).toBe(false);
});

test('a command in a hook leaves the transaction around it alone', async () => {
  const root = createRepo({ 'ws-shared.yaml': CONFIG });
  installHook(root, 'pre-commit', `"${process.execPath}" "${cliPath}" generate --check`);
  expect(await wsShared(root, ['generate', '--commit'])).toMatchObject({ exitCode: 0, stderr: '' });
  expect(git(root, 'status', '--porcelain')).toBe('');
});

test('setup, killed during its checkout, works on the rerun under its own name', async () => {
  const root = createRepo();
  expect((await inOwnGroup(root, setup(), killedAt('z.md'))).signal).toBe('SIGKILL');
  expect(existsSync(join(root, SUBMODULE, 'a.md'))).toBe(true);

  expect(await wsShared(root, setup())).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('were undone'),
  });
  expect(readFileSync(join(root, '.gitmodules'), 'utf8')).toContain(`[submodule "${SUBMODULE}"]`);
  expect([pinnedCommit(root), git(root, 'status', '--porcelain')]).toEqual([
    pinnedCommit(world.root),
    '',
  ]);
});

test('the first checkout in a clone, killed halfway, is made anew', async () => {
  const root = tempDir();
  git(root, 'clone', '--quiet', world.root, '.');
  expect((await inOwnGroup(root, ['list-versions'], killedAt('z.md'))).signal).toBe('SIGKILL');
  expect((await wsShared(root, ['list-versions'])).exitCode).toBe(0);
  expect(readFiles(join(root, SUBMODULE))).toEqual(readFiles(world.shared));
});

test('work that was done in the clone of a killed setup stays', async () => {
  const root = createRepo();
  installHook(root, 'pre-commit', 'rm "$0"; kill -KILL 0');
  await inOwnGroup(root, setup());
  writeFiles(root, { [`${SUBMODULE}/a.md`]: 'mine\n' });
  expect((await wsShared(root, ['status', '--offline'])).stderr).toContain('so it stays');
  expect(readFileSync(join(root, SUBMODULE, 'a.md'), 'utf8')).toBe('mine\n');
});
