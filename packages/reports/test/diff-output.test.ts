import { describe, expect, it } from 'vitest';
import { formatDiffMarkdown, formatDiffText } from '../src/index.js';

function diffOf(fieldsByOverlay, routes = []) {
  const overlays = fieldsByOverlay.map((fields, index) => ({
    path: `apps/<${index}>`,
    environment: null,
    status: 'changed',
    resources: [{ change: 'changed', resource: 'ConfigMap/a', fields }],
    problems: [],
  }));
  return {
    from: 'main',
    to: 'here',
    routes,
    overlays,
    declared: [],
    deletions: [],
    versions: [],
    ignored: 0,
    warnings: [],
  };
}

describe('text', () => {
  it('compares a file in a field line by line, and quotes what only looks the same', () => {
    const file = (middle) => `1\n2\n3\n4\n${middle}\n6\n7\n8\n`;
    const fields = [
      { field: 'data.file', before: file('old'), after: file('new\u001b') },
      { field: 'data.port', before: 80, after: '80' },
    ];
    const [, block] = formatDiffText(diffOf([fields])).split('\n\n');
    expect(
      block
        .split('\n')
        .slice(2)
        .map((line) => line.slice(6)),
    ).toEqual([
      '  data.file, from line 3:',
      ...['    3', '    4', '-   old', '+   new\\u001b', '    6', '    7'],
      ...['- data.port: 80', '+ data.port: "80"'],
    ]);
  });

  it('shortens a long resource and says so', () => {
    const fields = [{ field: 'list', after: Array.from({ length: 99 }, (_, index) => index) }];
    expect(formatDiffText(diffOf([fields]))).toContain('… and 40 more (see --json)');
  });
});

describe('Markdown', () => {
  it('keeps values inside their cell, summary and fence', () => {
    const after = {
      url: 'http://a.example.com/(x|`y`)<b>@team',
      backend: 'shop/*a*:80',
      exposure: 'public',
      match: 'Prefix /',
      path: '/',
      middlewares: [],
      fault: null,
    };
    const route = {
      change: 'added',
      madePublic: true,
      causes: [],
      environment: 'lab',
      before: null,
      after,
    };
    const lines = formatDiffMarkdown(
      diffOf([[{ field: 'a', after: 'x\n````\ny' }]], [route]),
    ).split('\n');
    expect(lines).toContain(
      '| ⚠️ **Made public** | <code>http://a.example.com/(x&#124;&#96;y&#96;)&#60;b&#62;&#64;team</code> | `shop/*a*:80` | `lab` |  |',
    );
    expect(lines).toContain(
      '<details><summary><code>apps/&#60;0&#62;</code> changed: 1 resource</summary>',
    );
    expect(lines.filter((line) => line.startsWith('`'))).toEqual(['`````diff', '`````']);
  });

  it("fits a pull request's comment by leaving out whole overlays", () => {
    const text = formatDiffMarkdown(
      diffOf(Array(1000).fill([{ field: 'a', after: 'b'.repeat(99) }])),
    );
    const shown = text.match(/<\/details>/g).length;
    expect(text.length).toBeLessThan(65_536);
    expect(text.match(/<details>/g)).toHaveLength(shown);
    expect(text).toContain(`_${1000 - shown} more did not fit.`);
  });
});
