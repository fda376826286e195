import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '@ws-shared/manifests';
import { readFiles, writeFiles, wsShared } from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { ingress } from '../../../routing/test/manifests.js';
import { repoWith } from './repository.js';

const HOST = 'shop.example.com';
const URL = `http://${HOST}/`;
const web = (service) => ingress('web', [[HOST, 'Prefix', '/', service]]);
const cacheOf = (root) => join(root, '.git/ws-shared/cache');

/** A run that works its answer out stores it, in a new file. */
const cacheFiles = (root) =>
  readdirSync(cacheOf(root)).map((name) => [name, statSync(join(cacheOf(root), name)).mtimeMs]);

it.each([
  [['routes'], 1],
  [['route', URL], 0],
])('replays %j with its notes and exit code, until a file changes', async (args, exitCode) => {
  const root = repoWith({ web: [web('before')] });
  writeFiles(root, { 'broken/kustomization.yaml': toYaml({ resources: ['missing.yaml'] }) });
  const first = await wsShared(root, args);
  expect(first.exitCode).toBe(exitCode);
  expect(first.stdout).toContain('before');
  expect(first.stderr).toContain('no routes are known for broken');

  const written = cacheFiles(root);
  expect(Object.values(readFiles(cacheOf(root))).join()).toContain('no routes are known');
  expect(await wsShared(root, args)).toEqual(first);
  expect(cacheFiles(root)).toEqual(written);

  writeFiles(root, { 'web/all.yaml': toYaml(web('after')) });
  expect((await wsShared(root, args)).stdout).toContain('after');
});

it('answers another request anew, and keeps only that answer', async () => {
  const root = repoWith({ web: [web('web')] });
  await wsShared(root, ['route', `${URL}first`]);
  const count = cacheFiles(root).length;
  const { stdout } = await wsShared(root, ['route', `${URL}second`]);
  expect([stdout.includes('second'), stdout.includes('first')]).toEqual([true, false]);
  expect(cacheFiles(root)).toHaveLength(count);
});

it('keeps nothing of a header, a query or a fragment', async () => {
  const root = repoWith({ web: [web('web')] });
  for (const args of [
    [URL, '-H', 'Authorization: Bearer hunter2'],
    [`${URL}?code=hunter2`],
    [`${URL}#code=hunter2`],
  ]) {
    expect((await wsShared(root, ['route', ...args, '--json'])).exitCode).toBe(0);
  }
  expect(Object.values(readFiles(cacheOf(root))).join()).not.toMatch(/hunter2|transcript/);
});
