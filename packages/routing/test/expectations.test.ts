import { unmetExpectations } from '@ws-shared/routing/matching';
import { describe, expect, it } from 'vitest';
import { cluster, gateway, httpRoute, ingress, middleware, rule } from './manifests.js';

const values = {
  domains: { localDomainSuffix: 'local.example.com', publicDomainSuffix: 'example.com' },
  confineInternal: { entrypoints: 'internal' },
};
const site = (name, host, router = { entrypoints: 'web' }) =>
  ingress(name, [[host, 'Prefix', '/', name]], { router });
const RESOURCES = [
  site('shop', 'shop.example.com'),
  site('loose', 'loose.local.example.com'),
  site('inside', 'inside.local.example.com', { entrypoints: 'internal' }),
  site('listed', 'listed.local.example.com', { middlewares: 'shop-office@kubernetescrd' }),
  middleware('office', { ipAllowList: { sourceRange: ['10.0.0.0/8'] } }),
  site('left', 'tie.example.com'),
  site('right', 'tie.example.com'),
];

function unmet(expectation, resources = RESOURCES) {
  const failures = unmetExpectations([expectation], cluster(resources, { values }), {
    name: 'lab',
    values,
  });
  return failures.map(({ message, fix }) => `${message} ${fix}`).join();
}

it.for([
  { url: 'http://shop.example.com/a', service: 'shop', namespace: 'shop', port: 80 },
  { url: 'http://shop.example.com/a', served: true },
  { url: 'http://inside.local.example.com', entrypoint: 'web', served: false },
  { host: 'shop.example.com', public: true },
  { host: 'inside.local.example.com', public: false },
  { host: 'listed.local.example.com', public: false },
  { host: 'inside.example.com', public: false },
])('%j holds', (expectation) => expect(unmet(expectation)).toBe(''));

it.for([
  [
    { url: 'http://shop.example.com', service: 'api' },
    /should reach api, but it gets shop\/shop:80 \(Ingress\/shop\/shop/,
  ],
  [{ url: 'http://shop.example.com', service: 'shop', port: 81 }, /should reach shop:81/],
  [
    { url: 'http://shop.example.com', service: 'shop', namespace: 'bank' },
    /should reach bank\/shop/,
  ],
  [{ url: 'https://shop.example.com', service: 'shop' }, /gets 404/],
  [{ url: 'http://tie.example.com', service: 'left' }, /gets a tie between/],
  [{ url: 'http://shop.example.com', served: false }, /should not be served/],
  [{ url: 'http://shop.example.com', entrypoint: 'wob', served: false }, /no entrypoint "wob"/],
  [{ host: 'shop.example.com', public: false }, /should not be public, but it is/],
  [{ host: 'loose.local.example.com', public: false }, /shares an entrypoint .* confineInternal/],
  [{ host: 'inside.local.example.com', public: true }, /all its routes are internal/],
  [{ host: 'shp.example.com', public: true }, /no route serves it Did you mean "shop.example.com"/],
])('%j fails', ([expectation, message]) => expect(unmet(expectation)).toMatch(message));

it('takes an internal host for private where nothing is public', () => {
  const host = 'loose.local.example.com';
  expect(unmet({ host, public: false }, [site('loose', host)])).toBe('');
});

it.for([
  [9080, /^$/],
  [8000, /ports of its own/],
])('with the internal Gateway on port %i', ([port, message]) => {
  const side = (name, host, own) => [
    gateway(
      name,
      [
        {
          name: 'http',
          protocol: 'HTTP',
          port: own,
          allowedRoutes: { namespaces: { from: 'All' } },
        },
      ],
      'traefik',
    ),
    httpRoute(name, [host], [rule('PathPrefix', '/', name)], [{ name, namespace: 'traefik' }]),
  ];
  const resources = [
    ...side('public', 'a.example.com', 8000),
    ...side('internal', 'a.local.example.com', port),
  ];
  expect(unmet({ host: 'a.local.example.com', public: false }, resources)).toMatch(message);
});

describe('what the middlewares do', () => {
  const through = (name, path, ...names) =>
    ingress(name, [[`${name.split('-')[0]}.example.com`, 'Prefix', path, name]], {
      router: {
        entrypoints: 'web',
        ...(names.length > 0 && {
          middlewares: names.map((one) => `shop-${one}@kubernetescrd`).join(),
        }),
      },
    });
  const resources = [
    middleware('sso', { forwardAuth: { address: 'http://sso.auth.svc' } }),
    middleware('strip', { stripPrefix: { prefixes: ['/api'] } }),
    middleware('https', { redirectScheme: { scheme: 'https', permanent: true } }),
    middleware('office', { ipAllowList: { sourceRange: ['10.0.0.0/8'] } }),
    middleware('oidc', { plugin: { oidc: {} } }),
    through('api', '/api', 'strip'),
    through('old', '/', 'https'),
    through('lan', '/', 'office'),
    through('wiki', '/', 'sso'),
    through('wiki-old', '/old', 'https'),
    through('mixed', '/', 'sso'),
    through('mixed-hook', '/hook'),
    through('plugged', '/', 'oidc'),
    through('partly', '/admin', 'sso'),
    ingress('any', [['', 'Prefix', '/', 'any']], { router: { entrypoints: 'web' } }),
  ];

  it.for([
    { url: 'http://api.example.com/api/users?a=1', service: 'api', forwardedPath: '/users?a=1' },
    { url: 'http://old.example.com/a', status: 301, redirect: 'https://old.example.com/a' },
    { url: 'http://lan.example.com', status: 403 },
    { url: 'http://lan.example.com', from: '10.1.1.1', service: 'lan' },
    { url: 'http://mixed.example.com/hook', authenticated: false },
    { url: 'http://mixed.example.com/', authenticated: true },
    { host: 'wiki.example.com', authenticated: true, public: true },
  ])('%j holds', (expectation) => expect(unmet(expectation, resources)).toBe(''));

  it.for([
    [
      { url: 'http://api.example.com/api/users', forwardedPath: '/api/users' },
      /its backend gets \/users/,
    ],
    [{ url: 'http://old.example.com', status: 302 }, /should get 302, but it gets 301 redirect/],
    [{ url: 'http://old.example.com', redirect: 'https://new.example.com/' }, /should redirect to/],
    [
      { url: 'http://lan.example.com', from: '203.0.113.7', service: 'lan' },
      /from 203.0.113.7, but it gets 403/,
    ],
    [{ url: 'http://lan.example.com', from: '10.1', served: true }, /not an IP address/],
    [
      { url: 'http://mixed.example.com/hook', authenticated: true },
      /should be behind authentication/,
    ],
    [
      { host: 'mixed.example.com', authenticated: true },
      /Ingress\/shop\/mixed-hook, Prefix \/hook is open/,
    ],
    [{ host: 'partly.example.com', authenticated: true }, /Ingress\/shop\/any, Prefix \/ is open/],
    [{ host: 'wiki.example.com', authenticated: false }, /should not be behind authentication/],
  ])('%j fails', ([expectation, message]) =>
    expect(unmet(expectation, resources)).toMatch(message),
  );

  it.for([{ host: 'plugged.example.com' }, { url: 'http://plugged.example.com' }])(
    'a plugin leaves %j in doubt',
    (subject) => {
      const failures = unmetExpectations(
        [{ ...subject, authenticated: true }],
        cluster(resources),
        { name: 'lab', values },
      );
      expect(failures).toMatchObject([
        { doubt: expect.stringContaining('shop-oidc@kubernetescrd') },
      ]);
    },
  );
});
