import { requestFor } from '@ws-shared/routing/matching';
import { UsageError } from '@ws-shared/problems';
import { describe, expect, it } from 'vitest';
import { ask, gateway, httpRoute, ingress, rule } from './manifests.js';

const HOST = 'app.example.com';
const root = (name, options?, host = HOST) => ingress(name, [[host, 'Prefix', '/', name]], options);

describe('losers', () => {
  it.for([
    [root('x', { router: { priority: '1' } }), /its priority 1 is below 42/],
    [
      ingress('x', [[HOST, 'Exact', '/a', 'x']]),
      /priority 37 \(the length of its rule\) is below 42/,
    ],
    [ingress('x', [[HOST, 'Prefix', '/b', 'x']]), /path does not match/],
    [root('x', { router: { tls: 'true' } }), /only https:\/\//],
    [root('x', { router: { entrypoints: 'websecure' } }), /only on entrypoint websecure/],
    [root('x', { router: { entrypoint: 'web' } }), /cannot read the annotation/],
    [root('x', { ingressClassName: 'nginx' }), /class "nginx" is not Traefik's, unless/],
    [root('x', {}, '*.com'), /one label only/],
    [httpRoute('x', [HOST], [rule('PathPrefix', '/', 'x')], []), /names no Gateway/],
  ])('are told why (%#)', ([loser, reason]) => {
    const { outcome, losers } = ask([loser, root('web')], `http://${HOST}/a`);
    expect(outcome).toBe('shop/web:80');
    expect(losers.map((one) => one.reason)).toEqual([expect.stringMatching(reason)]);
  });
});

describe('ties', () => {
  it('are reported when the choice matters', () => {
    expect(ask([root('a'), root('b')], `http://${HOST}/`).outcome).toBe(
      'a tie between shop/a:80 and shop/b:80',
    );
  });

  it('are not when both lead to the same place, or when a later path replaces the first', () => {
    const twin = ingress('twin', [[HOST, 'Prefix', '/', 'a']]);
    expect(ask([root('a'), twin], `http://${HOST}/`).outcome).toBe('shop/a:80');
    const twice = ingress(
      'twice',
      ['a', 'b'].map((name) => [HOST, 'Prefix', '/', name]),
    );
    expect(ask([twice], `http://${HOST}/`).outcome).toBe('shop/b:80');
  });
});

describe('entrypoints', () => {
  const inside = root('inside', { router: { entrypoints: 'internal' } });

  it('takes the one that names the host over a catch-all on the usual one', () => {
    const result = ask(
      [inside, root('any', { router: { entrypoints: 'web' } }, '')],
      `http://${HOST}/`,
    );
    expect(result).toMatchObject({ outcome: 'shop/inside:80', entrypoint: 'internal' });
    expect(result.elsewhere).toMatchObject([{ entrypoint: 'web' }]);
  });

  it('answers for the one that is asked for, and refuses one that nothing names', () => {
    expect(ask([inside], `http://${HOST}/`, { entrypoint: 'web' }).outcome).toBe('404');
    expect(() => ask([inside], `http://${HOST}/`, { entrypoint: 'interal' })).toThrow(
      /Did you mean "internal"/,
    );
  });

  it('lets websecure terminate TLS unless the environment says that it does not', () => {
    expect(ask([root('a')], `https://${HOST}/`).outcome).toBe('shop/a:80');
    const settings = { entrypoints: { websecure: { tls: false } } };
    expect(ask([root('a')], `https://${HOST}/`, { settings }).outcome).toBe('404');
  });

  it("names a listener's entrypoint by its port", () => {
    const resources = [
      gateway('edge', [{ name: 'http', protocol: 'HTTP', port: 7000 }]),
      httpRoute('web', [HOST], [rule('PathPrefix', '/', 'web')]),
    ];
    expect(ask(resources, `http://${HOST}/`).entrypoint).toBe(':7000');
    const settings = { entrypoints: { office: { port: 7000 } } };
    expect(ask(resources, `http://${HOST}/`, { settings }).entrypoint).toBe('office');
  });
});

it.for([
  [{ settings: { traefikClasses: ['edge'] } }],
  [{ settings: { values: { defaultIngress: { className: 'edge' } } } }],
  [{ className: 'edge' }],
])("takes a class for Traefik's given %j", ([question]) => {
  const resources = [
    root('a', { ingressClassName: 'edge' }),
    root('b', { ingressClassName: 'nginx' }),
  ];
  expect(ask(resources, `http://${HOST}/`, question).outcome).toBe('shop/a:80');
});

it('neither hangs on a pattern that backtracks nor fails on a broken one', () => {
  const rules = ['^/(a+)+$', '/a('].map((pattern) => rule('RegularExpression', pattern, 'a'));
  expect(ask([httpRoute('web', [HOST], rules)], `http://${HOST}/${'a'.repeat(200)}!`).outcome).toBe(
    '404',
  );
});

describe('a URL', () => {
  it.for([
    ['HTTPS://App.Example.com.:8443', 'app.example.com', '/'],
    ['http://user@app.example.com/a//b/../%63?x=/..#y', 'app.example.com', '/a/c'],
    ['http://app.example.com/a%2fb%20%C3%A9%25', 'app.example.com', '/a%2Fb é%25'],
    ['http://bücher.example.com/', 'xn--bcher-kva.example.com', '/'],
  ])('%s is routed as %s %s', ([url, host, path]) => {
    expect(requestFor(url)).toMatchObject({ host, path });
  });

  it.for([
    '',
    'app.example.com/a',
    '/a',
    'ftp://a.example.com',
    'http://',
    'http:///a',
    'http://*.example.com',
    'http://a.example.com/%zz',
  ])('%j is refused', (url) => expect(() => requestFor(url)).toThrow(UsageError));

  it('is routed by its Host header, if it has one', () => {
    const headers = ['Host: Shop.example.com:8443'];
    expect(requestFor('https://127.0.0.1/a', { headers }).host).toBe('shop.example.com');
  });

  it.for(['no colon', ': x', 'a b: c'])('with the header %j is refused', (line) => {
    expect(() => requestFor(`http://${HOST}`, { headers: [line] })).toThrow(/is not a header/);
  });
});
