import { ASSUMED_TRAEFIK, routesOf, shadowsOf } from '@ws-shared/routing';
import { requestFor, simulate } from '@ws-shared/routing/matching';
import { snapshotOf } from '@ws-shared/routing/snapshot';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  ingress,
  ingressRoute,
  middleware,
  object,
  TRAEFIK_API,
} from '../../routing/test/manifests.js';
import { foundation, traefikSet } from '../../routing/test/traefik-sets.js';
import { RULES } from '../src/index.js';
import { checkSnapshot } from './declared.js';
import { checker, clusterOf } from './objects.js';

const HOST = 'app.example.com';
const READ = {
  ...ASSUMED_TRAEFIK,
  origin: { from: 'read' },
  hasEveryEntrypoint: true,
  certResolvers: ['acme'],
  plugins: [],
};
const route = (path, names = [], service = 'web', more = '') => ({
  match: `Host(\`${HOST}\`) && PathPrefix(\`${path}\`)${more}`,
  middlewares: names.map((name) => ({ name })),
  services: [{ name: service, port: 80 }],
});
const MIDDLEWARES = [
  middleware('sso', { forwardAuth: { address: 'http://login.shop.svc:9000/check' } }),
  middleware('office', { ipAllowList: { sourceRange: ['10.0.0.0/8'] } }),
  middleware('secure', { redirectScheme: { scheme: 'https' } }),
];

describe('a route is dropped or fails exactly when validate reports it', () => {
  const ports = { web: 8000, websecure: 8443, internal: 9080 };
  const shared = foundation({ port: 80, authAddress: 'http://sso', certificate: {} });
  const anySet = traefikSet('s', ['Ingress', 'IngressRoute', 'HTTPRoute'], { port: 80, ports }, 1);
  const anyTraefik = fc
    .record({
      version: fc.constantFrom('3.7.1', '3.7.1', '3.6.12', '2.11.2'),
      allows: fc.boolean(),
    })
    .map(({ version, allows }) => ({
      ...READ,
      version,
      entrypoints: { ...READ.entrypoints, internal: { port: 9080, tls: false } },
      providers: {
        ...READ.providers,
        kubernetesCRD: { allowCrossNamespace: allows },
        kubernetesIngress: { allowExternalNameServices: allows },
      },
    }));
  /** These report routes that Traefik does load: it tries another first, or what lies behind them is amiss. */
  const OF_LOADED_ROUTES =
    /^(?:shadowed-route|redirect-loop|tls-host-|certificate-|service-|pod-|target-port|network-policy)/;
  const rules = RULES.filter(({ id }) => !OF_LOADED_ROUTES.test(id));

  it('on random clusters of every kind', () => {
    const counts = { broken: 0, healthy: 0 };
    fc.assert(
      fc.property(fc.noShrink(anySet), anyTraefik, ({ resources }, traefik) => {
        const snapshot = snapshotOf([...shared, ...resources], {
          isDeployed: true,
          controllers: [traefik],
        });
        const { findings } = checkSnapshot(snapshot, { rules });
        const blamed = new Map(
          findings.flatMap(({ takesDown = [], rule }) =>
            takesDown.map(({ index }) => [routesOf(snapshot)[index], rule]),
          ),
        );
        for (const one of routesOf(snapshot)) {
          const fault =
            one.dropped ??
            one.failing?.fault ??
            one.backends.find((backend) => backend.fault)?.fault;
          counts[fault ? 'broken' : 'healthy']++;
          const place = `${one.resource.metadata.name} ${one.field.join('.')}: ${fault?.message ?? blamed.get(one)}`;
          expect(blamed.has(one), place).toBe(fault !== undefined);
        }
      }),
    );
    expect(Math.min(counts.broken, counts.healthy)).toBeGreaterThan(500);
  });

  it('and no malformed field of any kind makes either throw', () => {
    const fieldsOf = (value) =>
      typeof value === 'object' && value !== null
        ? Object.keys(value).flatMap((key) => [[value, key], ...fieldsOf(value[key])])
        : [];
    const damage = fc.array(fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 1 })), {
      minLength: 60,
      maxLength: 60,
    });
    fc.assert(
      fc.property(fc.noShrink(fc.tuple(anySet, damage)), ([set, changes]) => {
        const resources = structuredClone([...shared, ...set.resources]);
        const fields = resources.flatMap(({ spec }) => fieldsOf(spec));
        for (const [position, value] of changes) {
          const [owner, key] = fields[position % fields.length];
          owner[key] = value;
        }
        const snapshot = snapshotOf(resources, { isDeployed: true });
        expect(() => [
          checkSnapshot(snapshot),
          shadowsOf(routesOf(snapshot)),
          simulate(snapshot, requestFor(set.requests[0].url), { follow: true }),
        ]).not.toThrow();
      }),
    );
  });
});

describe('authentication-bypass', () => {
  const check = (...resources) =>
    checker('authentication-bypass')([...MIDDLEWARES, ...resources]).messages;
  const guarded = ingressRoute('guarded', [route('/', ['sso'])], { entryPoints: ['websecure'] });
  const open = (one, entryPoints = ['websecure']) => ingressRoute('open', [one], { entryPoints });

  it('reports a longer path of any kind, and the same path over plain HTTP', () => {
    expect(check(guarded, ingress('api', [[HOST, 'Prefix', '/api', 'api']]))).toEqual([
      expect.stringMatching(
        /^\/api on app.example.com reaches shop\/api:80 .*without shop-sso@kubernetescrd, which guards \/ in IngressRoute\/shop\/guarded$/,
      ),
    ]);
    expect(check(guarded, open(route('/'), ['web']))).toEqual([
      expect.stringMatching(/over plain HTTP/),
    ]);
  });

  it.for([
    ['the same guard', open(route('/api', ['sso']))],
    ['an allow-list', open(route('/api', ['office']))],
    ['a rule on the address', open(route('/', [], 'web', ' && ClientIP(`10.0.0.0/8`)'))],
    ['a redirect', open(route('/', ['secure']), ['web'])],
    ['the sign-in service', open(route('/login', [], 'login'))],
    ['an ACME challenge', open(route('/.well-known/acme-challenge/'))],
    ['another entrypoint', open(route('/api'), ['internal'])],
    ['a route that ranks lower', open({ ...route('/api'), priority: 1 })],
  ])('leaves %s alone', ([, other]) => expect(check(guarded, other)).toEqual([]));

  it('reports an exception that is ranked above its guard only as a change opens it', () => {
    const site = (...more) => [
      ...MIDDLEWARES,
      ingressRoute('site', [route('/', ['sso']), ...more]),
    ];
    const ranked = { ...route('/api'), priority: 100 };
    const since = (resources, options?) => checker('authentication-bypass')(resources, options);
    const quiet = { messages: [], notChecked: 1 };
    expect(since(site(ranked))).toMatchObject(quiet);
    expect(since(site(ranked), { before: clusterOf(site(ranked)) })).toMatchObject(quiet);
    expect(since(site(ranked), { before: clusterOf(site()) }).messages).toHaveLength(1);

    const api = { ...ranked, services: [{ name: 'api@internal', kind: 'TraefikService' }] };
    for (const resources of [
      site(route('/api')),
      site(api),
      [...MIDDLEWARES, guarded, open(ranked)],
    ])
      expect(since(resources).messages).toHaveLength(1);
  });

  it('leaves an open site with a guarded path alone', () => {
    expect(check(ingressRoute('site', [route('/'), route('/admin', ['sso'])]))).toEqual([]);
  });
});

describe('redirect-loop', () => {
  const check = (spec) =>
    checker('redirect-loop')([
      middleware('move', spec),
      ingressRoute('web', [route('/', ['move'])]),
    ]).messages;

  it('reports a redirect that grows for ever, once', () => {
    expect(
      check({ redirectRegex: { regex: '^(https?://[^/]+)/(.*)', replacement: '$1/app/$2' } }),
    ).toEqual([
      `redirect loop: http://${HOST}/ → http://${HOST}/app/ → http://${HOST}/app/app/ and so on`,
    ]);
  });

  it.for([
    { redirectScheme: { scheme: 'https' } },
    { redirectRegex: { regex: '^(https?://[^/]+)/$', replacement: '$1/app' } },
    { redirectRegex: { regex: '.*', replacement: 'https://example.org/' } },
  ])('leaves %j alone', (spec) => expect(check(spec)).toEqual([]));
});

describe('tls-settings-ignored', () => {
  const check = checker('tls-settings-ignored');
  const mutual = object(TRAEFIK_API, 'TLSOption', 'mutual', {
    clientAuth: { clientAuthType: 'RequireAndVerifyClientCert' },
  });
  const guarded = ingressRoute('a', [route('/')], { tls: { options: { name: 'mutual' } } });

  it('reports a route that costs its host the check of client certificates', () => {
    expect(check([mutual, guarded]).findings).toEqual([]);
    expect(
      check([mutual, guarded, ingressRoute('b', [route('/b')], { tls: {} })]).findings,
    ).toMatchObject([
      {
        severity: 'error',
        message: expect.stringMatching(
          /but default in IngressRoute\/shop\/b.*no client certificate/,
        ),
      },
    ]);
  });

  it('reports two default stores', () => {
    const stores = ['a', 'b'].map((namespace) =>
      object(TRAEFIK_API, 'TLSStore', 'default', {}, { namespace }),
    );
    expect([check(stores.slice(1)).messages.length, check(stores).messages.length]).toEqual([0, 2]);
  });
});

it.for([
  ['unknown-cert-resolver', { tls: { certResolver: 'acne' } }, 'error', undefined],
  ['unknown-entrypoint', { entryPoints: ['lan'] }, 'error', undefined],
  ['unknown-entrypoint', { entryPoints: ['webscure'] }, 'error', 'warning'],
  ['unknown-entrypoint', { entryPoints: ['lan', 'web'] }, 'warning', undefined],
  ['invalid-rule', { routes: [{ ...route('/'), match: 'Host(`a`, `b`)' }] }, 'error', 'warning'],
  ['invalid-rule', { routes: [{ ...route('/'), match: "Host('a')" }] }, 'error', 'error'],
  [
    'invalid-route',
    { routes: [{ ...route('/'), services: [{ name: 'api@internal' }] }] },
    'error',
    'error',
  ],
  [
    'cross-namespace-reference',
    { routes: [route('/', ['shop-sso@kubernetescrd'])] },
    'error',
    'warning',
  ],
  ['not-watched-by-traefik', { ingressClassName: 'inside' }, 'error', undefined],
])('%s on %j is %s with known settings, and %s with assumed ones', ([id, spec, known, assumed]) => {
  const resources = [...MIDDLEWARES, ingressRoute('web', [route('/')], spec)];
  const severity = (options?) => checker(id)(resources, options).findings[0]?.severity;
  expect([severity({ controllers: [READ] }), severity()]).toEqual([known, assumed]);
});

it('reports a broken Middleware once, with the routes that it takes down, and also when unused', () => {
  const broken = middleware('office', { ipAllowList: { sourceRange: [] } });
  const users = ['/a', '/b'].map((path) => ingressRoute(path.slice(1), [route(path, ['office'])]));
  const takenDown = (resources) =>
    checker('invalid-middleware')(resources).findings.map(({ takesDown = [] }) => takesDown.length);
  expect([takenDown([broken, ...users]), takenDown([broken])]).toEqual([[2], [0]]);
});

it.each([
  [{ address: 'http://a', forwardAuth: null }, 'Indent address to lie below forwardAuth.'],
  [{ forwardAuth: null }, 'Set address.'],
  [{ forwardAuth: [{ address: 'http://a' }] }, expect.stringContaining('without dashes')],
  [{ compress: null }, expect.stringContaining('"compress: {}"')],
  [{ forwardauth: {} }, 'Did you mean forwardAuth?'],
])('says how to mend the Middleware %j', (spec, fix) => {
  expect(checker('invalid-middleware')([middleware('login', spec)]).fixes).toEqual([fix]);
});
