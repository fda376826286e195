import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  commitAll,
  createRepo,
  git,
  installHook,
  pinnedCommit,
  publish,
  readFiles,
  release,
  snapshot,
  tempDir,
  writeFiles,
} from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { setup } from '../src/setup/index.js';
import { freshWorld } from './worlds.js';

const SUBMODULE = 'libs/workspace-shared';

function writing(root: string, files: Record<string, string>) {
  const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path)) : null);
  const change = ([path, text]) => ({ path, before: read(path), after: Buffer.from(text) });
  return { planFiles: () => Object.entries(files).map(change) };
}

test("adds the newest release in one commit that holds nothing of the user's", async () => {
  const world = freshWorld();
  publish(world, 'Unreleased', {});
  const root = createRepo({ 'package.json': '{}' });
  writeFiles(root, { 'staged.md': '', 'package.json': '{ }' });
  git(root, 'add', 'staged.md');
  const files = writing(root, { 'ws-shared.yaml': '', 'package.json': '{  }' });
  await setup({ root, notify: world.notify }, world.remote, files);
  expect(git(root, 'show', '--name-only', '--format=%s')).toBe(
    `Add workspace-shared at v1.1.0\n\n.gitmodules\n${SUBMODULE}\nws-shared.yaml`,
  );
  expect(git(root, 'status', '--porcelain')).toBe(' M package.json\nA  staged.md');
  expect(world.notes).toEqual([expect.stringContaining('package.json has changes of yours')]);
});

test('works before the first commit, with a relative path, and keeps a staged release', async () => {
  const world = freshWorld();
  const root = tempDir();
  git(root, 'init');
  await setup({ root }, relative(world.root, world.remote), {
    pin: '~1.0',
    cwd: world.root,
    commit: false,
  });
  await setup({ root }, world.remote);
  expect(pinnedCommit(root)).toBe(world.old);
});

test('takes the default branch of a remote with no release', async () => {
  const [remote, root] = [createRepo({ 'a.md': '' }), createRepo()];
  await setup({ root }, remote);
  expect(pinnedCommit(root)).toBe(git(remote, 'rev-parse', 'HEAD'));
});

test('copes with a remote whose HEAD names a branch that was never pushed', async () => {
  const world = freshWorld();
  git(world.remote, 'symbolic-ref', 'HEAD', 'refs/heads/master');
  const root = createRepo();
  await setup({ root }, world.remote);
  expect([pinnedCommit(root), git(root, 'status', '--porcelain')]).toEqual([world.next, '']);
  expect(git(root, 'submodule', 'status')).toMatch(/^ ?\w+ .* \(v1\.1\.0\)$/);
});

test('a clone of the shared repository does not become its own consumer', async () => {
  const { upstream, remote } = freshWorld();
  await expect(setup({ root: upstream }, remote)).rejects.toThrow('is this repository itself');
});

test('a second run moves nothing, and adds only what is missing', async () => {
  const world = freshWorld();
  const mine = commitAll(world.shared, 'Work in progress');
  const before = snapshot(world);
  expect((await setup(world, `${world.remote}/`)).pin?.outcome).toBe('unchanged');
  expect(snapshot(world)).toEqual(before);
  await setup(world, world.remote, writing(world.root, { '.nxignore': '' }));
  expect(git(world.root, 'show', '--name-only', '--format=')).toBe('.nxignore');
  expect(git(world.shared, 'rev-parse', 'HEAD')).toBe(mine);
});

test('finishes what `git submodule add`, a plain clone or a killed setup began', async () => {
  const world = freshWorld();
  release(world, '1.2.0-rc.1');
  const beginnings = [
    (root: string) => git(root, 'submodule', 'add', world.remote, SUBMODULE),
    (root: string) => git(root, 'clone', world.remote, SUBMODULE),
    (root: string) => writeFiles(root, { [`${SUBMODULE}/.git`]: 'gitdir: ../../nowhere' }),
  ];
  for (const begin of beginnings) {
    const root = createRepo();
    begin(root);
    await setup({ root }, world.remote);
    expect([pinnedCommit(root), git(root, 'status', '--porcelain')]).toEqual([world.next, '']);
  }
});

test('commits the files of an unfinished run, unless they were edited since', async () => {
  const { remote } = freshWorld();
  const root = createRepo();
  const files = writing(root, { 'ws-shared.yaml': 'ours\n', '.nxignore': 'ours\n' });
  await setup({ root }, remote, { ...files, commit: false });
  writeFiles(root, { '.nxignore': 'ours\nmine\n' });
  await setup({ root }, remote);
  expect(git(root, 'status', '--porcelain')).toBe('AM .nxignore');
  expect(git(root, 'show', 'HEAD:ws-shared.yaml')).toBe('ours');
});

test("leaves a removed submodule's commits where they are", async () => {
  const world = freshWorld();
  const mine = commitAll(world.shared, 'Never pushed');
  git(world.root, 'rm', '--force', SUBMODULE);
  commitAll(world.root, 'Remove it');
  await setup(world, world.remote);
  expect(pinnedCommit(world.root)).toBe(world.next);
  expect(readFileSync(join(world.root, '.git/modules', SUBMODULE, 'HEAD'), 'utf8')).toContain(mine);
});

test.each([
  ['an unknown ref', { pin: 'v9' }, /no tag, release, branch or commit/],
  ['a wrong URL', { url: '/no/such/remote.git' }, /could not add/],
  ['a password', { url: 'file://me:pw@/no/such.git' }, /^file:\/\/\*\*\*@.* holds/],
  ['an option for a URL', { url: '--help' }, /not a repository URL/],
  ['a failing hook', { hook: true }, /could not commit/],
  ['files in the way', { files: { [`${SUBMODULE}/mine.md`]: '' } }, /Move it away/],
  ['an ignored folder', { files: { '.gitignore': 'libs\n' } }, /Stop ignoring/],
  ['an edited .gitmodules', { files: { '.gitmodules': '' } }, /uncommitted changes/],
])('%s leaves no trace', async (_, { pin, url, hook, files }, message) => {
  const root = createRepo({ '.nxignore': 'mine\n' });
  writeFiles(root, files ?? {});
  if (hook) installHook(root, 'pre-commit', 'exit 1');
  const state = () => [
    readFiles(root),
    git(root, 'status', '--porcelain=v2', '--branch'),
    git(root, 'config', '--local', '--list'),
    ['libs', `.git/modules/${SUBMODULE}`].map((path) => existsSync(join(root, path))),
  ];
  const before = state();
  const options = { pin, ...writing(root, { '.nxignore': 'ours\n', 'ws-shared.yaml': '' }) };
  await expect(setup({ root }, url ?? freshWorld().remote, options)).rejects.toThrow(message);
  expect(state()).toEqual(before);
});
