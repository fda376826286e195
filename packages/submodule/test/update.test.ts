import { commitAll, git, pinnedCommit, publish, release, snapshot } from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
import { listVersions, status } from '../src/inspecting/index.js';
import { pin, update } from '../src/pinning/index.js';
import { expectRefusal, freshWorld } from './worlds.js';

describe('update from a release', () => {
  test('stays in its major, and mentions what lies beyond', async () => {
    const world = freshWorld();
    for (const version of ['1.9.0', '1.10.0', '1.11.0-rc.1', '2.0.0']) release(world, version);
    publish(world, 'Unreleased', {});
    expect((await update(world)).to).toBe('v1.10.0');
    expect(world.notes.join()).toMatch(/v2.0.0 is a newer major.*main has 1 unreleased commit\./);
    expect((await update(world)).outcome).toBe('unchanged');
    expect((await update(world, { major: true })).to).toBe('v2.0.0');
  });

  test('does not fall back from a release candidate', async () => {
    const world = freshWorld();
    release(world, '1.2.0-rc.1');
    await pin(world, '1.2.0-rc.1');
    expect(await update(world)).toMatchObject({ outcome: 'unchanged', to: 'v1.2.0-rc.1' });
  });

  test('goes from a backport to the next minor', async () => {
    const world = freshWorld();
    git(world.upstream, 'switch', '--create', '1.0.x', world.old);
    release(world, '1.0.1');
    await pin(world, '~1.0');
    expect(await update(world)).toMatchObject({ from: 'v1.0.1', to: 'v1.1.0' });
  });

  test('leaves work in progress alone when there is nothing newer', async () => {
    const world = freshWorld();
    await pin(world, 'v1.1.0');
    commitAll(world.shared, 'Mine');
    const before = snapshot(world);
    expect((await update(world)).outcome).toBe('unchanged');
    expect(snapshot(world)).toEqual(before);
  });

  test('does not overrule a staged pin', async () => {
    const world = freshWorld();
    release(world, '2.0.0');
    await pin(world, 'v2.0.0', { commit: false });
    await expectRefusal(world, () => update(world), 'a pin to v2.0.0 is staged');
  });
});

describe('update from a commit', () => {
  test('follows the default branch under its present name, and never goes back', async () => {
    const world = freshWorld();
    await pin(world, publish(world, 'Unreleased', {}));
    git(world.upstream, 'switch', '--create', 'trunk');
    const tip = publish(world, 'Further', {});
    git(world.remote, 'symbolic-ref', 'HEAD', 'refs/heads/trunk');
    expect((await update(world)).to).toBe(`trunk (${tip.slice(0, 7)})`);
    expect((await update(world, { release: true })).outcome).toBe('unchanged');
    expect((await update(world, { branch: 'main' })).outcome).toBe('unchanged');
    expect(pinnedCommit(world.root)).toBe(tip);
    release(world, '1.2.0');
    expect((await update(world, { release: true })).to).toBe('v1.2.0');
  });

  test('refuses to drop the commits of a side branch', async () => {
    const world = freshWorld();
    git(world.upstream, 'switch', '--create', 'feature', world.old);
    await pin(world, publish(world, 'Feature', {}));
    await expectRefusal(world, () => update(world), /lacks 1 commit[^]*ws-shared pin main"/);
    await expectRefusal(world, () => update(world, { branch: 'mian' }), 'Did you mean "main"?');
  });
});

test('list-versions orders by semver, and always shows the current one', async () => {
  const world = freshWorld();
  const minors = [2, 3, 4, 5, 6, 7, 8, 9, 10].map((minor) => `v1.${minor}.0`);
  for (const tag of [...minors, 'v1.10.0-rc.1', 'nightly']) git(world.remote, 'tag', tag, 'main');
  const { versions, total } = await listVersions(world);
  expect(versions.map(({ version }) => version)).toEqual([
    ...['v1.10.0', 'v1.10.0-rc.1'],
    ...minors.slice(0, -1).reverse(),
    'v1.0.0',
  ]);
  expect(versions.filter(({ current }) => current)).toEqual([
    {
      ...{ version: 'v1.0.0', commit: world.old, current: true, newer: false, changelog: null },
      ...{ subject: 'Release 1.0.0', author: 'ws-shared tests' },
      date: git(world.remote, 'log', '-1', '--format=%cI', world.old),
      age: expect.stringMatching(/ ago$/),
    },
  ]);
  expect((await listVersions(world, { all: true })).versions).toHaveLength(total);
});

test('status tells the pin from the checkout', async () => {
  const world = freshWorld();
  expect(await status(world)).toMatchObject({
    ...{ initialized: true, commit: world.old, version: 'v1.0.0', latest: 'v1.1.0' },
    ...{ dirty: false, offline: false, problems: [] },
  });
  git(world.shared, 'checkout', 'v1.1.0');
  git(world.shared, 'rm', 'notes.md');
  git(world.remote, 'tag', '--force', 'v1.0.0', world.next);
  const state = await status(world);
  expect(state).toMatchObject({ dirty: true, files: ['notes.md'], pinned: { version: 'v1.0.0' } });
  expect(state.problems.map(({ message }) => message)).toEqual([
    'libs/workspace-shared has uncommitted changes: notes.md',
    'v1.1.0 is checked out, but v1.0.0 is pinned',
    'the tag v1.0.0 was moved on the remote, and no longer names the pinned commit',
  ]);
});
