import { join } from 'node:path';
import {
  commitAll,
  git,
  pinnedCommit,
  publish,
  release,
  snapshot,
  writeFiles,
} from '@ws-shared/testkit';
import { describe, expect, test, vi } from 'vitest';
import { resolvePin, type PinCheck } from '../src/index.js';
import { pin } from '../src/pinning/index.js';
import { expectRefusal, freshWorld } from './worlds.js';

describe('the commit', () => {
  test('pins a tag pushed after cloning, and says what changed', async () => {
    const world = freshWorld();
    const result = await pin(world, '1.1.0');
    expect(result).toMatchObject({ from: 'v1.0.0', to: 'v1.1.0', commit: world.next });
    expect(result.consumerCommit).toBe(git(world.root, 'rev-parse', 'HEAD'));
    expect(git(world.root, 'log', '-1', '--format=%B')).toBe(
      'Pin workspace-shared to v1.1.0 (was v1.0.0)\n\n' +
        `Changes:\n- ${world.next.slice(0, 7)} Release 1.1.0\n\nWorkspace-Shared-Pin: ${world.next}`,
    );
    expect(pinnedCommit(world.root)).toBe(world.next);
    expect(git(world.root, 'status', '--porcelain')).toBe('');

    await pin(world, 'v1.0.0');
    expect(git(world.root, 'log', '-1', '--format=%b')).toMatch(
      /^No longer included:\n- \w+ Release 1.1.0/,
    );
  });

  test('leaves staged and unstaged files as they are', async () => {
    const world = freshWorld();
    writeFiles(world.root, { 'staged.md': 'staged\n' });
    git(world.root, 'add', 'staged.md');
    writeFiles(world.root, { 'staged.md': 'then edited\n', 'README.md': 'edited\n' });
    await pin(world, 'v1.1.0');
    expect(git(world.root, 'show', '--name-only', '--format=')).toBe('libs/workspace-shared');
    expect(git(world.root, 'status', '--porcelain')).toBe(' M README.md\nAM staged.md');
  });

  test('is not made when already pinned, or for a dry run', async () => {
    const world = freshWorld();
    const before = snapshot(world);
    expect((await resolvePin(world.root, '^1', { offline: true })).commit).toBe(world.old);
    expect(await pin(world, 'v1.0.0')).toMatchObject({
      outcome: 'unchanged',
      consumerCommit: null,
    });
    expect(await pin(world, 'v1.1.0', { dryRun: true })).toMatchObject({ outcome: 'planned' });
    expect(await resolvePin(world.root, '^1')).toMatchObject({ commit: world.next });
    expect(snapshot(world)).toEqual(before);
  });

  test('can be left to the user, then made, or taken back', async () => {
    const world = freshWorld();
    expect((await pin(world, 'v1.1.0', { commit: false })).outcome).toBe('staged');
    expect(git(world.root, 'status', '--porcelain')).toBe('M  libs/workspace-shared');
    expect((await pin(world, 'v1.0.0')).outcome).toBe('unchanged');
    expect(git(world.root, 'status', '--porcelain')).toBe('');
    await pin(world, 'v1.1.0', { commit: false });
    expect((await pin(world, 'v1.1.0')).outcome).toBe('committed');
  });

  test("is made whatever the user's git settings hide or add", async () => {
    const world = freshWorld();
    git(world.root, 'config', 'submodule.libs/workspace-shared.ignore', 'all');
    git(world.root, 'config', 'diff.ignoreSubmodules', 'all');
    git(world.shared, 'config', 'color.ui', 'always');
    git(world.shared, 'config', 'fetch.pruneTags', 'true');
    git(world.shared, 'tag', 'mine');
    git(world.shared, 'remote', 'rename', 'origin', 'upstream');
    expect((await pin(world, 'v1.1.0')).changes).toEqual([
      { commit: world.next, subject: 'Release 1.1.0', removed: false },
    ]);
    expect(pinnedCommit(world.root)).toBe(world.next);
    expect(git(world.shared, 'tag', '--list', 'mine')).toBe('mine');
  });

  test("keeps the user's environment, but not a hook's GIT_DIR", async () => {
    const world = freshWorld();
    vi.stubEnv('GIT_AUTHOR_NAME', 'From the environment');
    vi.stubEnv('GIT_CONFIG_PARAMETERS', "'color.ui=false'");
    vi.stubEnv('GIT_CONFIG_COUNT', '1');
    vi.stubEnv('GIT_CONFIG_KEY_0', 'core.sshCommand');
    vi.stubEnv('GIT_CONFIG_VALUE_0', 'ssh');
    vi.stubEnv('GIT_DIR', join(world.root, '.git'));
    vi.stubEnv('GIT_INDEX_FILE', join(world.root, '.git/index'));
    await pin(world, 'v1.1.0').finally(() => vi.unstubAllEnvs());
    expect(git(world.root, 'log', '-1', '--format=%an')).toBe('From the environment');
    expect(git(world.shared, 'rev-parse', 'HEAD')).toBe(world.next);
  });
});

describe('refs', () => {
  test("a branch is the remote's tip, not a stale local one, even if a folder has its name", async () => {
    const world = freshWorld();
    git(world.upstream, 'switch', '--create', 'helm');
    const tip = publish(world, 'Work on `helm` $(date)', { 'helm/new.md': '' });
    expect((await pin(world, 'main')).commit).toBe(world.next);
    expect((await pin(world, 'helm')).commit).toBe(tip);
    expect(git(world.root, 'log', '-1', '--format=%b')).toContain('Work on `helm` $(date)');
    expect((await pin(world, world.old.slice(0, 8))).to).toBe('v1.0.0');
  });

  let untouched: ReturnType<typeof freshWorld> | undefined;
  test.each([
    ['helm', /no tag, release, branch or commit that matches "helm"/],
    ['v1.1.1', /Did you mean "v1.1.0"/],
    ['f'.repeat(40), /no tag, release, branch or commit/],
    ['main~1', /no tag, release, branch or commit/],
    ['--force', /cannot name a version/],
    ['', /cannot name a version/],
  ])('%j is refused', async (ref, message) => {
    const world = (untouched ??= freshWorld());
    await expectRefusal(world, () => pin(world, ref), message);
  });

  test('what only this clone has is refused', async () => {
    const world = freshWorld();
    const local = commitAll(world.shared, 'Local');
    git(world.shared, 'tag', 'v1.5.0');
    git(world.shared, 'checkout', '--detach', world.old);
    await expectRefusal(world, () => pin(world, local), /nobody else could fetch it[^]*dev push/);
    await expectRefusal(world, () => pin(world, '1.5.0'), /exists here but not on the remote/);
    expect((await pin(world, '^1')).to).toBe('v1.1.0');
  });

  test('a name that is both tag and branch must be spelt out', async () => {
    const world = freshWorld();
    git(world.remote, 'branch', 'v1.1.0', world.old);
    await expectRefusal(world, () => pin(world, 'v1.1.0'), 'tags/v1.1.0 or heads/v1.1.0');
    expect((await pin(world, 'tags/v1.1.0')).commit).toBe(world.next);
    expect((await pin(world, 'heads/v1.1.0')).commit).toBe(world.old);
  });

  test('a moved tag is refused until the user accepts it, and blocks no other', async () => {
    const world = freshWorld();
    const moved = release(world, '1.2.0');
    git(world.remote, 'tag', '--force', 'v1.0.0', moved);
    await expectRefusal(world, () => pin(world, 'v1.0.0'), /was moved[^]*tag --delete v1.0.0/);
    expect((await pin(world, 'v1.1.0')).from).toBe('v1.0.0');
    git(world.shared, 'tag', '--delete', 'v1.0.0');
    expect((await pin(world, 'v1.0.0')).commit).toBe(moved);
  });

  test('a tag that the remote has withdrawn is not pinned', async () => {
    const world = freshWorld();
    await pin(world, 'v1.1.0', { dryRun: true });
    git(world.remote, 'tag', '--delete', 'v1.1.0');
    expect((await pin(world, '^1')).to).toBe('v1.0.0');
  });
});

describe('the check', () => {
  test('gets both commits before anything moves, and its problems stop the move', async () => {
    const world = freshWorld();
    git(world.shared, 'switch', 'main');
    const check: PinCheck = async ({ from, to }) => [
      { message: [from, to, git(world.shared, 'branch', '--show-current')].join(' ') },
    ];
    await expectRefusal(
      world,
      () => pin(world, 'v1.1.0', { check }),
      `${world.old} ${world.next} main\nv1.1.0 breaks`,
    );
  });

  test('may throw', async () => {
    const world = freshWorld();
    const check: PinCheck = () => Promise.reject(new Error('no helm'));
    await expectRefusal(world, () => pin(world, 'v1.1.0', { check }), 'no helm');
  });

  test('does not leave behind a commit that is made while it runs', async () => {
    const world = freshWorld();
    const check: PinCheck = async () => {
      git(world.shared, 'commit', '--allow-empty', '--message=Meanwhile');
      return [];
    };
    await expect(pin(world, 'v1.1.0', { check })).rejects.toThrow('was changed while v1.1.0');
    expect(git(world.shared, 'log', '-1', '--format=%s')).toBe('Meanwhile');
    expect(pinnedCommit(world.root)).toBe(world.old);
  });
});
