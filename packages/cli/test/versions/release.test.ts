import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '@ws-shared/system';
import { commitAll, createWorld, git, projectRoot, publish, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { json } from './consumers.js';

/** What a release reads or writes, without the changesets that wait for the next real one. */
const RELEASE_FILES = [
  ...['.gitignore', '*package.json', 'package-lock.json', 'helm', 'tools/src/release'],
  ...['.changeset/config.json'],
];

test('a changeset becomes one version of everything, a tag and a pin', async () => {
  const files = git(
    projectRoot,
    'ls-files',
    '--cached',
    '--others',
    '--exclude-standard',
    ...RELEASE_FILES,
  )
    .split('\n')
    .filter((file) => existsSync(join(projectRoot, file)));
  const { upstream, root, shared } = createWorld((world) => {
    for (const file of files) cpSync(join(projectRoot, file), join(world.upstream, file));
    publish(world, 'Start', {});
  });
  symlinkSync(join(projectRoot, 'node_modules'), join(upstream, 'node_modules'));
  const read = (file: string, folder = upstream) => readFileSync(join(folder, file), 'utf8');
  const version = `${parseInt(JSON.parse(read('package.json')).version) + 1}.0.0`;
  commitAll(upstream, 'Change something', {
    '.changeset/change.md': "---\n'ws-shared': major\n---\n\nSomething changed.\n",
  });
  const early = await wsShared(upstream, ['tag', version]);
  expect(early).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('changeset version'),
  });

  const head = git(upstream, 'rev-parse', 'HEAD');
  const bump = await run(join(upstream, 'node_modules/.bin/changeset'), ['version'], {
    cwd: upstream,
  });
  expect(bump.exitCode, bump.stdout + bump.stderr).toBe(0);
  expect(git(upstream, 'rev-parse', 'HEAD')).toBe(head);
  expect(git(upstream, 'diff', '--cached')).toBe('');
  expect(read('CHANGELOG.md')).toMatch(new RegExp(`## ${version}[^]*Something changed`));
  git(upstream, 'add', '--all');
  git(upstream, 'commit', '--message', 'Release');
  git(upstream, 'push', 'origin', 'main');
  await json(upstream, 'tag', version);

  expect(await json(root, 'pin', version)).toMatchObject({ to: `v${version}` });
  const { packages } = JSON.parse(read('package-lock.json', shared));
  for (const file of files.filter((name) => name.endsWith('package.json'))) {
    expect(JSON.parse(read(file, shared)).version, file).toBe(version);
    expect(packages[file.replace(/\/?package.json$/, '')].version, file).toBe(version);
  }
  const manifests = files.filter((name) => name.endsWith('Chart.yaml'));
  expect(manifests).toContain('helm/traefik-ingress/Chart.yaml');
  for (const file of manifests) expect(read(file, shared)).toContain(`\nversion: ${version}\n`);
});
