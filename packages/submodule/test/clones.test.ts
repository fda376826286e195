import { mkdirSync, rmSync } from 'node:fs';
import { createServer, type Socket, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { commitAll, createRepo, git, pinnedCommit, tempDir, writeFiles } from '@ws-shared/testkit';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { devCommit } from '../src/developing/index.js';
import { redact } from '@ws-shared/system';
import { listVersions, status } from '../src/inspecting/index.js';
import { pin, update } from '../src/pinning/index.js';
import { setup } from '../src/setup/index.js';
import { expectRefusal, freshWorld } from './worlds.js';

function cloneOf(source: string, ...flags: string[]) {
  const root = tempDir();
  git(root, 'clone', ...flags, source, '.');
  return { root, shared: join(root, 'libs/workspace-shared') };
}

describe('kinds of clone', () => {
  test('one without --recursive is initialised, and the parent is left alone', async () => {
    const world = freshWorld();
    const clone = cloneOf(world.root);
    writeFiles(clone.root, { 'README.md': 'edited\n' });
    expect(await status(clone)).toMatchObject({ initialized: false, commit: world.old });
    expect((await devCommit(clone, 'Not the parent')).commit).toBeNull();
    expect(git(clone.root, 'status', '--porcelain')).toBe(' M README.md');
    expect(git(clone.shared, 'rev-parse', 'HEAD')).toBe(world.old);
  });

  test.each([
    ['files', (shared: string) => writeFiles(shared, { 'mine.md': '' }), /not a git checkout/],
    ['a broken .git', (shared: string) => mkdirSync(join(shared, '.git')), /not a usable git/],
  ])('%s in place of the submodule', async (_, spoil, message) => {
    const clone = cloneOf(freshWorld().root);
    writeFiles(clone.root, { 'README.md': 'edited\n' });
    spoil(clone.shared);
    await expectRefusal(clone, () => devCommit(clone, 'Not the parent'), message);
  });

  test("one from a server gets a local submodule only on the user's word", async () => {
    const world = freshWorld();
    const clone = cloneOf(world.root);
    git(clone.root, 'remote', 'set-url', 'origin', 'https://git.example.com/consumer.git');
    await expect(pin(clone, 'v1.1.0')).rejects.toThrow(/If you trust the URL/);
    expect((await setup(clone, world.remote)).pin?.commit).toBe(world.old);
  });

  test('a shallow one gets the history that it needs', async () => {
    const world = freshWorld();
    await pin(world, 'v1.1.0');
    git(world.root, 'submodule', 'set-url', 'libs/workspace-shared', `file://${world.remote}`);
    commitAll(world.root, 'Use a URL');
    const clone = cloneOf(
      `file://${world.root}`,
      '--depth=1',
      '--recursive',
      '--shallow-submodules',
    );
    expect(git(clone.shared, 'rev-parse', '--is-shallow-repository')).toBe('true');
    expect((await pin(clone, 'v1.0.0')).changes).toMatchObject([{ removed: true }]);
    expect((await update(clone)).commit).toBe(world.next);
  });

  test('a linked worktree moves alone', async () => {
    const world = freshWorld();
    const root = join(tempDir(), 'with space');
    git(world.root, 'worktree', 'add', '--detach', root);
    await pin({ root, notify: world.notify }, 'v1.1.0');
    expect([pinnedCommit(root), pinnedCommit(world.root)]).toEqual([world.next, world.old]);
    expect(git(world.root, 'status', '--porcelain')).toBe('');
    expect(world.notes.join()).toContain('HEAD is detached');
  });

  test('one whose pinned commit the remote lacks can pin its way out', async () => {
    const world = freshWorld();
    commitAll(world.shared, 'Never pushed');
    commitAll(world.root, 'Pin by hand');
    const clone = cloneOf(world.root);
    await expect(update(clone)).rejects.toThrow(/lacks the pinned commit[^]*ws-shared pin/);
    expect((await status(clone)).problems.at(-1)?.message).toMatch(/no known branch or tag/);
    await pin(clone, 'v1.0.0');
    expect(pinnedCommit(clone.root)).toBe(world.old);
    expect(git(clone.root, 'status', '--porcelain')).toBe('');
  });

  test('a deleted submodule folder comes back', async () => {
    const world = freshWorld();
    rmSync(world.shared, { recursive: true });
    expect((await pin(world, 'v1.1.0')).outcome).toBe('committed');
  });

  test('no submodule, no repository and no git each say what to do', async () => {
    await expect(pin({ root: createRepo() }, 'v1')).rejects.toThrow('ws-shared setup <url>');
    await expect(pin({ root: tempDir() }, 'v1')).rejects.toThrow('git init');
    vi.stubEnv('PATH', tempDir());
    onTestFinished(() => void vi.unstubAllEnvs());
    await expect(pin({ root: tempDir() }, 'v1')).rejects.toThrow(
      'git is needed but is not on PATH',
    );
  });
});

describe('a remote that is out of reach', () => {
  test('one that never answers is given up on, and its password is not shown', async () => {
    const sockets: Socket[] = [];
    const server = createServer((socket) => sockets.push(socket.on('error', () => undefined)));
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    onTestFinished(() => {
      sockets.forEach((socket) => socket.destroy());
      server.close();
      vi.unstubAllEnvs();
    });
    const world = freshWorld();
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    git(world.shared, 'remote', 'set-url', 'origin', `http://user:hunter2@${host}/shared.git`);
    vi.stubEnv('WS_SHARED_GIT_TIMEOUT', '0.3');
    vi.stubEnv('no_proxy', '127.0.0.1');
    const message = `could not fetch from http://***@${host}/shared.git:\n    no answer for 0.3 s`;
    await expectRefusal(world, () => pin(world, 'v1.1.0'), message);
    expect(JSON.stringify([await status(world), world.notes])).not.toContain('hunter2');
  });

  test('status and list-versions show what they know, and say so', async () => {
    const world = freshWorld();
    rmSync(world.remote, { recursive: true });
    expect(await status(world)).toMatchObject({ offline: true, version: 'v1.0.0', unpushed: 0 });
    expect(await listVersions(world)).toMatchObject({
      offline: true,
      versions: [{ current: true }],
    });
    expect(world.notes).toEqual(Array(2).fill(expect.stringContaining('local knowledge')));
  });

  test.each([
    ['https://user:pw@example.com/a.git', 'https://***@example.com/a.git'],
    ["to 'https://token@example.com/a'", "to 'https://***@example.com/a'"],
    ['https://user:p@s/s@example.com/a', 'https://***@example.com/a'],
    ['https://user:p/w@example.com/a', 'https://***@example.com/a'],
    ['ssh://user:pw@example.com/a', 'ssh://***@example.com/a'],
    ['https://example.com/a?private_token=abc&x=1', 'https://example.com/a?private_token=***&x=1'],
    ['ssh://git@example.com:22/a', 'ssh://git@example.com:22/a'],
    ['https://example.com:8443/@team/a', 'https://example.com:8443/@team/a'],
    ['git@example.com:team/a.git', 'git@example.com:team/a.git'],
  ])('%s is shown as %s', (url, shown) => expect(redact(url)).toBe(shown));
});
