import { toYamlStream } from '@ws-shared/manifests';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fieldChanges } from '../../src/change/fields.js';
import { resourceChanges } from '../../src/change/resources.js';
import { SecretKeeper } from '@ws-shared/system/secrets/objects';
import { object } from './fixtures.js';

describe('field changes', () => {
  it('follows list items by name, and others past an insertion', () => {
    const before = { env: [{ name: 'a', value: 1 }, { name: 'b' }], args: ['x', 'y'] };
    const after = { env: [{ name: 'c' }, { name: 'a', value: '1' }], args: ['w', 'x', 'z'] };
    expect(fieldChanges(before, after)).toEqual([
      { field: 'env[name=c]', after: { name: 'c' } },
      { field: 'env[name=a].value', before: 1, after: '1' },
      { field: 'env[name=b]', before: { name: 'b' } },
      { field: 'args[0]', after: 'w' },
      { field: 'args[2]', before: 'y', after: 'z' },
    ]);
  });

  it('tells null from absent, and takes any key', () => {
    expect(fieldChanges({ a: { 'b.c/d': null } }, { a: { constructor: 'x' } })).toEqual([
      { field: 'a.constructor', after: 'x' },
      { field: 'a["b.c/d"]', before: null },
    ]);
  });

  it('compares lists that have nothing in common by position', () => {
    const numbers = (start) => Array.from({ length: 1500 }, (_, index) => start + index);
    expect(fieldChanges(numbers(0), numbers(5000))).toHaveLength(1500);
  });

  it('**Feature: ingress-management, Property 48: A diff is empty exactly when nothing differs**', () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('a', 'b', 1, '1', null),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.record({ name: fc.constantFrom('a', 'b'), x: tie('value') }, { requiredKeys: [] }),
      ),
    }));
    const lists = fc.array(value, { maxLength: 4 });
    const pairs = lists.chain((list) =>
      fc.tuple(
        fc.constant(list),
        fc.oneof(lists, fc.shuffledSubarray(list, { minLength: list.length })),
      ),
    );
    fc.assert(
      fc.property(pairs, ([before, after]) => {
        const isSame = JSON.stringify(before) === JSON.stringify(after);
        expect(fieldChanges(before, after).length === 0).toBe(isSame);
      }),
      { numRuns: 1000 },
    );
  });
});

describe('Secrets', () => {
  const encode = (text) => Buffer.from(text).toString('base64');
  const secret = (fields) => object('Secret', 'db', fields);
  const lastApplied = (text) => ({ 'kubectl.kubernetes.io/last-applied-configuration': text });
  const holders = [
    () => [],
    (text) => [secret({ data: { key: encode(text) } })],
    (text) => [secret({ stringData: { key: text, other: { nested: [text] } } })],
    (text) => [secret({ stringData: text })],
    (text) => [
      secret({ metadata: { name: 'db', namespace: 'shop', annotations: lastApplied(text) } }),
    ],
    (text) => [object('Template', 't', { objects: [secret({ stringData: { key: text } })] })],
    (text) => [
      secret({ data: { key: encode(text) } }),
      object('ConfigMap', 'copy', { data: { url: `db://${text}@host`, encoded: encode(text) } }),
    ],
  ];

  it('**Feature: ingress-management, Property 49: A diff notes a changed Secret and never shows it**', () => {
    const side = fc.tuple(fc.constantFrom(...holders), fc.stringMatching(/^[A-Z]{8,20}$/));
    fc.assert(
      fc.property(side, side, (old, now) => {
        const [before, after] = [old, now].map(([holder, text]) => toYamlStream(holder(text)));
        const keeper = new SecretKeeper();
        const changes = resourceChanges(before, after, 'overlay', keeper);
        expect(changes.length > 0).toBe(before !== after);
        const shown = JSON.stringify(keeper.mask(changes));
        for (const [, text] of [old, now]) {
          expect(shown).not.toContain(text);
          expect(shown).not.toContain(encode(text));
        }
      }),
      { numRuns: 300 },
    );
  });
});
