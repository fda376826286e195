import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  commitAll,
  copyWorld,
  createRepo,
  createWorld,
  git,
  installHook,
  pinnedCommit,
  readFiles,
  release,
  tempDir,
  writeFiles,
} from '@ws-shared/testkit';
import { beforeAll, expect, test } from 'vitest';
import { update } from '../src/pinning/index.js';
import { setup } from '../src/setup/index.js';

const SUBMODULE = 'libs/workspace-shared';
let old, url, newest;

// Both repositories have a v1.0.0, and they share no commit.
beforeAll(() => {
  old = createWorld((world) => release(world, '1.0.0', { 'old.md': '' }));
  url = createWorld((world) => {
    release(world, '1.0.0');
    newest = release(world, '1.1.0');
  }).remote;
});

const setUrl = (root) => git(root, 'submodule', 'set-url', SUBMODULE, url);

/** Each gives the consumer's root. */
const STARTS = {
  'a checkout': ({ root }) => root,
  'a clone without the submodule': ({ root }) => {
    const clone = tempDir();
    git(clone, 'clone', '--quiet', root, '.');
    return clone;
  },
  'a submodule that was put away': ({ root }) => (git(root, 'submodule', 'deinit', '--all'), root),
  'set-url': ({ root }) => (setUrl(root), root),
  'a committed set-url': ({ root }) => (setUrl(root), commitAll(root, 'Change the URL'), root),
};

function state(root) {
  const files = readFiles(root);
  const folders = `${SUBMODULE}/old.md` in files ? [root, join(root, SUBMODULE)] : [root];
  const queries = ['status --porcelain=v2 --branch', 'config --local --list', 'for-each-ref'];
  return [files, folders.map((dir) => queries.map((query) => git(dir, ...query.split(' '))))];
}

test.each(Object.keys(STARTS))('from %s, it moves all or nothing', async (start) => {
  const world = copyWorld(old);
  const root = STARTS[start](world);
  rmSync(world.remote, { recursive: true });
  const hook = installHook(root, 'pre-commit', 'exit 1');
  const before = state(root);
  await expect(setup({ root }, url)).rejects.toThrow('could not commit');
  // After set-url, the remote is the new one already, and what was fetched from it may stay.
  const kept = (it) => (start.includes('set-url') ? [it[0], it[1][0]] : it);
  expect(kept(state(root))).toEqual(kept(before));

  rmSync(hook);
  expect((await setup({ root }, url)).movedFrom).toBe(world.remote);
  expect([pinnedCommit(root), git(root, 'status', '--porcelain')]).toEqual([newest, '']);
  expect(git(root, 'show', 'HEAD:.gitmodules')).toContain(`url = ${url}`);
  expect(git(join(root, SUBMODULE), 'remote', 'get-url', 'origin')).toBe(url);
  expect(await setup({ root }, url)).toMatchObject({
    movedFrom: null,
    pin: { outcome: 'unchanged' },
  });
});

test('the old commits and tags stay, and nothing is pushed to the old repository', async () => {
  const world = copyWorld(old);
  const pinned = pinnedCommit(world.root);
  git(world.shared, 'config', 'remote.origin.pushurl', world.remote);
  await setup(world, url, { pin: 'v1.0.0' });
  expect(git(world.shared, 'tag', '--points-at', pinned)).toBe('previous/v1.0.0');
  expect(pinnedCommit(world.root)).toBe(git(url, 'rev-parse', 'v1.0.0^{commit}'));
  expect(git(world.shared, 'remote', 'get-url', '--push', 'origin')).toBe(url);
});

test('a repository with the same history keeps the pin, and one without releases gives its tip', async () => {
  const world = copyWorld(old);
  const pinned = pinnedCommit(world.root);
  release(world, '1.5.0');
  await setup(world, world.upstream);
  expect(pinnedCommit(world.root)).toBe(pinned);
  expect(git(world.root, 'show', '--name-only', '--format=')).toBe('.gitmodules');
  const unreleased = createRepo({ 'a.md': '' });
  await setup(world, unreleased);
  expect(pinnedCommit(world.root)).toBe(git(unreleased, 'rev-parse', 'HEAD'));
});

test('a dry run or a refusal changes nothing', async () => {
  const world = copyWorld(old);
  const { root, shared } = world;
  const refuses = async (message, to = url, options = {}) => {
    const before = state(root);
    await expect(setup(world, to, options)).rejects.toThrow(message);
    expect(state(root)).toEqual(before);
  };
  const before = state(root);
  expect(await setup(world, url, { dryRun: true })).toMatchObject({ movedFrom: world.remote });
  expect(state(root)).toEqual(before);
  await refuses('could not fetch', '/no/such/remote.git');
  await refuses('this repository itself', root);
  await refuses('breaks what works', url, { check: () => Promise.resolve([{ message: 'No' }]) });
  writeFiles(shared, { 'old.md': 'edited' });
  await refuses('uncommitted changes: old.md');
  commitAll(shared, 'Mine');
  await refuses('unpushed commit');
  git(root, 'config', '--file', '.gitmodules', 'submodule.other.path', 'other');
  await refuses('.gitmodules has uncommitted changes');
});

test('after set-url alone, update does not call the lost pin current', async () => {
  const world = copyWorld(old);
  git(world.shared, 'tag', 'v1.9.0');
  setUrl(world.root);
  await expect(update(world)).rejects.toThrow('run "ws-shared setup <url>"');
});
