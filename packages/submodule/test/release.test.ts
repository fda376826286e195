import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  commitAll,
  copyWorld,
  createWorld,
  git,
  installHook,
  pinnedCommit,
  publish,
  release as publishRelease,
  snapshot,
  writeFiles,
} from '@ws-shared/testkit';
import { describe, expect, test } from 'vitest';
import { devCommit, devPush } from '../src/developing/index.js';
import { listVersions } from '../src/inspecting/index.js';
import { pin } from '../src/pinning/index.js';
import { release, tag } from '../src/releasing/index.js';
import { expectRefusal } from './worlds.js';

const packageAt = (version) => ({
  'package.json': `${JSON.stringify({ name: 'ws-shared', version }, null, '\t')}\n`,
});
const changeset = (name, level, text, owner = 'ws-shared') => ({
  [`.changeset/${name}.md`]: `---\n'${owner}': ${level}\n---\n\n${text}\n`,
});
const released = ({ remote }, name, file) => git(remote, 'show', `${name}:${file}`);

let template;
function worldWith() {
  const files = { ...packageAt('1.0.0'), '.changeset/README.md': 'About\n', '.gitignore': '*.tmp' };
  template ??= createWorld((created) => publishRelease(created, '1.0.0', files));
  return copyWorld(template);
}

describe('release', () => {
  test('takes edits to a pushed release, and leaves the pin alone', async () => {
    const world = worldWith();
    const pinned = pinnedCommit(world.root);
    writeFiles(world.shared, { 'new.md': 'new\n' });
    const before = snapshot(world);
    await expect(release(world, 'minor')).rejects.toThrow('with -m');
    await expect(release(world, '1.0.0', { message: 'Add' })).rejects.toThrow('already exists');
    await expect(release(world, 'minor', { message: 'Add', branch: 'a..b' })).rejects.toThrow(
      'cannot name a branch',
    );
    await release(world, 'minor', { message: 'Add', dryRun: true });
    expect(snapshot(world)).toEqual(before);

    expect(await release(world, 'minor', { message: 'Add a page' })).toMatchObject({
      tag: 'v1.1.0',
    });
    expect(git(world.remote, 'log', '--format=%s', 'v1.0.0..main')).toBe(
      'Release v1.1.0\nAdd a page',
    );
    expect(released(world, 'v1.1.0', 'helm/traefik-ingress/Chart.yaml')).toContain(
      'version: 1.1.0',
    );
    expect(released(world, 'v1.1.0', 'package.json')).toBe(
      packageAt('1.1.0')['package.json'].trim(),
    );
    expect(pinnedCommit(world.root)).toBe(pinned);
  });

  test('follows dev commit and dev push, and goes on after a push that failed', async () => {
    const world = worldWith();
    writeFiles(world.shared, { 'new.md': 'new\n' });
    await devCommit(world, 'Add a page');
    await devPush(world);
    const hook = installHook(world.remote, 'pre-receive', 'exit 1');
    await expect(release(world, 'v1.1.0')).rejects.toThrow('could not push');
    rmSync(hook);
    await release(world, 'v1.1.0');
    expect(git(world.remote, 'log', '--format=%s', 'v1.0.0..v1.1.0')).toBe(
      'Release v1.1.0\nAdd a page',
    );
    expect(released(world, 'v1.1.0', 'CHANGELOG.md')).toMatch(/Minor Changes\n\n- Add a page$/);
  });

  test('from an old pin, refuses first and then builds on the later release', async () => {
    const world = worldWith();
    publishRelease(world, '1.1.0', packageAt('1.1.0'));
    publish(world, 'Unreleased', changeset('theirs', 'minor', 'Theirs.'));
    writeFiles(world.shared, { 'new.md': 'new\n' });
    await expect(release(world, 'patch', { message: 'Add' })).rejects.toThrow('--rebase');
    const options = { message: 'Add', rebase: true };
    await expectRefusal(world, () => release(world, 'patch', options), 'theirs.md');
    expect((await release(world, undefined, { ...options, dryRun: true })).tag).toBe('v1.2.0');
    await release(world, undefined, options);
    expect(git(world.remote, 'log', '--format=%s', 'v1.1.0..v1.2.0')).toBe(
      'Release v1.2.0\nAdd\nUnreleased',
    );
  });
});

describe('changesets', () => {
  test('give the level and the changelog, and none is left', async () => {
    const world = worldWith();
    commitAll(world.shared, 'Work', {
      ...changeset('a', 'patch', 'Fix one.'),
      ...changeset('b', 'minor', 'Add two.\n\n## 9.0.0\nMore.', '@ws-shared/core'),
      '.changeset/c.md': '\uFEFF---\r\n"ws-shared": patch\r\n---\r\n\r\nFix three.\r\n',
      '.changeset/empty.md': '---\n---\n',
    });
    for (const low of ['patch', '1.0.1', '1.0.1-rc.1']) {
      await expectRefusal(world, () => release(world, low), /below the minor change.*\/b\.md/);
    }
    await expect(tag(world, '1.1.0')).rejects.toThrow('would lack .changeset/a.md');

    expect((await release(world)).tag).toBe('v1.1.0');
    await release(world, 'major', { message: 'Rename $& to `b`.' });
    expect(released(world, 'v2.0.0', 'CHANGELOG.md')).toBe(
      [
        '# ws-shared',
        '## 2.0.0\n\n### Major Changes\n\n- Rename $& to `b`.',
        '## 1.1.0\n\n### Minor Changes\n\n- Add two.\n\n  ## 9.0.0\n  More.',
        '### Patch Changes\n\n- Fix one.\n- Fix three.',
      ].join('\n\n'),
    );
    expect(git(world.remote, 'ls-tree', '--name-only', 'v1.1.0:.changeset')).toBe('README.md');
  });

  test('describe the edits that they come with', async () => {
    const world = worldWith();
    writeFiles(world.shared, { 'new.md': '', ...changeset('a', 'patch', 'Add a page.') });
    await release(world);
    expect(git(world.remote, 'log', '--format=%s', 'v1.0.0..v1.0.1')).toBe(
      'Release v1.0.1\nAdd a page.',
    );
  });

  test.each([
    [{}, 'nothing has changed since v1.0.0'],
    [{ 'new.md': '' }, 'no changeset is waiting'],
    [{ '.changeset/a.md': 'Text alone\n' }, /a\.md: is not a changeset: missing or invalid/],
    [changeset('a', 'big', 'Text'), /a\.md: is not a changeset: invalid version type "big"/],
  ])('%j gives no release', async (files, message) => {
    const world = worldWith();
    writeFiles(world.shared, files);
    await expectRefusal(world, () => release(world), message);
  });

  test('count from the release that the work builds on', async () => {
    const world = worldWith();
    const next = async (given, options = {}) => {
      writeFiles(world.shared, { 'page.md': given });
      return (await release(world, given, { message: `Make ${given}`, ...options })).tag;
    };
    expect(await next('2.0.0-rc.1')).toBe('v2.0.0-rc.1');
    expect(await next('patch')).toBe('v2.0.0');
    git(world.shared, 'switch', '--detach', 'v1.0.0');
    expect(await next('patch', { branch: '1.x' })).toBe('v1.0.1');
    const { versions } = await listVersions(world);
    expect(versions.map(({ newer, changelog }) => [newer, changelog?.patch])).toEqual([
      [true, '- Make patch'],
      [true, ''],
      [true, '- Make patch'],
      [false, undefined],
    ]);
  });

  test('join the notes of a version that was written but never tagged', async () => {
    const world = worldWith();
    publish(world, 'Version', {
      'CHANGELOG.md':
        '# Log\r\n\r\n## 1.1.0\r\n\r\nIntro.\r\n\r\n### Minor Changes\r\n\r\n- One.\r\n',
      ...changeset('a', 'patch', 'Two.'),
    });
    await expect(release({ root: world.upstream }, 'patch')).rejects.toThrow('in CHANGELOG.md');
    await release({ root: world.upstream });
    expect(readFileSync(join(world.upstream, 'CHANGELOG.md'), 'utf8')).toBe(
      '# Log\n\n## 1.1.0\n\nIntro.\n\n### Minor Changes\n\n- One.\n\n### Patch Changes\n\n- Two.\n'.replaceAll(
        '\n',
        '\r\n',
      ),
    );
  });
});

test('the check sees the files of the tag, and a failure restores everything', async () => {
  const world = worldWith();
  publish(world, 'Theirs', { 'theirs.md': '' });
  writeFiles(world.shared, { 'staged.md': '', ...changeset('a', 'minor', 'Add.') });
  git(world.shared, 'add', 'staged.md');
  writeFiles(world.shared, { 'staged.md': 'and edited', 'helm/ignored.tmp': 'mine' });
  const refs = () => [git(world.remote, 'show-ref'), git(world.shared, 'branch')];
  const before = refs();
  const check = ({ dir }) => {
    const seen = git(dir, 'status', '--porcelain', '--ignored') + git(dir, 'log', '--format=%s');
    return Promise.resolve([{ message: `saw ${seen.replaceAll('\n', ', ')}` }]);
  };
  await expectRefusal(
    world,
    () => release(world, undefined, { check, rebase: true }),
    'saw Release v1.1.0, Add., Theirs, Release 1.0.0',
  );
  expect(refs()).toEqual(before);
});

test("a pin's commit has the changelog, and across a major the upgrade steps first", async () => {
  const world = worldWith();
  const maintainer = { root: world.upstream };
  await release(maintainer, 'minor', { message: 'Add \x1b[2Jpaths.' });
  publish(world, 'Break', changeset('a', 'major', 'Rename `a`.\n\n# Then\nRun it.'));
  await release(maintainer, 'major', { message: 'Drop `b`.' });

  const notes = [];
  const check = () => Promise.resolve([{ message: 'broken' }]);
  const steps =
    'Upgrade steps for v2.0.0:\n  - Rename `a`.\n\n    # Then\n    Run it.\n  - Drop `b`.';
  await expect(
    pin({ ...world, notify: (text) => notes.push(text) }, 'v2.0.0', { check }),
  ).rejects.toThrow('broken');
  expect(notes).toEqual([steps]);

  const message = async (version) => {
    await pin(world, version);
    return git(world.root, 'log', '-1', '--format=%B');
  };
  expect(await message('v2.0.0')).toContain(
    `(was v1.0.0)\n\n${steps}\n\nNew in v1.1.0:\n  - Add  [2Jpaths.\n\nChanges:`,
  );
  expect(await message('v1.1.0')).toContain('(was v2.0.0)\n\nGiven up with v2.0.0:\n  - Rename');
});
