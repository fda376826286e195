import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, git, readFiles, tempDir, writeFiles } from '@ws-shared/testkit';
import { generatedClusterNotices } from '@ws-shared/validate';
import { loadConfig } from '@ws-shared/workspace/config';
import { expect, it } from 'vitest';
import {
  chart,
  configMap,
  ingress,
  overlay,
  setEnv,
} from '../../../validate/test/runner/fixtures.js';
import { checkPin } from '../../src/commands/versions/pin-check.js';

const SHARED = 'libs/workspace-shared';
const [FINE, INVALID, BROKEN] = [
  ingress('a', 'a.example.com'),
  ingress('a', '_.example.com'),
  'kind: [',
];

/** Commits two shared versions, and leaves the old one checked out. */
function move(root, before, after) {
  const shared = join(root, SHARED);
  writeFiles(shared, before);
  git(shared, 'init');
  const [from, to] = [before, after].map((files) => {
    writeFiles(shared, files);
    commitAll(shared, 'Release');
    return git(shared, 'rev-parse', 'HEAD');
  });
  git(shared, 'checkout', from);
  return { root, from, to, signal: new AbortController().signal };
}

function check(before, after) {
  const root = tempDir({
    ...overlay('user', {}, { resources: [`../${SHARED}/app`] }),
    ...overlay('unrelated', { 'x.yaml': BROKEN }),
  });
  const app = (text) => overlay('app', { 'x.yaml': text });
  return checkPin(move(root, app(before), app(after)), {});
}

it.each([
  [BROKEN, 'build-failed, in user'],
  [INVALID, 'invalid-ingress, in user'],
])('objects to what the new version breaks (%#)', async (after, message) => {
  expect(await check(FINE, after)).toMatchObject([
    { file: `${SHARED}/app/x.yaml`, message: expect.stringContaining(message) },
  ]);
});

it.each([
  [BROKEN, FINE],
  [INVALID, `# moved\n${INVALID}`],
  [BROKEN, INVALID],
])('lets through what was no better before (%#)', async (before, after) => {
  expect(await check(before, after)).toEqual([]);
});

it('needs only git when no overlay uses the submodule', async () => {
  const context = move(tempDir(overlay('a', { 'x.yaml': configMap('a') })), { a: '1' }, { a: '2' });
  const bin = tempDir({});
  symlinkSync(`${execFileSync('git', ['--exec-path'])}`.trim() + '/git', join(bin, 'git'));
  setEnv('PATH', bin);
  expect(await checkPin(context, {})).toEqual([]);
});

it.each([
  [INVALID, 'invalid-ingress, in clusters/lab'],
  ['{{ fail "no way" }}', 'no way'],
])('renders a generated cluster with the new charts, in a copy (%#)', async (template, message) => {
  const root = tempDir({
    'ws-shared.yaml': 'environments: {lab: {namespaces: {web: {packages: {shop: {}}}}}}',
  });
  const context = move(root, chart('helm/shop', FINE), chart('helm/shop', template));
  const files = readFiles(root);
  expect(await checkPin(context, {})).toMatchObject([
    { message: expect.stringContaining(message) },
  ]);
  expect(readFiles(root)).toEqual(files);
});

it('names the charts that differ between the versions, whichever is on disk', async () => {
  const root = tempDir({
    'ws-shared.yaml': 'environments: {lab: {namespaces: {web: {packages: {shop: {}, blog: {}}}}}}',
  });
  const old = { ...chart('helm/shop', FINE), ...chart('helm/blog', FINE) };
  const { from, to } = move(root, old, chart('helm/shop', INVALID));
  writeFiles(join(root, SHARED), chart('helm/blog', BROKEN));
  expect(
    await generatedClusterNotices(root, from, { commit: to, config: loadConfig(root) }),
  ).toEqual([expect.stringContaining('is generated from shop, which')]);
});
