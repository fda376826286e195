import { isResource, parseYaml, splitDocuments } from '@ws-shared/manifests';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { crdsIn, findCrd, outlineResources, pickResources } from '../src/builds/resources.js';
import { itemsIn } from '../src/sources/manifests.js';

const CRD = 'CustomResourceDefinition';

/** Text that looks like the structure around it. */
const text = fc.constantFrom(
  'plain',
  `a\n---\nkind: ${CRD}\n`,
  `kind: ${CRD}\nspec:\n  openAPIV3Schema:\n    type: object\n  next: 1\n`,
  '# no comment\n\n  deeper\n',
  'one\u2028---\u2028two',
  'a long line with * and & in it, '.repeat(5),
);
const schema = fc.record({
  description: text,
  required: fc.constant(['a', 'b']),
  properties: fc.record({ openAPIV3Schema: fc.record({ description: text }) }),
});
const metadata = fc.record({
  name: fc.constantFrom('one', 'two'),
  annotations: fc.record({ note: text }),
});
const versions = fc.array(
  fc.record({ schema: fc.record({ openAPIV3Schema: schema }), served: fc.boolean() }),
  { minLength: 1, maxLength: 2 },
);
const object = fc
  .tuple(fc.constantFrom(CRD, CRD, 'ClusterRole', 'Secret'), metadata, versions, fc.boolean())
  .map(([kind, metadata, versions, hasAlias]) => ({
    apiVersion: 'example.com/v1',
    kind,
    metadata,
    spec: { versions, scope: 'Cluster' },
    rules: [{ verbs: ['get'] }, { verbs: ['list'] }],
    ...(hasAlias && { status: versions[0]?.schema.openAPIV3Schema.properties }),
  }));
const list = fc.array(object, { minLength: 1, maxLength: 2 }).map((items) => ({
  apiVersion: 'v1',
  kind: 'List',
  items,
}));
const style = fc.record({
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  collectionStyle: fc.constantFrom('block', 'block', 'block', 'flow'),
  defaultStringType: fc.constantFrom('PLAIN', 'PLAIN', 'QUOTE_DOUBLE'),
  defaultKeyType: fc.constant('PLAIN'),
});
const document = fc
  .tuple(
    fc.oneof({ arbitrary: object, weight: 4 }, { arbitrary: list, weight: 1 }),
    style,
    fc.constantFrom('---\n', '--- # Source\n', '---\n---\n', '---\n# Source: a\n'),
    fc.constantFrom('', '', '', '', '...\n', '...\n%YAML 1.1\n---\n'),
    fc.array(fc.tuple(fc.nat(), fc.constantFrom('# margin', '  # kind: Secret', ''))),
  )
  .map(([value, options, start, end, comments]) => {
    const lines = stringify(value, options as object).split('\n');
    const keys = /^ *(?:- )?(?:verbs|required|served|properties|scope|spec):/;
    for (const [at, comment] of comments) {
      const places = lines.flatMap((line, index) => (keys.test(line) ? index : []));
      // A key after `note` or `description` may be a line of their text.
      const place = places[at % places.length];
      if (place && !/kind: Custom/.test(lines[place - 1])) lines.splice(place, 0, comment);
    }
    return start + lines.join('\n') + end;
  });
const stream = fc
  .tuple(fc.array(document, { minLength: 1, maxLength: 3 }), fc.constantFrom('\n', '\n', '\r\n'))
  .map(([documents, end]) => documents.join('').replaceAll('\n', end));

const without = (key, value) =>
  JSON.parse(JSON.stringify(value, (name, one) => (name === key ? undefined : one)));

test('an output gives the objects that the parser finds in the whole of it', () => {
  fc.assert(
    fc.property(stream, (output) => {
      const whole = itemsIn(parseYaml(output, 'output'))
        .map(({ value }) => value)
        .filter(isResource);
      expect(splitDocuments(output).join('')).toBe(output);
      expect(outlineResources(output, 'output')).toEqual(
        whole.map((one) => (one.kind === CRD ? without('openAPIV3Schema', one) : one)),
      );
      for (const kind of ['Secret', CRD]) {
        expect(pickResources(output, new Set([kind]), 'output')).toEqual(
          whole.filter((one) => one.kind === kind),
        );
      }
      const crd = whole.find(({ kind, metadata }) => kind === CRD && metadata?.name === 'one');
      expect(findCrd(crdsIn({ text: output }), 'one')).toEqual(crd && without('description', crd));
    }),
    { numRuns: 300 },
  );
});

test('the schema of a CRD is not parsed, even with a comment at the margin in it', () => {
  const output = `apiVersion: apiextensions.k8s.io/v1
kind: ${CRD}
spec:
  versions:
  - schema:
      openAPIV3Schema:
# margin
        type: [the parser would refuse this
    served: true
`;
  expect(outlineResources(output, 'output')[0]?.spec).toEqual({
    versions: [{ schema: {}, served: true }],
  });
});
