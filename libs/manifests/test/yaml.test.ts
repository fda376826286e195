import { expect, test } from 'vitest';
import { decodeText, MAX_FILE_BYTES, parseYaml, parseYamlValue, toYaml } from '../src/index.js';
import { lineFinder } from '../src/positions.js';

test('a file reads the same however it was saved', () => {
  const text = '---\n# note\n---\nbase: &base\n  a: é\nuse:\n  <<: *base\n---\n';
  const crlf = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  for (const bytes of [
    Buffer.from(text),
    Buffer.from(crlf),
    Buffer.from(crlf, 'utf16le'),
    Buffer.from(crlf, 'utf16le').swap16(),
  ]) {
    expect(parseYamlValue(decodeText(bytes, 'a'), 'a')).toEqual({
      base: { a: 'é' },
      use: { a: 'é' },
    });
  }
});

test("scalars are read as Helm reads them, but not in ws-shared's own files", () => {
  const text = '[yes, off, 010, 2024-01-01, "no"]';
  expect(parseYamlValue(text, 'a')).toEqual([true, false, 8, '2024-01-01', 'no']);
  expect(parseYamlValue('[yes, off]', 'a', 'yaml-1.2')).toEqual(['yes', 'off']);
});

test('text that looks like something else is written so that it stays text', () => {
  const texts = [
    '123',
    'y',
    'off',
    '010',
    '0x1f',
    '1e3',
    '1_000',
    '0X1F',
    '09',
    '1_0.5',
    '+.5',
    '~',
    'null',
    '<<',
    '',
    'a: b',
    'a\n---\nb',
  ];
  expect(parseYamlValue(toYaml(texts), 'a')).toEqual(texts);
});

const bomb = Array.from(
  { length: 12 },
  (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`,
);

test.each([
  ['a: 1\nb: [\n', /^a\.yaml:3: is not valid YAML/],
  ['a: 1\na: 2\n', /^a\.yaml:2: .*duplicated/],
  [`a0: &a0 x\n${bomb.join('\n')}`, /aliases expand to more than/],
  ['a: &a [*a]', /refer to themselves/],
  ['['.repeat(5000), /is not valid YAML/],
])('bad input %# is refused', (text, message) => {
  expect(() => parseYaml(text, 'a.yaml')).toThrow(message);
});

test('a broken JSON file is called JSON', () => {
  expect(() => parseYaml('{"a": [', 'nx.json')).toThrow(/is not valid JSON[^]*commas/);
});

test('an oversized or binary file, or several documents for one, is refused', () => {
  expect(() => decodeText(Buffer.alloc(MAX_FILE_BYTES + 1), 'a')).toThrow(
    'larger than the limit of 16 MiB',
  );
  expect(() => decodeText(Buffer.from([0x61, 0xe9]), 'a')).toThrow('is not UTF-8 text');
  expect(() => parseYamlValue('a: 1\n---\nb: 2', 'a')).toThrow('has 2 YAML documents');
});

test("a field's line is its own, its anchor's, or its nearest written ancestor's", () => {
  const lineOf = lineFinder('---\n---\nshared: &s\n  port: 1\nlist:\n  - a: 1\n  - b: *s\n');
  expect(lineOf(['list', 1, 'b'])).toBe(7);
  expect(lineOf(['list', 1, 'b', 'port'])).toBe(4);
  expect(lineOf(['list', 0, 'missing'])).toBe(6);
});

test.each(['*MARK', '!MARK', '!!int MARK', '!a!MARK x', '!<MARK', '!MARK[ x'])(
  'an error does not quote the value %s',
  (value) => {
    expect(() => parseYaml(`password: ${value}\n`, 'a.yaml')).toThrow(/^a.yaml:\d(?![^]*MARK)/);
  },
);
