import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run } from '@ws-shared/system';
import {
  commitAll,
  createWorld,
  git,
  installHook,
  pinnedCommit,
  publish,
  release,
  startRegistry,
  tempDir,
  writeFiles,
} from '@ws-shared/testkit';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { pin } from '../src/pinning/index.js';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const read = (folder, file) => readFileSync(join(folder, file), 'utf8');
const installed = ({ root }) =>
  JSON.parse(read(root, 'node_modules/ws-shared/package.json')).version;
const wanted = ({ root }) => JSON.parse(read(root, 'package.json')).devDependencies['ws-shared'];
const committed = ({ root }) => git(root, 'show', '--name-only', '--format=').split('\n');
const state = ({ root }) => git(root, 'status', '--porcelain=v2', '--branch');

const VERSIONS = ['1.0.0', '1.1.0', '1.2.0'];
const SPECS = {
  git: (version, { remote }) => `git+file://${remote}#v${version}`,
  registry: (version) => version,
  url: (version) => `${registry.url}releases/v${version}/ws-shared-${version}.tgz`,
};
/** Other managers than npm are downloaded, which needs WS_SHARED_TEST_INSTALLS=1. */
const DOWNLOADS = process.env.WS_SHARED_TEST_INSTALLS
  ? [
      ['pnpm@12', 'pnpm', 'pnpm-lock.yaml', ['git', 'registry', 'url']],
      ['yarn@1', 'yarn', 'yarn.lock', ['registry', 'url']],
      ['@yarnpkg/cli-dist@4', 'yarn', 'yarn.lock', ['registry', 'url']],
    ]
  : [];
const MANAGERS = [['npm', 'npm', 'package-lock.json', Object.keys(SPECS)], ...DOWNLOADS];

const folders = {};
let registry;

beforeAll(async () => {
  for (const [name] of DOWNLOADS) {
    const cwd = (folders[name] = tempDir({ 'package.json': '{}' }));
    execFileSync('npm', ['install', '--prefer-offline', '--no-audit', name], { cwd });
  }
  registry = await startRegistry();
  // The last version is tagged, but not published yet.
  for (const version of VERSIONS.slice(0, -1)) {
    const cwd = tempDir({ 'package/package.json': json({ name: 'ws-shared', version }) });
    registry.add(version, execFileSync('tar', ['-cz', 'package'], { cwd }));
  }
  const settings = {
    npm_config_registry: registry.url,
    pnpm_config_registry: registry.url,
    npm_config_cache: tempDir(),
    npm_config_update_notifier: 'false',
    pnpm_config_update_notifier: 'false',
    YARN_ENABLE_TELEMETRY: '0',
  };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
});
afterAll(() => registry.close());

/** The consumer pins v1.0.0, and depends on the package of that version. */
function consumer(specFor, files = () => ({}), scripts = {}) {
  const packageAt = (version) => ({
    'package.json': json({ name: 'ws-shared', version, scripts }),
  });
  const world = createWorld((made) => release(made, '1.0.0', packageAt('1.0.0')));
  for (const version of VERSIONS.slice(1)) release(world, version, packageAt(version));
  commitAll(world.root, 'Add the CLI', {
    '.gitignore': 'node_modules\n.yarn\n',
    'package.json': json({
      private: true,
      devDependencies: { 'ws-shared': specFor('1.0.0', world) },
    }),
    ...files(world),
  });
  const notes = [];
  return { ...world, notes, notify: (text) => notes.push(text) };
}

async function install({ root }, program = 'npm') {
  const env = { npm_config_audit: 'false', YARN_ENABLE_IMMUTABLE_INSTALLS: 'false' };
  const { exitCode, stdout, stderr } = await run(program, ['install'], { cwd: root, env });
  expect(exitCode, stdout + stderr).toBe(0);
}

describe.each(MANAGERS)('with %s', (name, program, lock, kinds) => {
  test.each(kinds)('a %s dependency moves with the pin, or nothing does', async (kind) => {
    const bin = join(folders[name] ?? tempDir(), 'node_modules/.bin');
    vi.stubEnv('PATH', `${bin}${delimiter}${process.env.PATH}`);
    const builds = program === 'pnpm' && kind === 'git';
    const settings = ({ root, remote }) => ({
      '.yarnrc': `registry "${registry.url}"\ndisable-self-update-check true\n`,
      '.yarnrc.yml': `nodeLinker: node-modules\nnpmRegistryServer: ${registry.url}\nunsafeHttpWhitelist: [127.0.0.1]\nglobalFolder: ${tempDir()}\n`,
      ...(builds && {
        'pnpm-workspace.yaml': `allowBuilds:\n  "ws-shared@git+file://${remote}#${pinnedCommit(root)}": true\n`,
      }),
    });
    const world = consumer(SPECS[kind], settings, builds ? { prepare: 'echo built' } : {});
    await install(world, program);
    commitAll(world.root, 'Lock it');
    const before = state(world);

    const hook = installHook(world.root, 'pre-commit', 'exit 1');
    await expect(pin(world, 'v1.1.0')).rejects.toThrow('could not commit');
    expect([state(world), installed(world), world.notes]).toEqual([before, '1.0.0', []]);
    rmSync(hook);
    if (kind !== 'git') {
      await expect(pin(world, 'v1.2.0')).rejects.toThrow(/could not move to 1.2.0[^]*--no-package/);
      expect([state(world), installed(world)]).toEqual([before, '1.0.0']);
    }

    await pin(world, 'v1.1.0');
    expect([wanted(world), installed(world)]).toEqual([SPECS[kind]('1.1.0', world), '1.1.0']);
    expect(committed(world)).toEqual(
      [
        'libs/workspace-shared',
        'package.json',
        lock,
        ...(builds ? ['pnpm-workspace.yaml'] : []),
      ].sort(),
    );
    await install(world, program);
    expect(git(world.root, 'status', '--porcelain')).toBe('');
  });
});

test('--no-package leaves it, and a later pin catches up', async () => {
  const world = consumer(SPECS.git);
  await pin(world, 'v1.1.0', { package: false });
  expect(committed(world)).toEqual(['libs/workspace-shared']);
  await pin(world, 'v1.1.0', { commit: false });
  expect(git(world.root, 'status', '--porcelain', '--ignored')).toBe('M  package.json');
});

test("the user's edits are kept, and stay out of the commit", async () => {
  const world = consumer(() => '^1.0.0');
  const mine = { ...JSON.parse(read(world.root, 'package.json')), name: 'mine' };
  writeFiles(world.root, { 'package.json': json(mine) });
  await pin(world, 'v1.1.0');
  expect([committed(world), wanted(world)]).toEqual([['libs/workspace-shared'], '1.1.0']);
  expect(read(world.root, 'package.json')).toContain('"name": "mine"');
  expect(world.notes.at(-1)).toContain('package.json has changes of yours too');
});

test('a missing package manager stops the pin', async () => {
  const world = consumer(SPECS.registry, () => ({ 'bun.lock': '' }));
  const before = state(world);
  const gitFolder = git(world.root, '--exec-path');
  const path = process.env.PATH;
  vi.stubEnv('PATH', gitFolder);
  const outcome = await pin(world, 'v1.1.0').catch((error) => error.message);
  vi.stubEnv('PATH', path);
  expect([outcome, state(world)]).toEqual([expect.stringContaining('bun is not on PATH'), before]);
  expect(existsSync(join(world.root, 'node_modules'))).toBe(false);
});

test.each([
  ['file:a/ws-shared-1.0.0.tgz', 'v1.1.0', /a\/ws-shared-1.1.0.tgz does not exist/],
  ['1.0.0', 'main', /only a release has a tarball/],
])('%s cannot follow %s, and the pin moves alone', async (spec, ref, note) => {
  const world = consumer(() => spec);
  publish(world, 'Unreleased', {});
  await pin(world, ref);
  expect([committed(world), world.notes]).toEqual([
    ['libs/workspace-shared'],
    [expect.stringMatching(note)],
  ]);
});

test('the release that .gitmodules names for Renovate moves too, but no branch does', async () => {
  const world = consumer(() => 'link:../cli');
  const follow = (name) => {
    git(world.root, 'submodule', 'set-branch', '--branch', name, 'libs/workspace-shared');
    commitAll(world.root, 'Follow');
  };
  follow('v1.0.0');
  await pin(world, 'v1.1.0');
  expect(git(world.root, 'show', 'HEAD:.gitmodules')).toContain('branch = v1.1.0');
  follow('main');
  await pin(world, 'v1.2.0');
  expect(committed(world)).toEqual(['libs/workspace-shared']);
});
