import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Document, isCollection, isMap, LineCounter, parseAllDocuments, visit } from 'yaml';
import { lineFinder } from '../src/positions.js';

const word = fc.constantFrom('a', 'b', 'on', 'x: y', '10', 'two\nlines', '- dash', '#', '---');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(word, fc.integer(), fc.constant(null)),
    fc.array(tie('value'), { maxLength: 4 }),
    tie('map'),
  ),
  map: fc.dictionary(
    word.filter((key) => !key.includes('\n')),
    tie('value'),
    { maxKeys: 4, noNullPrototype: true },
  ),
}));

/** A document with comments, in which the bits of `style` choose the collections in flow style. */
const document = fc
  .tuple(fc.dictionary(fc.constantFrom('a', 'b', 'c'), value, { minKeys: 1 }), fc.nat())
  .map(([content, style]) => {
    const written = new Document({ ...content, again: content.a });
    let count = 0;
    visit(written, {
      Collection(_, node) {
        node.flow = ((style >> (count++ % 30)) & 3) === 0 || node.items.length === 0;
        if (count % 3 === 0 && !node.flow) node.commentBefore = ' note';
      },
    });
    return written.toString({ lineWidth: 20, indentSeq: style % 2 === 0 });
  });

function* linesIn(node, lineAt, path = []) {
  for (const [index, item] of isCollection(node) ? node.items.entries() : []) {
    const [step, marker, inner] = isMap(node)
      ? [item.key.value, item.key, item.value]
      : [index, item, item];
    // An anchor may stand on the line before its value, and either line will do.
    if (!marker.anchor) yield [[...path, step], lineAt(marker.range[0])];
    yield* linesIn(inner, lineAt, [...path, step]);
  }
}

test("every field's line is the one that another parser gives", () => {
  const head = fc.constantFrom('', '---\n', '# note\n---\n', '---\n---\n');
  const stream = fc
    .tuple(head, fc.array(document, { minLength: 1, maxLength: 3 }), fc.boolean())
    .map(([start, all, isCrlf]) =>
      (start + all.join('---\n')).replaceAll('\n', isCrlf ? '\r\n' : '\n'),
    );
  fc.assert(
    fc.property(stream, (text) => {
      const [lineOf, lineCounter] = [lineFinder(text), new LineCounter()];
      const lineAt = (offset) => lineCounter.linePos(offset).line;
      const expected = parseAllDocuments(text, { lineCounter }).flatMap(({ contents }, index) =>
        [...linesIn(contents, lineAt)].map(([path, line]) => [index, path, line]),
      );
      const found = expected.map(([index, path]) => [index, path, lineOf(path, index)]);
      expect(found).toEqual(expected);
    }),
    { numRuns: 300 },
  );
});

test('an item that is only a hyphen does not shift the lines of the next', () => {
  expect(lineFinder('list:\n  -\n  - a: 1\n  - b\n')(['list', 2])).toBe(4);
});

test('a document that does not parse gives its first line', () => {
  expect(lineFinder('a: 1\n---\n# note\nb: [\n')(['b', 0], 1)).toBe(4);
});

test.each([
  ['an explicit key', 'a: 1\n? b\n? c\n: d: 1\n  e: 2\n', ['c', 'e'], 5],
  ['a key beside a merge', 'a: &a\n  b: 1\nc:\n  <<: *a\n  b: 2\n', ['c', 'b'], 5],
  ['a merged key, at the map that merges it', 'a: &a\n  b: 1\nc:\n  <<: *a\n', ['c', 'b'], 3],
  ['a key with a tag', 'a: !!map\n  b: 1\n  !!str c: 2\n', ['a', 'c'], 3],
  ['a key after a block scalar that spells it', 'a: |\n  b: 1\n\n"b" : 2\n', ['b'], 4],
  ['a key after a directive', '%YAML 1.1\n---\na: 1\nb: 2\n', ['b'], 4],
  ['a key after one that is a map', '{toString: 1}: 2\nb: 1\n', ['b'], 2],
])('finds %s', (_, text, path, line) => {
  expect(lineFinder(text)(path)).toBe(line);
});
