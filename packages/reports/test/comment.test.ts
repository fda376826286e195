import { PROPERTY_SEED } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatReport } from '../src/formats/index.js';
import { context, finding, overlay, report } from './samples.js';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(`n${index}`, index));

/** A change with that many of each thing, all of which hold the text. */
function comment([findings, deletions, routes, versions, units, settings], text) {
  const route = (name) => ({
    url: name + text,
    backend: text,
    match: text,
    path: '/',
    middlewares: [],
    fault: null,
  });
  const diff = {
    from: text,
    declared: [],
    ignored: 0,
    warnings: many(settings, (name) => name + text),
    deletions: many(deletions, (name, index) => ({
      resource: name + text,
      reason: text,
      holdsData: index % 2 === 0,
      dataSurvives: index % 4 > 0,
    })),
    routes: many(routes, (name) => ({
      change: 'added',
      causes: [],
      environment: name,
      before: null,
      after: route(name),
    })),
    versions: many(versions, (name) => ({
      kind: 'image',
      name: name + text,
      before: '1',
      after: text,
      units: [name],
    })),
    overlays: many(units, (name) => ({
      path: name + text,
      status: 'changed',
      problems: [],
      resources: many(units, (resource) => ({
        change: 'changed',
        resource,
        fields: [{ field: 'a', after: text.repeat(9) }],
      })),
    })),
  };
  const results = report({
    overlays: [overlay('a')],
    findings: many(findings, (name, index) =>
      finding({
        resource: name,
        file: text,
        message: text,
        fix: text,
        isNew: index < 60,
        trailer: name,
      }),
    ),
    changedSettings: many(settings, (name) => ({ field: name, after: text })),
  });
  return formatReport('markdown', results, context({ diff }));
}

const withoutCode = (markdown) =>
  markdown
    .replace(/^(`{3,})\w*\n[^]*?\n\1$/gm, '')
    .replace(/`[^`\n]+`|<code>[^<`\n]*<\/code>/g, '')
    .replace(/<\/?(?:details|summary)>|diff\.ignore/g, '');

test("any change fits 40 lines and GitHub's limit, and its text stays text", async () => {
  const pieces = [
    '@team',
    '#12',
    '<img src=x>',
    '[a](b)',
    'www.a.com',
    'https://a',
    '`',
    '```',
    '|',
    '\n',
    ' ',
    '"',
    '(',
    '\\',
    'word',
    '</details>',
    'x'.repeat(300),
  ];
  const text = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
    .map((all) => all.join(''));
  const sizes = fc.array(fc.constantFrom(0, 1, 4, 30, 70), { minLength: 6, maxLength: 6 });
  const property = fc.asyncProperty(sizes, text, async ([a, b, c, d, units, f], words) => {
    const markdown = await comment([a, b, c, d, Math.min(units, 12), f], words);
    const bare = markdown.slice(0, `${markdown}\n<details>`.indexOf('\n<details>'));
    expect(bare.split('\n').length).toBeLessThanOrEqual(40);
    expect(markdown.length).toBeLessThan(65_000);
    expect(withoutCode(markdown)).not.toMatch(/[@<[`\\]|#\d|www\.|:\/\//);
  });
  await fc.assert(property, { seed: PROPERTY_SEED, numRuns: 100 });
});

test('a finding that gets no line of its own is still named, and no list crowds another out', async () => {
  const [bare] = (await comment([50, 1, 1, 1, 0, 0], 'plain')).split('<details>');
  for (const name of many(50, (one) => one)) expect(bare).toContain(`\`${name}\``);
  expect(bare.match(/^\*\*.*/gm)).toEqual([
    '**New findings**',
    '**Deleted**',
    '**Routes**',
    '**Versions**',
  ]);
});
