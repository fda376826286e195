import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_RULE_DEPTH, MAX_RULE_LENGTH } from '@ws-shared/routing';
import { ask, ingressRoute, routesIn } from './manifests.js';

const withRule = (match, extra = {}) => [
  ingressRoute('web', [{ match, services: [{ name: 'web', port: 80 }], ...extra }]),
];
const faultOf = (match, extra?, settings?) => routesIn(withRule(match, extra), settings)[0].dropped;

it.for([
  ['Host(`a.test`) || Host(`B.test`)', ['a.test ', 'b.test ']],
  [
    '(Host(`a.test`)||Host(`b.test`)) && (Path(`/x`) || PathPrefix(`/y`))',
    ['a.test /x', 'a.test /y', 'b.test /x', 'b.test /y'],
  ],
  ['Host(`a.test`) && !PathPrefix(`/x`) && (Method(`GET`) || Method(`PUT`))', ['a.test ']],
  ['HostRegexp(`^.+\\.a\\.test$`)', ['*.a.test ']],
  ['HostRegexp(`^a\\.test$`)', ['a.test ']],
  ['HostRegexp(`a\\.test|b\\.test`)', [' ']],
  ['host("a\\x2etest") &&\n  PATH(`/x`,)\n', ['a.test /x']],
])('%j gives the routes %j', ([match, expected]) => {
  const routes = routesIn(withRule(match));
  expect(routes.map(({ host, path, dropped }) => dropped?.message ?? `${host} ${path}`)).toEqual(
    expected,
  );
});

it.for([
  ["Host('a.test')", /single quotes/],
  ['Host(`a.test`)\n&& Path(`/`)', /line break/],
  ['Host(`a.test`) & Path(`/`)', /stray "&"/],
  ['hOst(`a.test`)', /unknown matcher hOst/],
  ['Host(`a.test`', /ends where it needs/],
  ['Host(``)', /empty value/],
  ['Path(`a`)', /does not start with/],
  ['PathRegexp(`(?!a)`)', /Go refuses/],
  ['PathRegexp("\\.")', /unknown escape/],
  ['ClientIP(`10.0.0.0/33`)', /IP address/],
  ['Host(`a.test`, `b.test`)', /Traefik 2's syntax/],
  ['Headers(`a`, `b`)', /Traefik 2's syntax/],
  ['Path(`/{id:[0-9]+}`)', /Traefik 2's syntax.*matches no request/],
  ['HostRegexp(`{name:.+}.a.test`)', /Traefik 2's syntax.*matches no request/],
  ['Query(`a=b`)', /Traefik 2's syntax/],
])('%j is refused', ([match, message]) => expect(faultOf(match).message).toMatch(message));

it("takes Traefik 2's syntax where the route, the default or the version asks for it", () => {
  const match = 'Host(`a.test`, `b.test`) && Path(`/{id:[0-9]+}`)';
  const outcome = (extra, traefik?) =>
    ask(withRule(match, extra), 'http://b.test/12', { settings: { traefik } }).outcome;
  expect([
    outcome({}),
    outcome({ syntax: 'v2' }),
    outcome({}, { defaultRuleSyntax: 'v2' }),
    outcome({}, { version: '2.10.7' }),
  ]).toEqual(['404', 'shop/web:80', 'shop/web:80', 'shop/web:80']);
});

it('does not take a quantifier or a character class for a variable of Traefik 2', () => {
  expect(faultOf('HostRegexp(`^\\p{L}{2,3}\\.a\\.test$`)')).toBeUndefined();
});

describe('the limits', () => {
  const nested = (depth) => `${'('.repeat(depth)}Host(\`a.test\`)${')'.repeat(depth)}`;
  const long = (length) => 'Host(`a.test`)'.padEnd(length);

  it('admit a rule that just fits', () => {
    for (const match of [nested(MAX_RULE_DEPTH), long(MAX_RULE_LENGTH)]) {
      expect(ask(withRule(match), 'http://a.test/').outcome).toBe('shop/web:80');
    }
  });

  it('make the answer unknown, and say why', () => {
    for (const match of [nested(MAX_RULE_DEPTH + 1), nested(30_000), long(MAX_RULE_LENGTH + 1)]) {
      const { outcome, notes } = ask(withRule(match), 'http://a.test/');
      expect([outcome, notes[0]]).toEqual([
        'cannot tell',
        expect.stringMatching(/more than 64|longer than 65536/),
      ]);
    }
  });

  it('keep alternatives from multiplying, without changing what matches', () => {
    const match = [
      'Host(`a.test`)',
      ...Array(40).fill('(PathPrefix(`/a`) || PathPrefix(`/b`))'),
    ].join(' && ');
    expect(routesIn(withRule(match)).length).toBeLessThanOrEqual(1000);
    expect(
      ['/b', '/c'].map((path) => ask(withRule(match), `http://a.test${path}`).outcome),
    ).toEqual(['shop/web:80', '404']);
  });
});

it('gives any text a route, and any route an answer', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      'Host(',
      'HostRegexp(',
      'Path(',
      'PathPrefix(',
      'PathRegexp(',
      'Query(',
      'Headers(',
      'ClientIP(',
      'constructor(',
    ),
    fc.constantFrom(
      '(',
      ')',
      ')',
      '&&',
      '||',
      '!',
      ',',
      '`',
      '"',
      '\\',
      '\n',
      '/*',
      '*/',
      '//',
      '{',
      '}',
      ':',
    ),
    fc.constantFrom('`a.test`)', '`/`)', '`(a*)*$`)', '`{a:{b}}`)', '"\\U00110000")'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const valid = fc.constantFrom(
    'Host(`a.test`) && !(Path(`/{a:b}`) || Query(`a`, `b`))',
    'HostRegexp(`^(a+)+\\.test$`) || ClientIP("::1")',
  );
  const damaged = fc
    .tuple(valid, fc.nat(60), fc.nat(3), piece)
    .map(([text, at, cut, extra]) => text.slice(0, at) + extra + text.slice(at + cut));
  const repeated = fc
    .tuple(fc.array(piece, { maxLength: 4 }), fc.nat(3000))
    .map(([pieces, times]) => pieces.join('').repeat(times));
  const soup = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));
  const seen = new Set();
  fc.assert(
    fc.property(
      fc.oneof(soup, damaged, damaged, repeated),
      fc.constantFrom('v2', 'v3'),
      (match, syntax) => {
        const resources = withRule(match, { syntax });
        const routes = routesIn(resources);
        expect(routes.length).toBeGreaterThan(0);
        expect(ask(resources, 'http://a.test/').outcome).toMatch(
          /^(?:404|shop\/web:80|cannot tell)/,
        );
        seen.add(routes[0].dropped?.code);
      },
    ),
    { numRuns: 3000 },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining([undefined, 'invalid-rule', 'unmet-rule', 'unread-rule']),
  );
});
