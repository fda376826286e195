import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '@ws-shared/system';
import {
  cliPath,
  commitAll,
  copyWorld,
  createRepo,
  createWorld,
  git,
  installHook,
  npx,
  projectRoot,
  publish,
  release,
  snapshot,
  startRegistry,
  tempDir,
  writeFiles,
  wsShared,
} from '@ws-shared/testkit';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { json, realWorld, webOverlay, writeProgram } from './consumers.js';

const read = (folder: string, file: string) => readFileSync(join(folder, file), 'utf8');

async function succeed(program: string, args: string[], cwd: string) {
  const { exitCode, stdout, stderr } = await run(program, args, { cwd });
  expect(exitCode, stdout + stderr).toBe(0);
  return stdout;
}

test("an edit in one consumer reaches another's chart, commit message and CLI", async () => {
  const wanted = ['--cached', '--others', '--exclude-standard', ':!.changeset', ':!CHANGELOG.md'];
  const files = git(projectRoot, 'ls-files', ...wanted, ':!*/test/*', ':!docs', ':!examples')
    .split('\n')
    .filter((file) => existsSync(join(projectRoot, file)));
  const old = JSON.parse(read(projectRoot, 'package.json')).version;
  const version = `${parseInt(old) + 1}.0.0`;
  const { upstream, remote, root, shared } = createWorld((world) => {
    for (const file of files) cpSync(join(projectRoot, file), join(world.upstream, file));
    publish(world, 'Start', {}, `v${old}`);
  });
  commitAll(root, 'Add an overlay', webOverlay());

  const registry = await startRegistry();
  onTestFinished(() => (registry.close(), void vi.unstubAllEnvs()));
  vi.stubEnv('npm_config_registry', registry.url);
  vi.stubEnv('npm_config_cache', tempDir());
  const upload = async (folder: string, name: string) => {
    const packed = tempDir();
    await succeed('npm', ['pack', '--ignore-scripts', '--pack-destination', packed], folder);
    registry.add(name, readFileSync(join(packed, `ws-shared-${name}.tgz`)));
  };
  await upload(projectRoot, old);
  const other = createRepo({
    ...webOverlay(),
    '.gitignore': 'node_modules\n',
    'package.json': '{}',
  });
  await json(other, 'setup', remote);
  const url = `${registry.url}releases/v${old}/ws-shared-${old}.tgz`;
  await succeed('npm', ['install', '--save-dev', '--no-audit', url], other);
  commitAll(other, 'Add the CLI');

  const sentence = 'Every release now has a marker, so remove your own.';
  writeFiles(shared, {
    'helm/traefik-ingress/templates/marker.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: marker\n',
    '.changeset/marker.md': `---\n'ws-shared': major\n---\n\n${sentence}\n`,
  });
  expect(await json(root, 'release')).toMatchObject({ tag: `v${version}` });
  expect(git(shared, 'status', '--porcelain', '--ignored')).toBe('');
  const { packages } = JSON.parse(read(shared, 'package-lock.json'));
  const manifests = files.filter((name) => name.endsWith('package.json'));
  for (const file of manifests) {
    expect(JSON.parse(read(shared, file)).version, file).toBe(version);
    expect(packages[file.replace(/\/?package.json$/, '')].version, file).toBe(version);
  }
  const charts = files.filter((name) => name.endsWith('Chart.yaml'));
  expect(charts).toContain('helm/traefik-ingress/Chart.yaml');
  for (const file of charts) expect(read(shared, file)).toContain(`\nversion: ${version}\n`);

  // The tag is built and packed, as the publishing workflow does.
  git(upstream, 'pull', '--quiet', 'origin', `v${version}`);
  for (const modules of manifests.map((file) => join(file, '../node_modules'))) {
    symlinkSync(join(projectRoot, modules), join(upstream, modules));
  }
  await succeed('npm', ['run', 'build'], upstream);
  await upload(upstream, version);

  const ownCli = (...args: string[]) =>
    succeed(join(other, 'node_modules/.bin/ws-shared'), args, other);
  expect(await ownCli('list-versions')).toContain(`\n      - ${sentence}\n* v${old}`);
  const steps = `Upgrade steps for v${version}:\n  - ${sentence}\n\n`;
  expect(await ownCli('pin', version)).toMatch(new RegExp(`^${steps}Pinned`));
  expect(git(other, 'log', '-1', '--format=%b')).toMatch(new RegExp(`^${steps}`));
  expect(npx(other, 'ws-shared', '--version').stdout).toBe(`${version}\n`);
  expect(git(other, 'status', '--porcelain')).toBe('');
}, 900_000);

describe('the checks', () => {
  const FAIL = '{{ fail "broken" }}\n';
  let template;
  beforeAll(() => void (template = realWorld()));

  test.each([
    ['a chart that no overlay uses', 'root', 'traefik-ingress/templates/new.yaml', FAIL],
    ['a chart with required values', 'upstream', 'traefik-gateway/templates/new.yaml', FAIL],
  ])('stop %s from calling fail', async (_, place, file, text) => {
    const world = copyWorld(template);
    writeFiles(place === 'root' ? world.shared : world.upstream, { [`helm/${file}`]: text });
    const before = [snapshot(world), git(world.remote, 'show-ref')];
    const args = ['release', 'patch', '-m', 'Break it'];
    expect(await wsShared(world[place], args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/failed {2}helm template [^]*broken[^]*nothing was pushed/),
    });
    expect([snapshot(world), git(world.remote, 'show-ref')]).toEqual(before);
    expect(await json(world[place], ...args, '--no-validate')).toMatchObject({ tag: 'v1.2.1' });
  });

  test("stop what breaks only the consumer's overlay", async () => {
    const { root, shared, remote } = copyWorld(template);
    commitAll(root, 'Add an overlay', webOverlay());
    writeFiles(shared, {
      'helm/traefik-ingress/templates/new.yaml': `{{ if .Values.ingresses }}${FAIL}{{ end }}`,
    });
    const { exitCode, stderr } = await wsShared(root, ['release', 'patch', '-m', 'Break it']);
    expect([exitCode, git(remote, 'tag')]).toEqual([1, 'v1.2.0']);
    expect(stderr).toContain('build-failed');
  });

  test('pass a chart that needed values when it was released', async () => {
    const needy = { 'helm/traefik-ingress/templates/a.yaml': '# {{ required "a" .Values.a }}\n' };
    const { root } = createWorld((world) => release(world, '1.0.0', needy));
    expect(await json(root, 'dev', 'test', '--only', 'charts')).toMatchObject({ passed: true });
  });
});

describe('after a kill', () => {
  const ARGS = ['release', 'patch', '-m', 'Add a page', '--no-validate'];
  const ON_TAG = 'grep -q refs/tags/';
  let template;
  beforeAll(() => void (template = createWorld()));

  test.each([
    ['its edits are committed', 'shared', 'post-commit', 'true'],
    ['its files are written', 'shared', 'pre-commit', 'test -f CHANGELOG.md'],
    ['its commit is made', 'shared', 'pre-push', 'true'],
    ['its branch is pushed', 'remote', 'post-receive', 'true'],
    ['its tag is made', 'shared', 'reference-transaction', `[ $1 = committed ] && ${ON_TAG}v1.0.1`],
    ['its tag is pushed', 'remote', 'post-receive', ON_TAG],
  ])('once %s, the same command finishes the release', async (_, repo, hook, condition) => {
    const world = copyWorld(template);
    writeFiles(world.shared, { 'page.md': '' });
    installHook(world[repo], hook, `if ${condition}; then rm "$0"; kill -9 0; fi`);
    // In a process group of its own, which the hook ends.
    const options = { cwd: world.root, detached: true, stdio: 'ignore' } as const;
    const child = spawn(process.execPath, [cliPath, ...ARGS], options);
    expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);

    expect(await json(world.root, ...ARGS)).toMatchObject({ tag: 'v1.0.1' });
    expect((await wsShared(world.root, ARGS)).stderr).toContain('nothing has changed since v1.0.1');
    for (const dir of [world.remote, world.shared]) {
      expect(git(dir, 'tag')).toBe('v1.0.0\nv1.0.1');
      expect(git(dir, 'log', '--format=%s', 'v1.0.0..v1.0.1')).toBe('Release v1.0.1\nAdd a page');
    }
    expect(git(world.remote, 'show', 'main:CHANGELOG.md')).toBe(
      '# ws-shared\n\n## 1.0.1\n\n### Patch Changes\n\n- Add a page',
    );
  });

  test("in a pin's install, the next command restores package.json and the lock file", async () => {
    const world = copyWorld(template);
    release(world, '1.1.0', { 'package.json': '{ "name": "ws-shared", "version": "1.1.0" }' });
    commitAll(world.root, 'Add the CLI', {
      'package.json': '{ "devDependencies": { "ws-shared": "1.0.0" } }',
      'pnpm-lock.yaml': 'old\n',
    });
    const bin = tempDir();
    writeProgram(join(bin, 'pnpm'), 'echo half > pnpm-lock.yaml; kill -9 $PPID');
    const before = snapshot(world);
    const env = { PATH: `${bin}:${process.env.PATH}` };
    await wsShared(world.root, ['pin', 'v1.1.0', '--no-validate'], { env });
    expect(read(world.root, 'pnpm-lock.yaml')).toBe('half\n');
    expect((await wsShared(world.root, ['status'])).stderr).toContain('Run "pnpm install"');
    expect(snapshot(world)).toEqual(before);
  });
});
