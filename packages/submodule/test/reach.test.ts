import { join } from 'node:path';
import { chartAt, commitAll, git, pinnedCommit, publish, tempDir } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { checkPin } from '../src/checks/index.js';
import { listVersions, status } from '../src/inspecting/index.js';
import { pin, update } from '../src/pinning/index.js';
import { tag } from '../src/releasing/index.js';
import { expectRefusal, freshWorld } from './worlds.js';

const SUBMODULE = 'libs/workspace-shared';
const setUrl = (root, url) =>
  git(root, 'config', '--file', '.gitmodules', `submodule.${SUBMODULE}.url`, url);
const problems = async (world) =>
  (await status(world, { offline: true })).problems.map(({ message }) => message);

function copyOfRemote({ remote }) {
  const copy = join(tempDir(), 'copy.git');
  git(remote, 'clone', '--quiet', '--bare', remote, copy);
  return copy;
}

test('the remote that .gitmodules has left behind is not asked', async () => {
  const world = freshWorld();
  setUrl(world.root, copyOfRemote(world));
  commitAll(world.root, 'Move the shared repository');
  for (const command of [
    () => pin(world, 'v1.1.0'),
    () => update(world),
    () => listVersions(world),
  ]) {
    await expectRefusal(world, command, /fetches from .* but .gitmodules names[^]*submodule sync/);
  }
  git(world.root, 'submodule', 'sync');
  await pin(world, 'v1.1.0');
  expect([pinnedCommit(world.root), world.notes]).toEqual([world.next, []]);
});

test("a mirror of the user's own is used, with a note", async () => {
  const world = freshWorld();
  git(world.shared, 'remote', 'set-url', 'origin', copyOfRemote(world));
  await pin(world, 'v1.1.0');
  expect(world.notes).toEqual([expect.stringContaining('Unless that is a mirror')]);
});

test('a pin that only a throwaway branch holds is warned of, until it is merged', async () => {
  const world = freshWorld();
  git(world.upstream, 'switch', '--quiet', '--create', 'fix/tls');
  publish(world, 'Try this', {});
  await pin(world, 'fix/tls');
  const warning = [expect.stringContaining('is only on fix/tls')];
  const notices = async () => (await checkPin(world.root, { base: 'HEAD~1' })).notices;
  expect([world.notes, await problems(world), await notices()]).toEqual([
    warning,
    warning,
    warning,
  ]);

  git(world.upstream, 'push', '--quiet', 'origin', 'HEAD:main');
  expect([(await status(world)).problems, await notices()]).toEqual([[], []]);
});

test('an SSH submodule in an HTTPS repository is warned of', async () => {
  const world = freshWorld();
  const url = 'git@git.example.com:platform/shared.git';
  setUrl(world.root, url);
  git(world.shared, 'remote', 'set-url', 'origin', url);
  git(world.root, 'remote', 'add', 'origin', 'git@git.example.com:platform/lab.git');
  expect(await problems(world)).toEqual([]);
  git(world.root, 'remote', 'set-url', 'origin', 'https://git.example.com/platform/lab.git');
  expect(await problems(world)).toEqual([expect.stringContaining('Argo CD may have no key')]);
});

test('a release whose package.json has another version is refused', async () => {
  const world = freshWorld();
  publish(world, 'Prepare', {
    ...chartAt('1.2.0'),
    'package.json': '{\n\t"version": "1.1.0"\n}\n',
  });
  await expect(tag({ root: world.upstream }, '1.2.0')).rejects.toThrow(
    "package.json:2: the package's version is 1.1.0, not 1.2.0",
  );
});
