import { expect, test } from 'vitest';
import {
  emptyConfig,
  environmentNamed,
  environmentOf,
  parseConfig,
} from '../../src/config/index.js';

const LOCAL = { domains: { localDomainSuffix: '127.0.0.1.nip.io' }, tls: { enabled: false } };

test('no file means what an empty one does', () => {
  expect(emptyConfig()).toEqual(parseConfig(''));
});

test('local is built in, and the file may add to it', () => {
  expect(parseConfig('').environments).toMatchObject([
    { name: 'local', builtIn: true, values: LOCAL },
  ]);
  const config = parseConfig('environments:\n  local:\n    values: { labels: { a: b } }');
  expect(config.environments).toMatchObject([
    { builtIn: false, values: { ...LOCAL, labels: { a: 'b' } } },
  ]);
});

test('every problem comes with its line', () => {
  const text =
    'version: 1\nenvironments:\n  lab:\n    values:\n      tls: { enabled: "on" }\n    overlay: []\n';
  expect(() => parseConfig(text)).toThrow(
    /^ws-shared\.yaml:5: environments\.lab\.values\.tls\.enabled: must be true or false[^]*ws-shared\.yaml:6: .*\n.*"overlays"/,
  );
});

test('a newer format is refused for that reason alone', () => {
  expect(() => parseConfig('version: 2\nlater: true')).toThrow(
    /^ws-shared\.yaml:1: version: is 2, .*\n {2}fix: Update the ws-shared package\.$/,
  );
});

test('a version in quotes is told to lose them', () => {
  expect(() => parseConfig('version: "1"')).toThrow('fix: Remove the quotes.');
});

test('off is a severity, quoted or not', () => {
  expect(parseConfig('validate: { rules: { duplicate-route: off } }').validate.rules).toEqual({
    'duplicate-route': 'off',
  });
});

test.each([
  ['clusters/east/web', 'prod'],
  ['apps/web/overlays/lab', 'lab'],
  ['apps/web/overlays/local/lab', 'lab'],
  ['apps/web/overlays/staging', 'staging'],
  ['apps/web/overlays/prod', undefined],
  ['apps/web/lab', undefined],
])('%s belongs to %s', (folder, name) => {
  const config = parseConfig('environments:\n  lab:\n  prod: { overlays: ["clusters/*/*/"] }');
  expect(environmentOf(config, folder)?.name).toBe(name);
});

test('an unknown environment gets the nearest name', () => {
  expect(() => environmentNamed(parseConfig('environments: { lab: {} }'), 'lba')).toThrow(
    'Did you mean "lab"?',
  );
});
