import { describe, expect, it } from 'vitest';
import { ask, gateway, httpRoute, ingress, middleware, rule, toService } from './manifests.js';

const HOST = 'app.example.com';
const bySpec = (resources, url, question = {}) =>
  ask(resources, url, { semantics: 'spec', ...question }).outcome;

describe('the tables of Ingress v1', () => {
  it.for([
    ['Exact', '/abc', '/abc', true],
    ['Exact', '/abc', '/cba', false],
    ['Exact', '/abc', '/abc/', false],
    ['Exact', '/abc', '/ABC', false],
    ['Prefix', '/', '/any/path', true],
    ['Prefix', '/abc/', '/abc', true],
    ['Prefix', '/abc', '/abc/', true],
    ['Prefix', '/aaa/bbb', '/aaa/bbb/ccc', true],
    ['Prefix', '/aaa/bbb', '/aaa/bbbzzz', false],
  ])('%s %s, asked for %s: %s', ([type, path, asked, matches]) => {
    const resources = [ingress('web', [[HOST, type, path, 'web']])];
    expect(bySpec(resources, `http://${HOST}${asked}`)).toBe(matches ? 'shop/web:80' : '404');
  });

  it.for([
    ['bar.foo.com', true],
    ['baz.bar.foo.com', false],
    ['foo.com', false],
    ['barfoo.com', false],
  ])('*.foo.com, asked for %s: %s', ([host, matches]) => {
    const resources = [ingress('web', [['*.foo.com', 'Prefix', '/', 'web']])];
    expect(bySpec(resources, `http://${host}/`)).toBe(matches ? 'shop/web:80' : '404');
  });
});

describe('where Traefik departs from the specification', () => {
  const bucket = { resource: { kind: 'Bucket', name: 'files' } };

  it.for([
    [
      'a prefix inside a segment',
      [[HOST, 'Prefix', '/aaa/bbb', 'a']],
      '/aaa/bbbzzz',
      'shop/a:80',
      '404',
    ],
    ['a final slash', [[HOST, 'Prefix', '/abc/', 'a']], '/abc', '404', 'shop/a:80'],
    [
      'Exact beside Prefix /',
      [
        [HOST, 'Exact', '/foo', 'a'],
        [HOST, 'Prefix', '/', 'b'],
      ],
      '/foo',
      'shop/b:80',
      'shop/a:80',
    ],
    [
      'a host beside a wildcard',
      [
        [HOST, 'Prefix', '/', 'a'],
        ['*.example.com', 'Prefix', '/docs', 'b'],
      ],
      '/docs',
      'shop/b:80',
      'shop/a:80',
    ],
    ['a resource backend', [[HOST, 'Prefix', '/', bucket]], '/', '404', 'Bucket shop/files'],
  ])('tells both answers for %s', ([, paths, asked, traefik, spec]) => {
    const resources = [ingress('web', paths)];
    const result = ask(resources, `http://${HOST}${asked}`);
    expect([result.outcome, bySpec(resources, `http://${HOST}${asked}`)]).toEqual([traefik, spec]);
    expect(result.otherwise).toBeDefined();
  });

  it.for(['shop-gone@kubernetescrd', 'sso'])(
    'tells of no difference for a route that is dropped for its Middleware %s',
    (middlewares) => {
      const route = ingress('web', [[HOST, 'Prefix', '/', 'a']], { router: { middlewares } });
      const resources = [route, middleware('sso', { compress: {} })];
      expect(ask(resources, `http://${HOST}/`)).toMatchObject({
        outcome: '404',
        otherwise: undefined,
      });
      // Whoever asks the specification must still hear that Traefik serves nothing.
      expect(ask(resources, `http://${HOST}/`, { semantics: 'spec' }).otherwise).toBeDefined();
    },
  );

  it('tells of no difference once prefixes are strict', () => {
    const resources = [ingress('web', [[HOST, 'Prefix', '/abc/', 'a']])];
    const result = ask(resources, `http://${HOST}/abc`, {
      settings: { strictPrefixMatching: true },
    });
    expect(result).toMatchObject({ outcome: 'shop/a:80', otherwise: undefined });
  });

  it("falls back on the default backend of the host's own Ingress", () => {
    const withDefault = (name, host) =>
      ingress(name, [[host, 'Prefix', '/api', 'api']], { defaultBackend: toService(name) });
    const resources = [withDefault('other', 'other.example.com'), withDefault('own', HOST)];
    expect(bySpec(resources, `http://${HOST}/`)).toBe('shop/own:80');
    expect(ask(resources, `http://${HOST}/`).outcome).toBe('404');
  });
});

describe('Gateway API precedence', () => {
  const edge = gateway('edge', [{ name: 'http', protocol: 'HTTP', port: 8000 }]);
  const rules = [
    rule('PathPrefix', '/', 'root'),
    rule('PathPrefix', '/a', 'short'),
    rule('PathPrefix', '/a', 'second'),
    rule('PathPrefix', '/a', 'query', { queryParams: [{ name: 'v', value: '1' }] }),
    rule('PathPrefix', '/a', 'header', { headers: [{ name: 'X-Canary', value: 'on' }] }),
    rule('PathPrefix', '/a', 'method', { method: 'POST' }),
    rule('PathPrefix', '/a/b', 'long'),
    rule('Exact', '/a/b', 'exact'),
  ];

  it.for([
    ['/ab', {}, 'root'],
    ['/a', {}, 'short'],
    ['/a?v=1', {}, 'query'],
    ['/a?v=1', { headers: ['x-canary: on'] }, 'header'],
    ['/a?v=1', { headers: ['x-canary: on'], method: 'post' }, 'method'],
    ['/a/b/c', { method: 'POST' }, 'long'],
    ['/a/b', {}, 'exact'],
  ])('sends %s with %o to %s', ([path, question, service]) => {
    const resources = [edge, httpRoute('web', ['*.example.com'], rules)];
    expect(bySpec(resources, `http://deep.${HOST}${path}`, question)).toBe(`shop/${service}:80`);
  });

  it('reports a tie between two routes, whose ages manifests do not tell', () => {
    const routes = ['a', 'b'].map((name) =>
      httpRoute(name, [HOST], [rule('PathPrefix', '/', name)]),
    );
    expect(bySpec([edge, ...routes], `http://${HOST}/`)).toBe(
      'a tie between shop/a:80 and shop/b:80',
    );
  });

  it('keeps a request on the listener that names its host', () => {
    const listeners = [
      { name: 'any', protocol: 'HTTP', port: 8000 },
      { name: 'own', protocol: 'HTTP', port: 8000, hostname: HOST },
    ];
    const on = (sectionName, path) =>
      httpRoute(
        sectionName,
        [],
        [rule('PathPrefix', path, sectionName)],
        [{ name: 'edge', sectionName }],
      );
    const resources = [gateway('edge', listeners), on('any', '/'), on('own', '/api')];
    expect(bySpec(resources, `http://${HOST}/`)).toBe('404');
    expect(ask(resources, `http://${HOST}/`).outcome).toBe('shop/any:80');
  });
});
