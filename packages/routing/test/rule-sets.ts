// Random rule sets and requests, drawn from small pools so that routes often compete.
import fc from 'fast-check';
import { gateway, httpRoute, ingress, toService } from './manifests.js';

export const SERVICES = ['a', 'b', 'c', 'd', 'e', 'f'];
const PATHS = [
  '/',
  '/a',
  '/a/',
  '/ab',
  '/a/b',
  '/a/b/',
  '/abcdefgh',
  '/a/b/c/d',
  '/a.b',
  '/a+b',
  '/A',
];
const PATTERNS = ['/a[a-z]+', '^/a/.*d$', '/(?i)a/b', '/[[:alpha:]]\\.b'];
const REQUEST_PATHS = [
  ...PATHS,
  ...['/abc', '/a/bc', '/a/b/c/d/e', '/abcdefgh/', '/other', '/x/a/b', '/a%2Fb', '/a%2bb'],
  ...[
    '/%61/b',
    '//a//b',
    '/x/../a',
    '/a/./b/',
    '/a/b/.',
    '/a/x/%2e%2e/b',
    '/a?v=1',
    '/a/b?v=2&v=1',
  ],
];

const pick = (...values) => fc.constantFrom(...values);
/** Mostly absent. */
const rarely = (arbitrary, oneIn = 4) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });
const some = (arbitrary, minLength, maxLength) => fc.array(arbitrary, { minLength, maxLength });
const service = pick(...SERVICES);

function ingressOf(domain) {
  const host = pick(
    `app.${domain}`,
    `app.${domain}`,
    `a.${domain}`,
    `*.${domain}`,
    `*.app.${domain}`,
  );
  const oddBackend = pick(toService('a', { number: 81 }), toService('b', { name: 'http' }), {
    resource: { apiGroup: 'example.com', kind: 'Bucket', name: 'files' },
  });
  const backend = fc.tuple(rarely(oddBackend, 8), service).map(([odd, name]) => odd ?? name);
  const plain = fc.tuple(host, pick('Prefix', 'Prefix', 'Exact'), pick(...PATHS), backend);
  const specific = fc.tuple(
    host,
    pick('ImplementationSpecific'),
    pick(undefined, ...PATHS, '/a[a-z]+'),
    backend,
  );
  return fc.record({
    paths: some(fc.oneof(plain, plain, plain, specific), 1, 5),
    options: fc.record({
      ingressClassName: pick(undefined, 'traefik', 'traefik', 'traefik', 'traefik', 'other'),
      defaultBackend: rarely(
        service.map((name) => toService(name)),
        10,
      ),
      router: fc.record({
        entrypoints: rarely(pick('web', 'websecure', 'internal', 'web, internal'), 3),
        tls: rarely(pick('true', 'true', 'false')),
        priority: rarely(pick('0', '1', '50', '55', '1000', '10330')),
        pathmatcher: rarely(pick('Path', 'PathRegexp'), 8),
        middlewares: rarely(pick('no-provider'), 25),
        prioritty: rarely(pick('1'), 25),
      }),
    }),
  });
}

function httpRouteOf(domain) {
  const path = fc.oneof(
    {
      arbitrary: fc.record({
        type: pick('PathPrefix', 'PathPrefix', 'Exact'),
        value: pick(...PATHS),
      }),
      weight: 7,
    },
    {
      arbitrary: fc.record({ type: pick('RegularExpression'), value: pick(...PATTERNS) }),
      weight: 1,
    },
  );
  const match = fc.record({
    path,
    method: rarely(pick('POST'), 8),
    headers: rarely(
      pick(
        [{ name: 'X-Canary', value: 'on' }],
        [{ type: 'RegularExpression', name: 'x-canary', value: '^o' }],
      ),
      8,
    ),
    queryParams: rarely(pick([{ name: 'v', value: '1' }]), 8),
  });
  const toBackend = fc
    .record({
      name: service,
      port: pick(80, 80, 80, 80, 80, 81),
      namespace: rarely(pick('bank'), 6),
    })
    .map((backend) => ({ backendRefs: [backend] }));
  const odd = pick(
    {},
    {
      filters: [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https', statusCode: 301 } }],
    },
    {
      filters: [{ type: 'RequestMirror', requestMirror: { backendRef: { name: 'a', port: 80 } } }],
    },
    {
      backendRefs: [
        { name: 'a', port: 80, weight: 0 },
        { name: 'b', port: 80 },
      ],
    },
  );
  const hosts = [`app.${domain}`, `a.${domain}`, `*.${domain}`, `*.app.${domain}`, '*.example.com'];
  return fc.record({
    hostnames: fc.subarray(hosts, { maxLength: 2 }),
    sectionName: rarely(pick('http', 'https', 'inside', 'none'), 3),
    rules: some(
      fc
        .tuple(some(match, 1, 2), rarely(odd, 6), toBackend)
        .map(([matches, special, usual]) => ({ matches, ...(special ?? usual) })),
      2,
      8,
    ),
  });
}

/** Every object is in namespace `shop`, but the Gateways, which are in `edge`. */
function gatewayOf(name, domain, ports) {
  const byLabel = (team) => ({ from: 'Selector', selector: { matchLabels: { team } } });
  const listener = (own) =>
    fc
      .record({
        hostname: rarely(pick(`app.${domain}`), 6),
        namespaces: rarely(pick(byLabel('shop'), byLabel('bank'), { from: 'Same' })),
      })
      .map(({ hostname = `*.${domain}`, namespaces = { from: 'All' } }) => ({
        ...own,
        hostname,
        allowedRoutes: { namespaces },
      }));
  const tls = { certificateRefs: [{ name: 'certificate' }] };
  return fc
    .tuple(
      listener({ name: 'http', protocol: 'HTTP', port: ports.web }),
      listener({ name: 'https', protocol: 'HTTPS', port: ports.websecure, tls }),
      listener({ name: 'inside', protocol: 'HTTP', port: ports.internal }),
    )
    .map((listeners) => gateway(name, listeners, 'edge'));
}

/** The objects and requests of one domain. `kinds` holds `Ingress`, `HTTPRoute` or both. */
export function ruleSet(name, kinds, ports, requestCount) {
  const domain = `${name}.example.com`;
  const ingresses = some(ingressOf(domain), 4, 7).map((list) =>
    list.map(({ paths, options }, index) => ingress(`${name}-i${index}`, paths, options)),
  );
  const httpRoutes = fc
    .tuple(gatewayOf(name, domain, ports), some(httpRouteOf(domain), 3, 4))
    .map(([parent, list]) => [
      parent,
      ...list.map(({ hostnames, rules, sectionName }, index) =>
        httpRoute(`${name}-r${index}`, hostnames, rules, [
          { name, namespace: 'edge', sectionName },
        ]),
      ),
    ]);
  const request = fc
    .record({
      entrypoint: pick('web', 'websecure', 'internal'),
      hasOtherScheme: rarely(pick(true), 8),
      prefix: rarely(pick('APP.', 'a.', 'a.', 'b.', 'x.app.', 'x.y.app.', ''), 2),
      path: pick(...REQUEST_PATHS),
      method: pick('GET', 'GET', 'POST'),
      headers: pick({}, {}, { 'x-canary': 'on' }, { 'x-canary': 'off' }),
    })
    .map(({ entrypoint, hasOtherScheme = false, prefix = 'app.', path, ...options }) => ({
      entrypoint,
      url: `${(entrypoint === 'websecure') === hasOtherScheme ? 'http' : 'https'}://${prefix}${domain}${path}`,
      ...options,
    }));
  return fc.record({
    resources: fc
      .tuple(...kinds.map((kind) => (kind === 'Ingress' ? ingresses : httpRoutes)))
      .map((lists) => lists.flat()),
    requests: fc.array(request, { minLength: requestCount, maxLength: requestCount }),
  });
}
