import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run } from '@ws-shared/system';
import {
  createWorld,
  git,
  projectRoot,
  publish,
  readFiles,
  startRegistry,
  tempDir,
  writeFiles,
} from '@ws-shared/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';

const workflow = parse(readFileSync(join(projectRoot, '.github/workflows/publish.yaml'), 'utf8'));
const steps = workflow.jobs.publish.steps.filter(({ name }) => name);

/** Stands in for GitHub: a release is a folder, and it can be made only once. */
const GH = `#!/bin/bash
set -e
verb=$2 release=$RELEASES/$3
shift 3
case $verb in
  view) ls "$release/assets" ;;
  create)
    mkdir "$release" "$release/assets"
    echo "\${*: -1}" > "$release/created"
    cp "\${@: -2:1}" "$release/notes" ;;
  upload) test ! -f "$RELEASES/down"; cp "$1" "$release/assets"; echo "$1" >> "$release/uploads" ;;
  edit) echo "$*" > "$release/edited" ;;
esac
`;

let registry, world, releases, bin;

beforeAll(async () => {
  registry = await startRegistry();
  [releases, bin] = [tempDir(), tempDir({ gh: GH })];
  chmodSync(join(bin, 'gh'), 0o755);
  world = createWorld((made) => {
    for (const version of ['1.9.0', '1.9.1', '1.10.0', '2.0.0-rc.1']) {
      const files = {
        'package.json': JSON.stringify({ name: 'ws-shared', version, workspaces: ['.'] }),
        'CHANGELOG.md': `# ws-shared\n\n## ${version}\n\n- New in ${version}\n\n## 1.0.0\n\n- Old\n`,
      };
      publish(made, 'Release', files, `v${version}`);
    }
    publish(made, 'Tag by hand', {}, 'v0.5.0');
  });
});
afterAll(() => registry.close());

/** Runs the steps for a tag until one fails, in a checkout like that of actions/checkout. */
async function runWorkflow(tag, settings = {}) {
  const [cwd, temp] = [tempDir(), tempDir({ output: '' })];
  git(cwd, 'init', '--quiet');
  git(cwd, 'remote', 'add', 'origin', `file://${world.remote}`);
  const commit = git(world.remote, 'rev-parse', `${tag}^{commit}`);
  git(cwd, 'fetch', '--no-tags', '--depth=1', 'origin', `+${commit}:refs/tags/${tag}`);
  git(cwd, 'checkout', '--quiet', `refs/tags/${tag}`);
  const runner = {
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    RELEASES: releases,
    RUNNER_TEMP: temp,
    GITHUB_ACTIONS: 'true',
    GITHUB_OUTPUT: join(temp, 'output'),
    GITHUB_REF_NAME: tag,
    GITHUB_REPOSITORY: 'platform/shared',
    GITHUB_SERVER_URL: 'https://git.example.com',
    ...(settings['vars.NPM_TRUSTED_PUBLISHING'] &&
      workflow.permissions['id-token'] === 'write' && {
        ACTIONS_ID_TOKEN_REQUEST_URL: `${registry.url}id-token`,
        ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'runner',
      }),
    npm_config_registry: registry.url,
    npm_config_userconfig: join(temp, 'npmrc'),
    npm_config_cache: join(temp, 'cache'),
    npm_config_update_notifier: 'false',
  };
  for (const step of steps) {
    const values = {
      // Signing would reach Sigstore, so this repository is a private one.
      "github.event.repository.visibility == 'public'": 'false',
      'steps.rank.outputs.latest': /latest=(.*)/.exec(readFiles(temp).output)?.[1],
      ...settings,
    };
    const own = Object.entries(step.env ?? {}).map(([name, text]) => [
      name,
      values[text.slice(4, -3)] ?? '',
    ]);
    const env = { ...runner, ...Object.fromEntries(own) };
    const result = await run('bash', ['-eo', 'pipefail', '-c', step.run], { cwd, env });
    if (result.exitCode !== 0) return `${step.name}: ${result.stdout}${result.stderr}`;
  }
  return 'passed';
}

const TRUSTED = { 'vars.NPM_TRUSTED_PUBLISHING': 'true' };

test('an annotated tag is published once, with no stored token, however often it is run', async () => {
  writeFiles(releases, { down: '' });
  expect(await runWorkflow('v1.10.0', TRUSTED)).toMatch(/^Attach it/);
  rmSync(join(releases, 'down'));
  expect(await runWorkflow('v1.10.0', TRUSTED)).toBe('passed');
  expect(await runWorkflow('v1.10.0', TRUSTED)).toBe('passed');

  expect(registry).toMatchObject({ publishers: ['exchanged'], channels: { latest: '1.10.0' } });
  expect(registry.versions['1.10.0'].repository.url).toBe(
    'git+https://git.example.com/platform/shared.git',
  );
  expect(readFiles(join(releases, 'v1.10.0'))).toMatchObject({
    created: '--prerelease=false\n',
    notes: '\n- New in 1.10.0\n\n',
    uploads: 'ws-shared-1.10.0.tgz\n',
    edited: '--draft=false --latest=true\n',
  });
});

test('a backport is not the latest, and a stored token works too', async () => {
  expect(await runWorkflow('v1.9.1', { 'secrets.NPM_TOKEN': 'stored' })).toBe('passed');
  expect([registry.publishers.at(-1), registry.channels.other]).toEqual(['stored', '1.9.1']);
  expect(readFiles(join(releases, 'v1.9.1')).edited).toContain('--latest=false');
});

test('without npm set up, a prerelease gets only its release', async () => {
  expect(await runWorkflow('v2.0.0-rc.1')).toBe('passed');
  expect(registry.versions).not.toHaveProperty(['2.0.0-rc.1']);
  expect(readFiles(join(releases, 'v2.0.0-rc.1'))).toMatchObject({
    created: '--prerelease=true\n',
    edited: '--draft=false --latest=false\n',
  });
});

test('a tag that package.json does not agree with publishes nothing', async () => {
  expect(await runWorkflow('v0.5.0', TRUSTED)).toContain('does not have the version of v0.5.0');
  expect(existsSync(join(releases, 'v0.5.0'))).toBe(false);
});
