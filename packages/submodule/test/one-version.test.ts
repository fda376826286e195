import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  commitAll,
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
import { pin } from '../src/pinning/index.js';
import { release } from '../src/releasing/index.js';

const json = (value) => `${JSON.stringify(value, null, '\t')}\n`;
const read = (folder, file) => JSON.parse(readFileSync(join(folder, file), 'utf8'));
const packageAt = (version) => ({ 'package.json': json({ name: 'ws-shared', version }) });
const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund', '--ignore-scripts', '--offline'], {
    cwd,
    env: { ...process.env, npm_config_cache: join(cwd, '../npm-cache') },
  });

function worldWith(files = () => ({})) {
  const world = createWorld((created) => publishRelease(created, '1.0.0', packageAt('1.0.0')));
  const source = `git+file://${world.remote}`;
  const manifest = json({ private: true, devDependencies: { 'ws-shared': `${source}#v1.0.0` } });
  commitAll(world.root, 'Add the CLI', {
    '.gitignore': 'node_modules\n',
    'package.json': manifest,
    ...files(source),
  });
  const notes = [];
  return { ...world, source, notes, notify: (text) => notes.push(text) };
}

describe('the package moves with the pin', () => {
  const withNextRelease = (files?) => {
    const world = worldWith(files);
    publishRelease(world, '1.1.0', packageAt('1.1.0'));
    return world;
  };
  const committed = ({ root }) => git(root, 'show', '--name-only', '--format=').split('\n');

  test('in one commit, to the files that npm itself would write', async () => {
    const world = withNextRelease();
    const { root } = world;
    npm(root, 'install');
    commitAll(root, 'Lock it');

    const before = snapshot(world);
    const hook = installHook(root, 'pre-commit', 'exit 1');
    await expect(pin(world, 'v1.1.0')).rejects.toThrow('could not commit');
    expect(snapshot(world)).toEqual(before);
    rmSync(hook);

    await pin(world, 'v1.1.0');
    expect(committed(world)).toEqual([
      'libs/workspace-shared',
      'package-lock.json',
      'package.json',
    ]);
    expect(read(root, 'package.json').devDependencies['ws-shared']).toBe(`${world.source}#v1.1.0`);
    npm(root, 'install');
    expect(read(root, 'node_modules/ws-shared/package.json').version).toBe('1.1.0');
    expect(git(root, 'diff', '-I', '"integrity"', '--stat')).toBe('');
  });

  test('unless it is told not to, and a later pin catches up', async () => {
    const world = withNextRelease();
    await pin(world, 'v1.1.0', { package: false });
    expect(committed(world)).toEqual(['libs/workspace-shared']);
    await pin(world, 'v1.1.0', { commit: false });
    expect(git(world.root, 'status', '--porcelain')).toBe('M  package.json');
  });

  test.each([
    [{ 'pnpm-lock.yaml': '' }, /Run: pnpm add -D 'ws-shared@git\+file:.*#v1.1.0'$/],
    [{ 'package-lock.json': '{}' }, /npm has to work out.*Run: npm install -D 'ws-shared@git/],
    [
      { 'package.json': json({ dependencies: { 'ws-shared': '1.0.0' } }) },
      /npm install 'ws-shared@1.1.0'/,
    ],
    [
      { 'package.json': json({ dependencies: { 'ws-shared': 'file:a/ws-shared-1.0.0.tgz' } }) },
      /npm install 'file:a\/ws-shared-1.1.0.tgz'/,
    ],
    [{ 'package.json': '{' }, /package.json: is not valid JSON/],
  ])('or with %j the command is printed', async (files, note) => {
    const world = withNextRelease(() => files);
    await pin(world, 'v1.1.0');
    expect([committed(world), world.notes]).toEqual([
      ['libs/workspace-shared'],
      [expect.stringMatching(note)],
    ]);
  });

  test("but never takes the user's edits along", async () => {
    const world = withNextRelease();
    writeFiles(world.root, {
      'package.json': json({ ...read(world.root, 'package.json'), name: 'mine' }),
    });
    await pin(world, 'v1.1.0');
    expect(committed(world)).toEqual(['libs/workspace-shared']);
    expect(world.notes).toEqual([expect.stringContaining('package.json has uncommitted changes')]);
  });
});

describe('release', () => {
  const released = ({ remote }, tag, file) => git(remote, 'show', `${tag}:${file}`);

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
  });

  test('from an old pin, refuses first and then builds on the later release', async () => {
    const world = worldWith();
    publishRelease(world, '1.1.0', packageAt('1.1.0'));
    publish(world, 'Unreleased', {});
    writeFiles(world.shared, { 'new.md': 'new\n' });
    await expect(release(world, 'patch', { message: 'Add' })).rejects.toThrow('--rebase');
    await release(world, 'patch', { message: 'Add', rebase: true });
    expect(git(world.remote, 'log', '--format=%s', 'v1.1.0..v1.1.1')).toBe(
      'Release v1.1.1\nAdd\nUnreleased',
    );
  });
});
