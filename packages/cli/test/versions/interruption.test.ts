import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  cliPath,
  copyWorld,
  createWorld,
  git,
  installHook,
  pinnedCommit,
  release,
  snapshot,
  writeFiles,
  wsShared,
  type World,
} from '@ws-shared/testkit';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';

let template: World;
let next: string;

beforeAll(() => {
  template = createWorld();
  next = release(template, '1.1.0', { 'added.md': '' });
  writeFiles(template.root, { 'staged.md': '' });
});

function busyWorld() {
  const world = copyWorld(template);
  git(world.root, 'add', 'staged.md');
  return world;
}

/** Starts a pin in a process group of its own, as a shell does, and waits until a hook holds it. */
async function pinHeldAt(world: World, repo: string, hook: string, command = ['pin', 'v1.1.0']) {
  const marker = join(world.remote, 'reached');
  // What a hook starts in the background outlives Ctrl-C, and holds git's output open.
  const script = installHook(repo, hook, `rm "$0"; sleep 600 & touch "${marker}"; wait`);
  const args = [cliPath, ...command, '--no-validate'];
  const child = spawn(process.execPath, args, { cwd: world.root, detached: true, stdio: 'ignore' });
  const pid = child.pid as number;
  const exited = once(child, 'exit');
  onTestFinished(() => {
    rmSync(script, { force: true });
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // The whole group has ended already.
    }
  });
  await vi.waitUntil(() => existsSync(marker), { timeout: 120_000 });
  return async (signal: NodeJS.Signals, reach: 'group' | 'process' = 'group') => {
    process.kill(reach === 'group' ? -pid : pid, signal);
    return (await exited)[0];
  };
}

test.each([
  ['SIGINT', 'group', 'root', 'pre-commit', 130],
  ['SIGINT', 'group', 'shared', 'post-checkout', 130],
  ['SIGTERM', 'process', 'root', 'commit-msg', 143],
] as const)(
  '%s to the %s in %s %s restores everything',
  async (signal, reach, repo, hook, code) => {
    const world = busyWorld();
    const before = snapshot(world);
    const send = await pinHeldAt(world, world[repo], hook);
    expect(await send(signal, reach)).toBe(code);
    expect(snapshot(world)).toEqual(before);
    expect(existsSync(join(world.root, '.git/index.lock'))).toBe(false);
  },
);

test.each([
  ['root', 'pre-commit'],
  ['shared', 'post-checkout'],
] as const)('after a kill in %s %s, the next command repairs', async (repo, hook) => {
  const world = busyWorld();
  const before = snapshot(world);
  await (
    await pinHeldAt(world, world[repo], hook)
  )('SIGKILL');
  expect(git(world.shared, 'rev-parse', 'HEAD')).toBe(next);
  const { exitCode, stderr } = await wsShared(world.root, ['status']);
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('was interrupted')]);
  expect(snapshot(world)).toEqual(before);
  expect(existsSync(join(world.root, '.git/index.lock'))).toBe(false);
});

test('a kill halfway through the checkout is repaired too', async () => {
  const world = busyWorld();
  // Git writes added.md first, and then calls this as a filter for Chart.yaml.
  const gitDir = git(world.shared, 'rev-parse', '--absolute-git-dir');
  writeFiles(gitDir, { 'info/attributes': 'Chart.yaml filter=slow\n' });
  git(world.shared, 'config', 'filter.slow.smudge', join(gitDir, 'hooks/slow'));
  const before = snapshot(world);
  await (
    await pinHeldAt(world, world.shared, 'slow')
  )('SIGKILL');
  expect(existsSync(join(gitDir, 'index.lock'))).toBe(true);
  expect((await wsShared(world.root, ['status'])).exitCode).toBe(0);
  expect(snapshot(world)).toEqual(before);
});

test('an edit made after the kill survives the repair', async () => {
  const world = busyWorld();
  await (
    await pinHeldAt(world, world.root, 'pre-commit')
  )('SIGKILL');
  writeFiles(world.shared, { 'mine.md': 'mine\n' });
  await wsShared(world.root, ['list-versions']);
  expect(git(world.shared, 'rev-parse', 'HEAD')).toBe(pinnedCommit(world.root));
  expect(readFileSync(join(world.shared, 'mine.md'), 'utf8')).toBe('mine\n');
});

test('a move to another repository that is killed is taken back whole', async () => {
  const world = busyWorld();
  const other = createWorld((other) => release(other, '1.0.0', { 'other.md': '' }));
  const state = () => [
    snapshot(world),
    git(world.root, 'config', '--local', '--list'),
    git(world.shared, 'config', '--local', '--list'),
    git(world.shared, 'for-each-ref'),
  ];
  const before = state();
  const send = await pinHeldAt(world, world.root, 'pre-commit', ['setup', other.remote]);
  await send('SIGKILL');
  await wsShared(world.root, ['status', '--offline']);
  expect(state()).toEqual(before);
});

test('once the commit is made, it stays', async () => {
  const world = busyWorld();
  expect(await (await pinHeldAt(world, world.root, 'post-commit'))('SIGINT')).toBe(0);
  expect(pinnedCommit(world.root)).toBe(next);
  expect(git(world.root, 'status', '--porcelain')).toBe('A  staged.md');
});
