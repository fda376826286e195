import { afterEach, expect, test, vi } from 'vitest';
import { baseOf } from '../src/base.js';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['affected -t validate --base=a', 'b', { defaultBase: 'c' }, 'a'],
  ['affected --base a -t validate build', '', {}, 'a'],
  ['affected -t validate', 'b', { defaultBase: 'c' }, 'b'],
  ['affected -t validate', '', { defaultBase: 'c' }, 'c'],
  ['affected -t validate', '', { affected: { defaultBase: 'd' } }, 'd'],
  ['affected -t validate', '', {}, 'main'],
  ['affected -t validate --uncommitted', 'b', {}, 'HEAD'],
  ['affected -t validate --files a.yaml', 'b', {}, undefined],
  ['run-many -t validate -p affected', 'b', {}, undefined],
  ['run shop:validate --base=a', 'b', {}, 'a'],
])('nx %s, with NX_BASE=%s and the settings %j, compares with %s', (line, env, nxJson, base) => {
  vi.stubEnv('NX_BASE', env);
  expect(baseOf(['node', 'nx', ...line.split(' ')], nxJson)).toBe(base);
});

test('an Nx that hides its command line compares with NX_BASE', () => {
  vi.stubEnv('NX_BASE', 'b');
  expect(baseOf(undefined, {})).toBe('b');
});
