import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, git, installHook, pinnedCommit, writeFiles } from '@ws-shared/testkit';
import { describe, expect, test, vi } from 'vitest';
import { status } from '../src/inspecting/index.js';
import { pin } from '../src/pinning/index.js';
import { expectRefusal, freshWorld } from './worlds.js';

describe('work in the submodule', () => {
  test('edits and unpushed commits are named together', async () => {
    const world = freshWorld();
    commitAll(world.shared, 'Mine', { 'mine.md': 'mine\n' });
    git(world.shared, 'config', 'status.showUntrackedFiles', 'no');
    writeFiles(world.shared, { 'notes.md': 'edited\n', 'new file.md': '' });
    await expectRefusal(
      world,
      () => pin(world, 'v1.1.0'),
      /changes: notes.md, new file.md[^]*dev commit[^]*1 unpushed commit[^]*dev push/,
    );
  });

  test('an unpushed commit that was pinned by hand is kept on a branch', async () => {
    const world = freshWorld();
    const mine = commitAll(world.shared, 'Mine');
    commitAll(world.root, 'Pin by hand');
    await pin(world, 'v1.1.0');
    expect(git(world.shared, 'rev-parse', `ws-shared/kept-${mine.slice(0, 7)}`)).toBe(mine);
  });

  test('an ignored file that the new version would overwrite survives', async () => {
    const world = freshWorld();
    writeFiles(world.root, { '.git/modules/libs/workspace-shared/info/exclude': 'added.md\n' });
    writeFiles(world.shared, { 'added.md': 'mine\n' });
    await expectRefusal(world, () => pin(world, 'v1.1.0'), /added.md/);
  });

  test('an edit saved during the check stops the move, and stays in place', async () => {
    const world = freshWorld();
    const check = async () => {
      writeFiles(world.shared, { 'notes.md': 'mine\n' });
      return [];
    };
    await expect(pin(world, 'v1.1.0', { check })).rejects.toThrow('was changed while');
    expect(git(world.shared, 'rev-parse', 'HEAD')).toBe(world.old);
    expect(readFileSync(join(world.shared, 'notes.md'), 'utf8')).toBe('mine\n');
  });

  test('an edit saved after the checkout survives the way back', async () => {
    const world = freshWorld();
    const edit = `cd "${world.shared}"; echo carried > notes.md; echo in the way > added.md`;
    installHook(world.root, 'pre-commit', `${edit}; echo broken >&2; exit 1`);
    await expect(pin(world, 'v1.1.0')).rejects.toThrow('broken');
    expect(git(world.shared, 'rev-parse', 'HEAD')).toBe(world.old);
    expect(world.notes.join()).toContain('stash pop');
    expect(git(world.shared, 'show', 'stash:added.md', 'stash:notes.md')).toBe(
      'in the way\ncarried',
    );
  });
});

describe('hooks', () => {
  test.each([
    ['pre-commit', 'echo "not today" >&2; exit 1', /could not commit the pin:\n +not today/],
    ['commit-msg', 'exit 1', /could not commit the pin\n/],
    ['pre-commit', 'git reset -q HEAD -- libs', /left out of its commit/],
  ])('%s: %s', async (name, script, message) => {
    const world = freshWorld();
    writeFiles(world.root, { 'staged.md': '' });
    git(world.root, 'add', 'staged.md');
    installHook(world.root, name, script);
    await expectRefusal(world, () => pin(world, 'v1.1.0'), message);
  });

  test('a failing post-checkout hook does not block the way back', async () => {
    const world = freshWorld();
    installHook(world.shared, 'post-checkout', 'echo "no lfs" >&2; exit 2');
    await expectRefusal(world, () => pin(world, 'v1.1.0'), 'no lfs');
    expect((await status(world)).problems).toEqual([]);
  });
});

describe('other processes', () => {
  test.each([
    ['merge', 'root'],
    ['rebase', 'root'],
    ['cherry-pick', 'shared'],
  ] as const)('a %s in progress in %s', async (operation, place) => {
    const world = freshWorld();
    const repo = world[place];
    const theirs = commitAll(repo, 'Theirs', { 'clash.md': 'theirs\n' });
    git(repo, 'reset', '--hard', 'HEAD^');
    commitAll(repo, 'Ours', { 'clash.md': 'ours\n' });
    expect(() => git(repo, operation, theirs)).toThrow();
    await expectRefusal(world, () => pin(world, 'v1.1.0'), `${operation} --abort`);
  });

  test("another git's lock is named and left alone", async () => {
    const world = freshWorld();
    const lock = join(world.root, '.git/index.lock');
    writeFiles(world.root, { '.git/index.lock': '' });
    await expectRefusal(world, () => pin(world, 'v1.1.0'), lock);
    expect(existsSync(lock)).toBe(true);
    rmSync(lock);
  });

  test('a second command waits, and gives up if the first takes long', async () => {
    const world = freshWorld();
    let queued: ReturnType<typeof pin> | undefined;
    const check = async () => {
      vi.stubEnv('WS_SHARED_GIT_TIMEOUT', '0.1');
      await expect(pin(world, 'v1.0.0')).rejects.toThrow(
        `another ws-shared command (process ${process.pid})`,
      );
      vi.stubEnv('WS_SHARED_GIT_TIMEOUT', '');
      expect(git(world.shared, 'rev-parse', 'HEAD')).toBe(world.old);
      queued = pin(world, 'v1.1.0');
      return [];
    };
    expect((await pin(world, 'v1.1.0', { check })).outcome).toBe('committed');
    expect((await queued)?.outcome).toBe('unchanged');
    expect(pinnedCommit(world.root)).toBe(world.next);
  });
});
