import { tempDir } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { excerptReader } from '../src/formats/excerpts.js';
import { formatTerminal } from '../src/formats/terminal.js';
import { finding, overlay, report } from './samples.js';

describe('the terminal format', () => {
  it('shows what was not checked, then each place to edit once, errors first', () => {
    const root = tempDir({
      'apps/shop/ingress.yaml': 'spec:\n  rules:\n  - host: shop.example.com\n',
    });
    const text = formatTerminal(
      report({
        overlays: [
          overlay('a', { status: 'failed', cached: true }),
          overlay('b', { status: 'failed' }),
          overlay('c', { status: 'skipped', reason: 'it has remote input' }),
        ],
        findings: [
          finding({ severity: 'warning', file: 'a/gone.yaml', overlay: null, resource: null }),
          finding({ overlay: 'a' }),
          finding({ overlay: 'b' }),
        ],
        notChecked: { 'backend-not-found': 2, 'middleware-not-found': 0 },
      }),
      { root },
    );
    expect(text.split('\n')).toEqual([
      'not checked: c: it has remote input',
      '',
      'apps/shop/ingress.yaml:3: error duplicate-route',
      '  shop.example.com/ is also routed by Ingress/shop/old',
      '  3 | - host: shop.example.com',
      '  Ingress/shop/web in a, b',
      '  fix: Remove one of the two.',
      '',
      'a/gone.yaml:3: warning duplicate-route',
      '  shop.example.com/ is also routed by Ingress/shop/old',
      '  fix: Remove one of the two.',
      '',
      'Not checked (outside what was built, or out of reach): backend-not-found 2',
      'Failed. 1 error, 1 warning. 3 units: 2 checked, 1 not checked (1 cached, 1.5 s).',
      '',
    ]);
  });

  it('says so when nothing was checked', () => {
    expect(formatTerminal(report({ checkedNothing: true }), { root: '.' })).toBe(
      'Incomplete. Nothing was checked. No units to check.\n',
    );
  });

  it('spells out control characters', () => {
    const findings = [finding({ message: 'a\u001b[2Jb\rc\u202e', file: 'x\ny.yaml' })];
    const text = formatTerminal(report({ findings }), { root: tempDir() });
    expect(text).toContain(String.raw`a\u001b[2Jb\u000dc\u202e`);
    expect(text).toContain(String.raw`x\ny.yaml:3`);
  });
});

describe('source excerpts', () => {
  const excerpt = (content, file = 'a.yaml') =>
    excerptReader({ root: tempDir({ [file]: content }) })(file, 2, 20).map(({ text }) => text);

  it.each([
    ['a BOM and CRLF', '\ufeffa: 1\r\nb: 2\r\n'],
    ['UTF-16', Buffer.from('\ufeffa: 1\nb: 2', 'utf16le')],
  ])('reads a file with %s', (_, content) => {
    expect(excerpt(content)).toEqual(['a: 1', 'b: 2']);
  });

  it.each([
    'kind: Secret\ndata:\n  key: opensesame\nkept: 1',
    'stringData:\n  key: |\n    a\n\n    opensesame\nkept: 1',
    'data:\n  a: b\n# old: value\n  key: opensesame\nkept: 1\nkind: Secret',
    'valuesInline:\n  adminPassword: opensesame\n  kept: 1',
    'kind: Secret\n"stringData": { key: opensesame }\nkept: 1',
    'secretGenerator:\n- literals:\n  - key=opensesame\n  kept: 1',
    'secretGenerator:\n- { name: a, literals: [key=opensesame] }\nkept: 1',
    'secretGenerator:\n- { name: a, literals: [\n    key=opensesame] }\nkept: 1',
    'kind: Secret\ndata: {\n key: opensesame\n}\n---\nkept: 1',
  ])('hides the value in %j', (content) => {
    const text = excerpt(content).join('\n');
    expect(text).not.toContain('opensesame');
    expect(text).toContain('kept: 1');
  });

  it("takes a ConfigMap's data for free-form values", () => {
    const lines = excerpt('kind: ConfigMap\ndata:\n  tag: v1\n  word: opensesame');
    expect(lines.slice(-2)).toEqual(['  tag: v1', '  word: (hidden)']);
  });

  it('shows nothing of a file that is not YAML', () => {
    expect(excerpt('A=1\nB=2\n', 'secrets.env')).toEqual([]);
  });
});
