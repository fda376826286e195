import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, git, publish, writeFiles, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { realWorld, webOverlay } from './consumers.js';

const SCHEMA = 'helm/traefik-ingress/values.schema.json';
const config = (key) =>
  `environments:\n  lab:\n    values:\n      domains: { localDomainSuffix: lab.example.com }\n      tls: { enabled: false, ${key}: true }\n`;

test('a key that only the pinned chart knows is passed on, and any other is refused', async () => {
  const { root, shared } = realWorld();
  const schema = JSON.parse(readFileSync(join(shared, SCHEMA), 'utf8'));
  schema.properties.tls.properties.stapling = { type: 'boolean' };
  writeFiles(shared, { [SCHEMA]: JSON.stringify(schema) });
  writeFiles(root, { 'ws-shared.yaml': config('stapling'), 'values.yaml': '{}\n' });

  const add = ['add', 'ingress', 'web', '--overlay', 'overlays/lab', '--namespace', 'shop'];
  expect(await wsShared(root, add)).toMatchObject({ exitCode: 0 });
  expect(readFileSync(join(root, 'overlays/lab/environment-values.yaml'), 'utf8')).toContain(
    'stapling: true',
  );
  expect(await wsShared(root, ['validate'])).toMatchObject({ exitCode: 0 });
  expect(await wsShared(root, ['render', '-f', 'values.yaml', '--env', 'lab'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('tls.stapling: is newer than this ws-shared'),
  });

  writeFiles(root, { 'ws-shared.yaml': config('staplng') });
  expect((await wsShared(root, ['generate'])).stderr).toContain('staplng: is not a known key');
});

test('pin and dev test take --offline, and name what they skip', async () => {
  const world = realWorld();
  const [[path, text], values] = Object.entries(webOverlay());
  const remote = { ...JSON.parse(text), resources: ['http://127.0.0.1:1/base.yaml'] };
  commitAll(world.root, 'Add an overlay', {
    [path]: JSON.stringify(remote),
    [values[0]]: values[1],
  });
  publish(world, 'Change something', { 'a.md': '' });

  for (const args of [
    ['pin', 'main'],
    ['dev', 'test', '--only', 'overlays'],
  ]) {
    const { exitCode, stdout, stderr } = await wsShared(world.root, [...args, '--offline']);
    expect([exitCode, stdout + stderr]).toEqual([
      0,
      expect.stringMatching(/only in part|^not checked: /m),
    ]);
  }
  expect(git(world.root, 'log', '-1', '--format=%s')).toMatch(/^Pin workspace-shared to main/);
});
