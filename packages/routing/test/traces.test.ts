import {
  ASSUMED_TRAEFIK,
  describeTarget,
  exposureOf,
  protectionOf,
  routesOf,
  urlOf,
} from '@ws-shared/routing';
import { describeTrace, requestFor, simulate } from '@ws-shared/routing/matching';
import { describe, expect, it } from 'vitest';
import {
  ask,
  cluster,
  gateway,
  GATEWAY_API,
  httpRoute,
  ingress,
  ingressRoute,
  middleware,
  object,
  routesIn,
  rule,
  TRAEFIK_API,
} from './manifests.js';

const HOST = 'app.example.com';
const to = (name) => [{ name, port: 80 }];
const using = (...names) => names.map((name) => ({ name }));
const site = (names, spec?, host = HOST) =>
  ingressRoute(
    host,
    [{ match: `Host(\`${host}\`)`, middlewares: using(...names), services: to('web') }],
    spec,
  );
const MIDDLEWARES = [
  middleware('sso', { forwardAuth: { address: 'http://user:secret@sso.shop/check?token=x' } }),
  middleware('office', { ipAllowList: { sourceRange: ['10.0.0.0/8', '2001:db8::/32'] } }),
  middleware('strip', { stripPrefix: { prefixes: ['/api'] } }),
  middleware('all', { chain: { middlewares: using('office', 'sso', 'strip') } }),
  middleware('geo', { plugin: { geoblock: {} } }),
  middleware('secure', { redirectScheme: { scheme: 'https' } }),
];

describe('a trace', () => {
  const resources = [...MIDDLEWARES, site(['all', 'geo'])];

  it('lists each step, with gates and what is not simulated', () => {
    const { steps, response, notes } = ask(resources, `https://${HOST}/api/users?page=2`);
    expect(
      steps.map(({ kind, effect, gate }) => `${kind}: ${effect}${gate ? ` [${gate.by}]` : ''}`),
    ).toEqual([
      'entrypoint: terminates TLS',
      'router: matches Prefix /, at priority 23',
      'middleware: runs shop-office@kubernetescrd, shop-sso@kubernetescrd, shop-strip@kubernetescrd',
      'middleware: lets only 10.0.0.0/8, 2001:db8::/32 through [address]',
      'middleware: lets through only what http://sso.shop/check approves [authentication]',
      'middleware: makes the path /users',
      'middleware: runs the plugin geoblock, which is not simulated',
      'backend: gets /users?page=2',
    ]);
    expect(response).toMatchObject({ outcome: 'forwarded', path: '/users?page=2' });
    expect(notes).toContainEqual(expect.stringMatching(/plugin geoblock .* may change the answer/));
  });

  it.for([
    ['10.1.2.3', 'shop/web:80'],
    ['2001:db8::1', 'shop/web:80'],
    ['192.0.2.1', '403'],
  ])('from %s ends in %s', ([from, outcome]) =>
    expect(ask(resources, `https://${HOST}/`, { from }).outcome).toBe(outcome),
  );

  it('ends where chains that double at each level would take for ever', () => {
    const chains = Array.from({ length: 60 }, (_, at) =>
      middleware(`c${at}`, {
        chain: { middlewares: at < 59 ? using(`c${at + 1}`, `c${at + 1}`) : [] },
      }),
    );
    expect(ask([...chains, site(['c0'])], `http://${HOST}/`).outcome).toBe('cannot tell');
  });
});

describe('following redirects', () => {
  const moving = (from, target) => [
    middleware(from, {
      redirectRegex: { regex: '^http://[^/]+/(.*)', replacement: `http://${target}/$1` },
    }),
    site([from], {}, `${from}.example.com`),
  ];

  it('goes on to the route that serves', () => {
    const { followed, isLoop } = ask([...MIDDLEWARES, site(['secure'])], `http://${HOST}/a`, {
      follow: true,
    });
    expect([followed.map(describeTrace), isLoop]).toEqual([['shop/web:80'], false]);
  });

  it('finds a loop, and stops at a host of another cluster', () => {
    const loop = ask(
      [...moving('a', 'b.example.com'), ...moving('b', 'a.example.com')],
      'http://a.example.com/',
      { follow: true },
    );
    expect(loop.isLoop).toBe(true);
    const away = ask(moving('a', 'example.org'), 'http://a.example.com/', { follow: true });
    expect([away.followed, away.notes]).toEqual([
      [],
      [expect.stringMatching(/names example.org, so the redirect is not followed/)],
    ]);
  });

  it("takes an entrypoint's redirect before any route", () => {
    const settings = { entrypoints: { web: { redirect: { to: 'websecure' } } } };
    const trace = ask([site([])], `http://${HOST}/a`, { settings, follow: true });
    expect([trace.outcome, ...trace.followed.map(describeTrace)]).toEqual([
      `301 redirect to https://${HOST}:8443/a`,
      'shop/web:80',
    ]);
  });
});

describe('protection', () => {
  const names = (route) => protectionOf(route).authentication.map(({ reference }) => reference);

  it('comes from a parent, an entrypoint or a client certificate too', () => {
    const child = ingressRoute('child', [{ match: 'PathPrefix(`/a`)', services: to('a') }], {
      parentRefs: using(HOST),
    });
    const [, underParent] = routesIn([...MIDDLEWARES, site(['all']), child]);
    expect([urlOf(underParent), names(underParent)]).toEqual([
      `http://${HOST}/a`,
      ['shop-sso@kubernetescrd'],
    ]);

    const settings = { entrypoints: { websecure: { middlewares: ['shop-sso@kubernetescrd'] } } };
    const on = (spec) => names(routesIn([...MIDDLEWARES, site([], spec)], settings)[0]);
    expect([on({ entryPoints: ['websecure'] }), on({})]).toEqual([['shop-sso@kubernetescrd'], []]);

    const mutual = object(TRAEFIK_API, 'TLSOption', 'mutual', {
      clientAuth: { clientAuthType: 'RequireAndVerifyClientCert' },
    });
    expect(
      names(routesIn([mutual, site([], { tls: { options: { name: 'mutual' } } })])[0]),
    ).toEqual(['shop-mutual@kubernetescrd']);
  });

  it.for([
    ['ClientIP(`10.0.0.0/8`)', 'confined'],
    ['(ClientIP(`10.0.0.0/8`) || Method(`GET`))', 'unknown'],
    ['!ClientIP(`10.0.0.0/8`)', 'unknown'],
  ])('by %s makes a route %s', ([term, exposure]) => {
    const [route] = routesIn([
      ingressRoute('web', [{ match: `Host(\`${HOST}\`) && ${term}`, services: to('web') }]),
    ]);
    expect(exposureOf(route)).toBe(exposure);
  });
});

describe('several Traefiks', () => {
  const traefik = (name, provider, entrypoints = ASSUMED_TRAEFIK.entrypoints) => ({
    ...ASSUMED_TRAEFIK,
    name,
    entrypoints,
    hasEveryEntrypoint: true,
    origin: { from: 'read' },
    providers: { kubernetesIngress: provider, kubernetesCRD: provider },
  });
  const owners = (resources, ...controllers) =>
    routesOf(cluster(resources, {}, { controllers })).map(
      (route) => route.dropped?.code ?? route.traefik.name,
    );

  it('are told apart by class, namespace, label or entrypoint', () => {
    const classed = site([], { ingressClassName: 'inside' });
    expect(owners([classed], traefik('a', {}), traefik('b', { ingressClass: 'inside' }))).toEqual([
      'b',
    ]);
    expect(owners([site([])], traefik('a', { namespaces: ['bank'] }), traefik('b', {}))).toEqual([
      'b',
    ]);
    expect(
      owners(
        [site([])],
        traefik('a', { labelSelector: 'tier in (edge)' }),
        traefik('b', { labelSelector: '!tier' }),
      ),
    ).toEqual(['b']);
    expect(
      owners(
        [site([], { entryPoints: ['lan'] })],
        traefik('a', {}),
        traefik('b', {}, { lan: { port: 1 } }),
      ),
    ).toEqual(['b']);
    expect(owners([classed], traefik('a', {}))).toEqual(['not-watched']);
  });

  it('answer through the one that has the host', () => {
    const controllers = [traefik('a', {}), traefik('b', { ingressClass: 'inside' })];
    const trace = simulate(
      cluster([site([], { ingressClassName: 'inside' })], {}, { controllers }),
      requestFor(`http://${HOST}/`),
    );
    expect([trace.traefik.name, describeTrace(trace)]).toEqual(['b', 'shop/web:80']);
  });
});

describe('routes for other protocols', () => {
  const parentRefs = [{ name: 'edge' }];
  const rules = [{ backendRefs: to('db') }];
  const listeners = ['TCP', 'UDP', 'TLS', 'HTTP'].map((protocol, at) => ({
    name: `l${at}`,
    protocol,
    port: 7000 + at,
  }));
  const passthrough = object(TRAEFIK_API, 'IngressRouteTCP', 'a', {
    tls: { passthrough: true },
    routes: [{ match: `HostSNI(\`${HOST}\`)`, services: to('db') }],
  });

  it('are listed with their references', () => {
    const routes = routesIn([
      gateway('edge', listeners),
      passthrough,
      object(TRAEFIK_API, 'IngressRouteUDP', 'b', {
        entryPoints: ['dns'],
        routes: [{ services: to('db') }],
      }),
      object(GATEWAY_API, 'UDPRoute', 'c', { parentRefs, rules }),
      object(GATEWAY_API, 'TLSRoute', 'd', { parentRefs, hostnames: [HOST], rules }),
      object(GATEWAY_API, 'GRPCRoute', 'e', {
        parentRefs,
        rules: [{ ...rules[0], matches: [{ method: { service: 'shop.Cart', method: 'Add' } }] }],
      }),
    ]);
    expect(
      routes.map((route) => `${urlOf(route)} ${route.dropped?.message ?? describeTarget(route)}`),
    ).toEqual(
      [`tls://${HOST}`, 'udp://*', 'udp://*', `tls://${HOST}`, 'grpc://*/shop.Cart/Add'].map(
        (url) => `${url} shop/db:80`,
      ),
    );
    for (const { references } of routes)
      expect(references).toContainEqual(expect.objectContaining({ kind: 'Service', name: 'db' }));
  });

  it('make the answer unknown where they take the connection', () => {
    expect(ask([passthrough], `https://${HOST}/`)).toMatchObject({
      outcome: 'cannot tell',
      notes: [expect.stringMatching(/IngressRouteTCP\/shop\/a takes it to shop\/db:80/)],
    });
    expect(ask([passthrough, site([])], `https://${HOST}/`).outcome).toBe('shop/web:80');
  });
});

it("answers for another controller's class by the specification, and says so", () => {
  const resources = [
    ingress(
      'web',
      [
        [HOST, 'Prefix', '/', 'web'],
        [HOST, 'Exact', '/a', 'a'],
      ],
      { ingressClassName: 'nginx' },
    ),
  ];
  expect(ask(resources, `https://${HOST}/a`)).toMatchObject({
    outcome: 'shop/a:80',
    semantics: 'spec',
    notes: [expect.stringMatching(/^Class nginx is not Traefik's/)],
  });
  expect(ask(resources, `https://${HOST}/a`, { semantics: 'traefik' }).outcome).toBe('404');
});

it('breaks a tie between kinds only by a stated precedence', () => {
  const resources = [
    gateway('edge', [{ name: 'http', protocol: 'HTTP', port: 8000 }]),
    ingress('old', [['a.t', 'Prefix', '/', 'old']], { router: { priority: '5' } }),
    httpRoute('new', ['a.t'], [rule('PathPrefix', '/', 'new')]),
  ];
  const settings = { traefik: { precedence: ['kubernetesgateway', 'kubernetes'] } };
  expect([
    ask(resources, 'http://a.t/').outcome,
    ask(resources, 'http://a.t/', { settings }).outcome,
  ]).toEqual(['a tie between shop/old:80 and shop/new:80', 'shop/new:80']);
});

it('serves a backend of another namespace whose grant is provided, or may be in an unseen chart', () => {
  const backendRefs = [{ name: 'pay', namespace: 'bank', port: 80 }];
  const resources = [httpRoute('web', [HOST], [{ backendRefs }])];
  const chart = {
    unit: 'bank',
    cause: 'chart',
    reason: 'it was not rendered',
    file: 'bank.yaml',
    line: 1,
    namespace: 'bank',
    names: ['ReferenceGrant'],
  };
  const outcomes = [
    {},
    { provided: [{ kind: 'ReferenceGrant', name: '*', namespace: 'bank' }] },
    { unseen: [chart] },
  ].map((rest) =>
    describeTrace(simulate(cluster(resources, {}, rest), requestFor(`http://${HOST}/`))),
  );
  expect(outcomes).toEqual(['an error 500', 'bank/pay:80', 'bank/pay:80']);
});
