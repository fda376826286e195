// Random clusters that use every route kind, middleware and fault, and requests to them.
import fc from 'fast-check';
import {
  GATEWAY_API,
  gateway,
  httpRoute,
  ingress,
  ingressRoute,
  middleware,
  object,
  TRAEFIK_API,
} from './manifests.js';

export const PASSWORD = `Basic ${btoa('user:secret')}`;
export const CLIENTS = ['127.0.0.1', '127.0.0.2'];
const SERVICE = 'traefik.ingress.kubernetes.io/service.';

const pick = (...values) => fc.constantFrom(...values);
/** Mostly `usual`. */
const mostly = (usual, odd, oneIn) =>
  fc.oneof({ arbitrary: usual, weight: oneIn - 1 }, { arbitrary: odd, weight: 1 });
const rarely = (arbitrary, oneIn) => mostly(fc.constant(undefined), arbitrary, oneIn);
const some = (arbitrary, minLength, maxLength) => fc.array(arbitrary, { minLength, maxLength });

const working = (authAddress) => ({
  strip: { stripPrefix: { prefixes: ['/a/b', '/a'] } },
  'strip-first': { stripPrefix: { prefixes: ['/a', '/a/b'], forceSlash: true } },
  'strip-regex': { stripPrefixRegex: { regex: ['/b', '/[a-z]+/?'] } },
  add: { addPrefix: { prefix: '/a' } },
  replace: { replacePath: { path: '/new%2Fpath' } },
  'replace-regex': {
    replacePathRegex: { regex: '/a(?P<rest>[^/]*)', replacement: '/x${rest}/$1y' },
  },
  'replace-empty': { replacePathRegex: { regex: 'b*', replacement: '/' } },
  secure: { redirectScheme: { scheme: 'https' } },
  'secure-port': { redirectScheme: { scheme: 'https', port: '8443', permanent: true } },
  move: {
    redirectRegex: {
      regex: '^(https?)://([^/]+)/a/(.*)',
      replacement: '${1}://${2}/moved/${3}',
      permanent: true,
    },
  },
  office: { ipAllowList: { sourceRange: ['127.0.0.2/32', '10.0.0.0/8'] } },
  'old-office': { ipWhiteList: { sourceRange: ['127.0.0.1'] } },
  hidden: { ipAllowList: { sourceRange: ['127.0.0.0/31'], rejectStatusCode: 404 } },
  proxied: { ipAllowList: { sourceRange: ['10.0.0.0/8'], ipStrategy: { depth: 1 } } },
  password: { basicAuth: { secret: 'users' } },
  digest: { digestAuth: { secret: 'digests' } },
  sso: { forwardAuth: { address: authAddress } },
  canary: { headers: { customRequestHeaders: { 'X-Canary': 'on' } } },
  zip: { compress: {} },
  both: { chain: { middlewares: [{ name: 'strip' }, { name: 'add' }, { name: 'canary' }] } },
  nested: { chain: { middlewares: [{ name: 'both' }, { name: 'replace-regex' }] } },
});

const BROKEN = {
  nobody: { ipAllowList: { sourceRange: [] } },
  'bad-range': { ipAllowList: { sourceRange: ['10.0.0.0/33'] } },
  'no-secret': { basicAuth: { secret: 'gone' } },
  lookahead: { redirectRegex: { regex: '^(?!x)', replacement: 'x' } },
  itself: { chain: { middlewares: [{ name: 'add' }, { name: 'itself' }] } },
  'two-types': { compress: {}, addPrefix: { prefix: '/a' } },
  'no-headers': { headers: {} },
  'no-type': {},
  'no-plugin': { plugin: { absent: { on: true } } },
  'gone-link': { chain: { middlewares: [{ name: 'gone' }] } },
  'far-link': { chain: { middlewares: [{ name: 'far', namespace: 'bank' }] } },
  'dot.ted': { addPrefix: { prefix: '/dotted' } },
};

/** What every set refers to. All Services have one port, each on an address of its own. */
export function foundation({ port, authAddress, certificate }) {
  const clusterWide = (apiVersion, kind, name, spec) =>
    object(apiVersion, kind, name, spec, { namespace: undefined });
  const service = ([name, namespace = 'shop', annotations = {}, extra = {}], index) =>
    object(
      'v1',
      'Service',
      name,
      { clusterIP: `127.1.7.${index + 1}`, ports: [{ name: 'http', port, ...extra }] },
      // Traefik 2 reads Endpoints, which may not hold a loopback address.
      { namespace, annotations: { [`${SERVICE}nativelb`]: 'true', ...annotations } },
    );
  const to = (name, extra = {}) => ({ name, port, nativeLB: true, ...extra });
  const nested = (name) => ({ name, kind: 'TraefikService' });
  const secret = (name, stringData) => ({ ...object('v1', 'Secret', name), stringData });
  return [
    ...['shop', 'bank', 'shop-x'].map((name) => clusterWide('v1', 'Namespace', name)),
    ...['traefik', 'traefik-b'].map((name) =>
      clusterWide('networking.k8s.io/v1', 'IngressClass', name, {
        controller: 'traefik.io/ingress-controller',
      }),
    ),
    clusterWide(GATEWAY_API, 'GatewayClass', 'traefik', {
      controllerName: 'traefik.io/gateway-controller',
    }),
    ...[
      ...['a', 'b', 'c', 'd', 'x-a'].map((name) => [name]),
      ['far', 'bank'],
      ['a', 'shop-x'],
      ['unreadable', 'shop', { [`${SERVICE}passhostheader`]: 'yes' }],
      ['prefixed', 'shop', { [`${SERVICE}middlewares`]: 'shop-add@kubernetescrd' }],
      ['odd-protocol', 'shop', {}, { appProtocol: 'http2' }],
    ].map(service),
    object('v1', 'Service', 'outside', {
      type: 'ExternalName',
      externalName: '127.0.0.1',
      ports: [{ name: 'http', port }],
    }),
    secret('users', { users: 'user:{SHA}5en6G6MezRroT3XKqkdPOmY/BfQ=' }),
    secret('digests', { users: 'user:traefik:00000000000000000000000000000000' }),
    secret('nginx-users', { auth: 'user:{SHA}5en6G6MezRroT3XKqkdPOmY/BfQ=' }),
    clusterWide('networking.k8s.io/v1', 'IngressClass', 'nginx', {
      controller: 'k8s.io/ingress-nginx',
    }),
    ingress(
      'nginx-loaded',
      [['nginx.example.com', 'Prefix', '/', { service: { name: 'a', port: { number: port } } }]],
      { ingressClassName: 'nginx' },
    ),
    secret('certificate', certificate),
    ...Object.entries({ ...working(authAddress), ...BROKEN }).map(([name, spec]) =>
      middleware(name, spec),
    ),
    object(
      TRAEFIK_API,
      'Middleware',
      'far',
      { addPrefix: { prefix: '/far' } },
      { namespace: 'bank' },
    ),
    object('traefik.containo.us/v1alpha1', 'Middleware', 'old', { addPrefix: { prefix: '/old' } }),
    object(TRAEFIK_API, 'TLSOption', 'modern', { minVersion: 'VersionTLS12' }),
    object(TRAEFIK_API, 'ServersTransport', 'patient', { maxIdleConnsPerHost: 5 }),
    ...Object.entries({
      split: { weighted: { services: [to('a', { weight: 0 }), to('b', { weight: 2 }), to('c')] } },
      mirror: { mirroring: { ...to('d'), mirrors: [to('a', { percent: 0 })] } },
      outer: { weighted: { services: [nested('mirror')] } },
      'gone-member': { weighted: { services: [to('a'), to('gone', { weight: 0 })] } },
      circle: { weighted: { services: [nested('circle')] } },
    }).map(([name, spec]) => object(TRAEFIK_API, 'TraefikService', name, spec)),
    ingress('collides', [
      ['collides.example.com', 'Prefix', '/', { service: { name: 'a', port: { number: port } } }],
    ]),
  ].map((resource) =>
    resource.metadata.name === 'collides'
      ? { ...resource, metadata: { name: 'collides', namespace: 'shop-x' } }
      : resource,
  );
}

const PATHS = ['/', '/', '/a', '/a/', '/ab', '/a/b', '/b', '/A'];
const REQUEST_PATHS = [
  ...PATHS,
  '/a',
  '/a/b/',
  '/a/b/c',
  '/a/12',
  '/abc',
  '/b/a',
  '/a%2Fb',
  '/%61/b',
  '//a//b',
  '/x/../a',
  '/a/b%20c',
  '/a?v=1',
  '/a/b?v=2&v=1',
  '/?v',
  '/other',
];

const middlewareName = mostly(
  pick(...Object.keys(working())),
  pick(...Object.keys(BROKEN), 'gone', 'old'),
  7,
);
const serviceName = mostly(
  pick('a', 'b', 'c', 'd'),
  pick('gone', 'outside', 'unreadable', 'prefixed', 'odd-protocol', 'x-a'),
  7,
);
const entrypoints = rarely(
  pick(['web'], ['websecure'], ['internal'], ['web', 'websecure'], ['nowhere'], ['nowhere', 'web']),
  3,
);

function rules(domain) {
  const host = mostly(
    pick(
      ...['app', 'app', 'app', 'APP', 'a'].map((label) => `Host(\`${label}.${domain}\`)`),
      `(host(\`a.${domain}\`) || HOST("app.${domain}"))`,
    ),
    pick(
      `Host(\`*.${domain}\`)`,
      `Host(\`app.${domain}\`, \`a.${domain}\`)`,
      `HostRegexp(\`^.+\\.${domain.replaceAll('.', '\\.')}$\`)`,
      `HostRegexp(\`pp\\.${domain}\`)`,
      `HostRegexp(\`{name:[a-z]+}.${domain}\`)`,
      `HostRegexp(\`{name:(app|b)}.${domain}\`)`,
    ),
    4,
  );
  const path = pick(...PATHS);
  const leaf = fc.oneof(
    { arbitrary: path.map((one) => `PathPrefix(\`${one}\`)`), weight: 5 },
    { arbitrary: path.map((one) => `Path("${one}")`), weight: 2 },
    {
      arbitrary: pick(
        ...[
          'PathRegexp(`^/a/[0-9]+$`)',
          'PathRegexp(`(?i)/b`)',
          'Path(`/a/{id:[0-9]+}`)',
          'PathPrefix(`/{first}/b`, `/ab`)',
        ],
        ...[
          'Method(`post`)',
          'Method(`GET`, `HEAD`)',
          'ClientIP(`127.0.0.2`)',
          'ClientIP(`127.0.0.0/31`)',
        ],
        ...[
          'Header(`x-canary`, `on`)',
          'HeaderRegexp(`X-Canary`, `^o`)',
          'Headers(`X-Canary`, `on`)',
          'HeadersRegexp(`X-Canary`, `f+`)',
        ],
        ...[
          'Query(`v`, `1`)',
          'Query(`v`)',
          'Query(`v=1`)',
          'Query(`v={n:[0-9]}`)',
          'QueryRegexp(`v`, `[12]`)',
        ],
      ),
      weight: 4,
    },
  );
  const term = fc.oneof(
    { arbitrary: leaf, weight: 5 },
    { arbitrary: leaf.map((one) => `!${one}`), weight: 1 },
    {
      arbitrary: fc
        .tuple(pick('', '!'), leaf, pick('||', '&&'), leaf)
        .map(([not, a, by, b]) => `${not}(${a} ${by} ${b})`),
      weight: 2,
    },
  );
  const joint = mostly(pick(' && '), pick('&&', ' &&\n  ', ' /* and */ && ', '\n && ', ' & '), 6);
  const broken = pick(
    "Path('/a')",
    'Path(`a`)',
    'pAth(`/a`)',
    'PathRegexp("\\.")',
    'PathRegexp(`(`)',
    'Path()',
    '(Path(`/a`)',
    'Path(`/a`,)',
  );
  return {
    root: fc
      .tuple(host, joint, some(mostly(term, broken, 16), 0, 2))
      .map(([first, by, rest]) => [first, ...rest].join(by)),
    child: term,
  };
}

function ingressRoutes(name, domain, port) {
  const service = fc.oneof(
    { arbitrary: serviceName.map((one) => ({ name: one, port, nativeLB: true })), weight: 10 },
    {
      arbitrary: pick(
        'split',
        'mirror',
        'outer',
        'split',
        'gone-member',
        'circle',
        'gone',
        'noop@internal',
      ).map((one) => ({ name: one, kind: 'TraefikService' })),
      weight: 2,
    },
    {
      arbitrary: pick(
        { port: 'http' },
        { port: 1 },
        { name: 'far', namespace: 'bank' },
        { weight: 0 },
        { serversTransport: 'patient' },
        { serversTransport: 'gone' },
        { middlewares: [{ name: 'add' }] },
      ).map((odd) => ({ name: 'a', port, nativeLB: true, ...odd })),
      weight: 2,
    },
  );
  // Lists of several share one definition of each Service, so its settings must not differ.
  const member = service.filter(
    ({ serversTransport, middlewares }) => !serversTransport && !middlewares,
  );
  const reference = mostly(
    middlewareName.map((one) => ({ name: one })),
    pick({ name: 'far', namespace: 'bank' }, { name: 'shop-add@kubernetescrd' }),
    12,
  );
  const route = (match) =>
    fc.record({
      match,
      kind: pick('Rule'),
      syntax: rarely(pick('v2', 'v2', 'v3'), 5),
      priority: rarely(pick(-1, 1, 50, 55, 1000), 4),
      middlewares: some(reference, 0, 2),
      services: mostly(some(service, 1, 1), some(member, 0, 2), 6),
    });
  const { root, child } = rules(domain);
  const tls = rarely(
    mostly(
      pick({}),
      pick(
        { options: { name: 'modern' } },
        { options: { name: 'gone' } },
        { certResolver: 'gone' },
      ),
      3,
    ),
    4,
  );
  const roots = some(
    fc.record({
      routes: some(route(root), 1, 3),
      entryPoints: entrypoints,
      tls,
      ingressClassName: rarely(pick('traefik', 'other'), 8),
    }),
    2,
    4,
  );
  // Before Traefik 3.6 a child stands by itself, so it must not take the requests of other sets.
  const own = child.map((one) => `HostRegexp(\`${domain}\`) && ${one}`);
  const children = some(
    fc.record({
      routes: some(route(own), 1, 3),
      parentRefs: mostly(
        pick([{ name: `${name}-t0` }]),
        pick([{ name: 'gone' }], [{ name: `${name}-c0` }]),
        4,
      ),
      entryPoints: rarely(pick(['nowhere']), 8),
    }),
    0,
    2,
  );
  return fc
    .tuple(roots, children)
    .map(([first, second]) => [
      ...first.map(({ routes, ...spec }, index) => ingressRoute(`${name}-t${index}`, routes, spec)),
      ...second.map(({ routes, ...spec }, index) =>
        ingressRoute(`${name}-c${index}`, routes, spec),
      ),
    ]);
}

function ingresses(name, domain, port) {
  const backend = fc
    .tuple(serviceName, mostly(pick({ number: port }), pick({ name: 'http' }, { number: 1 }), 6))
    .map(([one, own]) => ({ service: { name: one, port: own } }));
  const path = fc.tuple(
    pick(`app.${domain}`, `app.${domain}`, `a.${domain}`, `*.${domain}`),
    pick('Prefix', 'Prefix', 'Exact', 'ImplementationSpecific'),
    pick(...PATHS),
    backend,
  );
  const reference = mostly(
    middlewareName.map((one) => `shop-${one.replace('.', '-')}@kubernetescrd`),
    pick('bank-far@kubernetescrd', 'add', ''),
    12,
  );
  const options = fc.record({
    ingressClassName: rarely(pick('traefik', 'traefik-b'), 3),
    router: fc.record({
      entrypoints: entrypoints.map((names) => names?.join()),
      tls: rarely(pick('true'), 5),
      'tls.options': rarely(
        pick('shop-modern@kubernetescrd', 'shop-gone@kubernetescrd', 'modern'),
        20,
      ),
      priority: rarely(pick('1', '50', '55', '1000'), 5),
      rulesyntax: rarely(pick('v2'), 8),
      pathmatcher: rarely(pick('Path', 'PathRegexp'), 8),
      middlewares: rarely(
        some(reference, 1, 2).map((names) => names.join(', ')),
        2,
      ),
    }),
  });
  return some(
    fc.tuple(some(path, 1, 3), options, rarely(pick('traefik', 'traefik-b'), 6)),
    1,
    3,
  ).map((list) =>
    list.map(([paths, own, annotated], index) => {
      const made = ingress(`${name}-i${index}`, paths, own);
      if (annotated && !own.ingressClassName)
        made.metadata.annotations['kubernetes.io/ingress.class'] = annotated;
      return made;
    }),
  );
}

/** Stands for the address of the authentication service, which starts later. */
export const AUTH_ADDRESS = 'http://login.invalid';

function nginxIngresses(name, domain, port) {
  const backend = fc
    .tuple(serviceName, mostly(pick({ number: port }), pick({ name: 'http' }, { number: 1 }), 8))
    .map(([one, own]) => ({ service: { name: one, port: own } }));
  const path = fc
    .tuple(
      pick(`app.${domain}`, `app.${domain}`, `a.${domain}`, `*.${domain}`),
      mostly(
        fc.tuple(pick('Prefix', 'Prefix', 'Exact', 'ImplementationSpecific'), pick(...PATHS)),
        fc.tuple(
          mostly(pick('ImplementationSpecific'), pick('Prefix'), 5),
          pick('/a(/|$)(.*)', '/a/[0-9]+', '/(?!a)'),
        ),
        6,
      ),
      backend,
    )
    .map((parts) => parts.flat());
  const annotation = pick(
    { 'auth-url': AUTH_ADDRESS },
    { 'auth-url': AUTH_ADDRESS, 'enable-global-auth': 'false' },
    { 'enable-global-auth': 'false' },
    ...['nginx-users', 'shop/nginx-users', 'gone', 'bank/far'].map((secret) => ({
      'auth-type': 'basic',
      'auth-secret': secret,
    })),
    { 'auth-type': 'Basic', 'auth-secret': 'nginx-users' },
    { 'whitelist-source-range': '127.0.0.2/32, 10.0.0.0/8' },
    { 'allowlist-source-range': '127.0.0.1' },
    { 'allowlist-source-range': '10.0.0.0/33' },
    { 'ssl-redirect': 'false' },
    { 'force-ssl-redirect': 'True' },
    { 'use-regex': 'true' },
    ...['/', '/new/$2', 'https://new.example.com/x'].map((to) => ({ 'rewrite-target': to })),
    { 'app-root': '/a' },
    { 'permanent-redirect': 'https://new.example.com/', 'permanent-redirect-code': '308' },
    { 'temporal-redirect': 'https://soon.example.com/' },
    { 'server-alias': `${name}.example.org, a.${domain}` },
    { 'configuration-snippet': 'more_set_headers "X-A: b";' },
  );
  const one = fc.tuple(
    some(path, 1, 3),
    some(annotation, 0, 2),
    rarely(pick([{ secretName: 'certificate' }]), 3),
    mostly(pick('field'), pick('annotation'), 5),
  );
  return some(one, 2, 3).map((list) =>
    list.map(([paths, annotations, tls, classBy], index) => {
      const made = ingress(`${name}-n${index}`, paths, {
        tls,
        ingressClassName: classBy === 'field' ? 'nginx' : undefined,
      });
      for (const [key, value] of annotations.flatMap(Object.entries))
        made.metadata.annotations[`nginx.ingress.kubernetes.io/${key}`] = value;
      if (classBy === 'annotation')
        made.metadata.annotations['kubernetes.io/ingress.class'] = 'nginx';
      return made;
    }),
  );
}

function httpRoutes(name, domain, port, ports) {
  const prefix = (value) => ({ type: 'ReplacePrefixMatch', replacePrefixMatch: value });
  const full = { type: 'ReplaceFullPath', replaceFullPath: '/full' };
  const extension = middlewareName.map((one) => ({
    type: 'ExtensionRef',
    extensionRef: { group: 'traefik.io', kind: 'Middleware', name: one },
  }));
  const rewrite = pick(
    { path: prefix('/new') },
    { path: prefix('/') },
    { path: full },
    { hostname: 'inner.example.com' },
  ).map((urlRewrite) => ({ type: 'URLRewrite', urlRewrite }));
  const redirect = pick(
    { scheme: 'https' },
    { scheme: 'https', port: 8443, statusCode: 301 },
    { hostname: 'new.example.com', path: prefix('/new') },
    { path: full },
    { scheme: 'https', statusCode: 308 },
  ).map((requestRedirect) => ({ filters: [{ type: 'RequestRedirect', requestRedirect }] }));
  const backend = mostly(
    serviceName.map((one) => ({ name: one, port })),
    pick(
      { name: 'a', port: 1 },
      { name: 'far', namespace: 'bank', port },
      ...['split', 'gone'].map((one) => ({
        name: one,
        group: 'traefik.io',
        kind: 'TraefikService',
      })),
    ),
    8,
  );
  const mirror = { type: 'RequestMirror', requestMirror: { backendRef: { name: 'a', port } } };
  const forward = fc.record({
    filters: fc
      .tuple(rarely(extension, 2), rarely(rewrite, 3), rarely(pick(mirror), 25))
      .map((all) => all.filter(Boolean)),
    backendRefs: mostly(some(backend, 1, 1), some(backend, 0, 2), 5),
  });
  const rule = fc
    .tuple(pick(...PATHS), mostly(forward, redirect, 5))
    .map(([value, action]) => ({ matches: [{ path: { type: 'PathPrefix', value } }], ...action }));
  const listener = (own) => ({ hostname: `*.${domain}`, ...own });
  const listeners = fc.tuple(
    mostly(pick(ports.web), pick(81, ports.websecure), 6).map((own) =>
      listener({ name: 'http', protocol: 'HTTP', port: own }),
    ),
    mostly(
      pick({ name: 'certificate' }),
      pick({ name: 'gone' }, { name: 'certificate', namespace: 'bank' }),
      5,
    ).map((secret) =>
      listener({
        name: 'https',
        protocol: 'HTTPS',
        port: ports.websecure,
        tls: { certificateRefs: [secret] },
      }),
    ),
  );
  const route = fc.tuple(
    pick([`app.${domain}`], [`a.${domain}`], [`b.${domain}`], []),
    some(rule, 1, 3),
    mostly(
      pick({ name }),
      pick({ name, sectionName: 'http' }, { name, sectionName: 'none' }, { name: 'gone' }),
      5,
    ),
  );
  return fc.tuple(listeners, some(route, 1, 2)).map(([own, list]) => [
    gateway(name, own),
    // A route whose Gateway is absent keeps to its own domain too.
    ...list.map(([hosts, all, parent], index) =>
      httpRoute(`${name}-r${index}`, hosts.length > 0 ? hosts : [`*.${domain}`], all, [parent]),
    ),
  ]);
}

/** The objects and requests of one domain. `port` is the Services', and `ports` the entrypoints'. */
export function traefikSet(name, kinds, { port, ports }, requestCount) {
  const domain = `${name}.example.com`;
  const readers = {
    Ingress: ingresses,
    IngressRoute: ingressRoutes,
    HTTPRoute: httpRoutes,
    nginx: nginxIngresses,
  };
  const request = fc
    .record({
      entrypoint: pick('web', 'web', 'websecure', 'websecure', 'internal'),
      hasOtherScheme: rarely(pick(true), 8),
      label: mostly(pick('app', 'app', 'a'), pick('b', 'x.app', 'APP'), 5),
      path: pick(...REQUEST_PATHS),
      method: pick('GET', 'GET', 'GET', 'POST'),
      from: pick(...CLIENTS),
      headers: fc
        .tuple(
          rarely(pick({ 'x-canary': 'on' }, { 'x-canary': 'off' }), 3),
          rarely(pick({ authorization: PASSWORD }), 2),
          rarely(pick({ 'x-forwarded-for': '10.1.1.1' }, { 'x-forwarded-proto': 'https' }), 4),
        )
        .map((all) => Object.assign({}, ...all)),
    })
    .map(({ entrypoint, hasOtherScheme = false, label, path, ...options }) => ({
      entrypoint,
      url: `${(entrypoint === 'websecure') === hasOtherScheme ? 'http' : 'https'}://${label}.${domain}${path}`,
      ...options,
    }));
  return fc.record({
    resources: fc
      .tuple(...kinds.map((kind) => readers[kind](name, domain, port, ports)))
      .map((lists) => JSON.parse(JSON.stringify(lists.flat()))),
    requests: some(request, requestCount, requestCount),
  });
}
