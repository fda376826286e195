import { join } from 'node:path';
import { readFiles, tempDir, writeFiles } from '@ws-shared/testkit';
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

function check(before, after) {
  const root = tempDir({
    ...overlay('user', {}, { resources: [`../${SHARED}/app`] }),
    ...overlay('unrelated', { 'x.yaml': BROKEN }),
  });
  const checkOut = (text) => writeFiles(join(root, SHARED), overlay('app', { 'x.yaml': text }));
  checkOut(after);
  const atOldVersion = (task) => {
    checkOut(before);
    return task().finally(() => checkOut(after));
  };
  return checkPin({ root, signal: new AbortController().signal, atOldVersion }, {});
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

it('needs no tool when no overlay uses the submodule', async () => {
  setEnv('PATH', '');
  expect(await checkPin({ root: tempDir(overlay('a', { 'x.yaml': configMap('a') })) }, {})).toEqual(
    [],
  );
});

it.each([
  [INVALID, 'invalid-ingress, in clusters/lab'],
  ['{{ fail "no way" }}', 'no way'],
])('renders a generated cluster with the new charts, in a copy (%#)', async (template, message) => {
  const root = tempDir({
    'ws-shared.yaml': 'environments: {lab: {namespaces: {web: {packages: {shop: {}}}}}}',
  });
  const checkOut = (text) => writeFiles(join(root, SHARED), chart('helm/shop', text));
  checkOut(template);
  const files = readFiles(root);
  const atOldVersion = (task) => {
    checkOut(FINE);
    return task().finally(() => checkOut(template));
  };
  expect(await checkPin({ root, atOldVersion }, {})).toMatchObject([
    { message: expect.stringContaining(message) },
  ]);
  expect(readFiles(root)).toEqual(files);
});
