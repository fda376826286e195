import { RULES } from '@ws-shared/rules';
import { checkSnapshot } from './declared.js';
import { describe, expect, it } from 'vitest';
import {
  gateway,
  GATEWAY_API,
  httpRoute,
  ingress,
  object,
  rule,
  toService,
} from '../../routing/test/manifests.js';
import { clusterOf } from './objects.js';

const HOST = 'app.example.com';

function run(id, resources, environment?) {
  const units = Object.fromEntries(resources.map((resource, index) => [`o${index}`, [resource]]));
  return checkSnapshot(clusterOf(units, { environment }), {
    rules: RULES.filter((one) => one.id === id),
  });
}
const messages = (...args) => run(...args).findings.map(({ message }) => message);

describe('shadowed-route', () => {
  const exact = (options?) => ingress('exact', [[HOST, 'Exact', '/foo', 'foo']], options);
  const root = (options?) => ingress('root', [[HOST, 'Prefix', '/', 'web']], options);

  it('reports Exact /foo beside Prefix /, with a priority that mends it', () => {
    const [finding, ...rest] = run('shadowed-route', [exact(), root()]).findings;
    expect(rest).toEqual([]);
    expect(finding).toMatchObject({
      severity: 'error',
      unit: 'o0',
      where: { path: ['spec', 'rules', 0, 'http', 'paths', 0] },
      message: expect.stringMatching(
        /^Exact \/foo on app.example.com can never win: Prefix \/ .* of Ingress\/shop\/root/,
      ),
    });
    const [, priority] = /priority: "(\d+)"/.exec(finding.fix);
    expect(messages('shadowed-route', [exact({ router: { priority } }), root()])).toEqual([]);
  });

  it('reports each overlay that builds the object', () => {
    const { findings } = run('shadowed-route', [exact(), exact(), root()]);
    expect(findings.map(({ where }) => where.subject.unit)).toEqual(['o0', 'o1']);
  });

  it.for([
    [
      'a tie',
      [
        ingress('a', [
          [HOST, 'Exact', '/foobar', 'a'],
          [HOST, 'Prefix', '/', 'b'],
        ]),
      ],
      /only by chance/,
    ],
    [
      'a wildcard',
      [exact(), ingress('w', [['*.example.com', 'Prefix', '/f', 'w']])],
      /on \*.example.com/,
    ],
    [
      'a raised priority',
      [ingress('api', [[HOST, 'Prefix', '/api', 'api']]), root({ router: { priority: '100' } })],
      /100 against 45/,
    ],
  ])('reports %s', ([, resources, message]) => {
    expect(messages('shadowed-route', resources)).toEqual([expect.stringMatching(message)]);
  });

  it('follows strictPrefixMatching', () => {
    const resources = [
      ingress('a', [
        [HOST, 'Exact', '/apis', 'a'],
        [HOST, 'Prefix', '/api', 'b'],
      ]),
    ];
    expect(messages('shadowed-route', resources)).toHaveLength(1);
    expect(
      messages('shadowed-route', resources, {
        name: 'lab',
        values: {},
        strictPrefixMatching: true,
      }),
    ).toEqual([]);
  });

  it('compares two classes, which one Traefik serves', () => {
    const resources = [
      exact({ ingressClassName: 'traefik-a' }),
      root({ ingressClassName: 'traefik-b' }),
    ];
    expect(messages('shadowed-route', resources)).toEqual([expect.stringMatching(/can never win/)]);
  });

  it.for([
    ['a long Exact path', [ingress('a', [[HOST, 'Exact', '/long/enough', 'a']]), root()]],
    ['the same backend', [ingress('a', [[HOST, 'Exact', '/foo', 'web']]), root()]],
    ['a win on one entrypoint', [exact(), root({ router: { entrypoints: 'web' } })]],
    ['another scheme', [exact(), root({ router: { tls: 'true' } })]],
    [
      'another controller',
      [exact({ ingressClassName: 'nginx' }), root({ ingressClassName: 'nginx' })],
    ],
    ['a duplicate', [root(), ingress('twin', [[HOST, 'Prefix', '/', 'twin']])]],
    [
      'an HTTPRoute',
      [httpRoute('a', [HOST], [rule('PathPrefix', '/', 'a'), rule('Exact', '/foo', 'b')])],
    ],
  ])('leaves %s alone', ([, resources]) =>
    expect(messages('shadowed-route', resources)).toEqual([]),
  );
});

describe('unserved-backend', () => {
  const bucket = [[HOST, 'Prefix', '/', { resource: { kind: 'Bucket', name: 'files' } }]];
  const mirror = { ...rule('PathPrefix', '/', 'a'), filters: [{ type: 'RequestMirror' }] };

  it.for([
    [ingress('a', bucket), /does not serve Bucket "files"/],
    [
      ingress('a', [[HOST, 'Prefix', '/', 'a']], { defaultBackend: toService('b') }),
      /ignores the defaultBackend/,
    ],
    [httpRoute('a', [HOST, 'b.example.com'], [mirror]), /RequestMirror/],
    [httpRoute('a', [HOST], [{}]), /no backend/],
  ])('warns once (%#)', ([resource, message]) => {
    expect(run('unserved-backend', [resource]).findings).toMatchObject([
      { severity: 'warning', message: expect.stringMatching(message) },
    ]);
  });

  it("leaves a lone default backend and another controller's class alone", () => {
    const resources = [
      ingress('a', [], { defaultBackend: toService('b') }),
      ingress('b', bucket, { ingressClassName: 'gce' }),
    ];
    expect(messages('unserved-backend', resources)).toEqual([]);
  });
});

describe('route-not-admitted', () => {
  const route = (parent = {}) =>
    httpRoute(
      'web',
      [HOST],
      [rule('Exact', '/a', 'a'), rule('Exact', '/b', 'b')],
      [{ name: 'edge', namespace: 'traefik', ...parent }],
    );
  const edge = (listener = {}) =>
    gateway(
      'edge',
      [
        {
          name: 'http',
          protocol: 'HTTP',
          port: 8000,
          allowedRoutes: { namespaces: { from: 'All' } },
          ...listener,
        },
      ],
      'traefik',
    );
  const byLabel = {
    allowedRoutes: { namespaces: { from: 'Selector', selector: { matchLabels: { open: 'yes' } } } },
  };
  const namespace = (labels) => object('v1', 'Namespace', 'shop', {}, { labels });

  it.for([
    [[route({ sectionName: 'https' }), edge()], /no listener "https"/],
    [[route({ port: 80 }), edge()], /no listener on port 80/],
    [[route(), edge({ allowedRoutes: undefined })], /not allow routes from namespace shop/],
    [[route(), edge(byLabel), namespace({})], /not allow routes from namespace shop/],
    [[route(), edge({ hostname: '*.example.org' })], /serves only \*.example.org/],
    [[route(), edge({ protocol: 'TCP' })], /takes no HTTPRoutes/],
  ])('says why, once (%#)', ([resources, message]) => {
    expect(run('route-not-admitted', resources).findings).toMatchObject([
      { where: { path: ['spec', 'parentRefs', 0] }, message: expect.stringMatching(message) },
    ]);
  });

  it('takes on trust what it cannot see', () => {
    expect(messages('route-not-admitted', [route(), edge(byLabel)])).toEqual([]);
    expect(
      messages('route-not-admitted', [route(), edge(byLabel), namespace({ open: 'yes' })]),
    ).toEqual([]);
    expect(run('route-not-admitted', [route()])).toEqual({
      findings: [],
      notChecked: [
        expect.objectContaining({ reason: expect.stringContaining('Gateway traefik/edge') }),
      ],
    });
  });
});

describe('missing-reference-grant', () => {
  const route = httpRoute(
    'web',
    [HOST],
    [{ backendRefs: [{ name: 'pay', namespace: 'bank', port: 80 }] }],
  );
  const grant = (namespace, from, name?) =>
    object(
      GATEWAY_API,
      'ReferenceGrant',
      'grant',
      {
        from: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', namespace: from }],
        to: [{ group: '', kind: 'Service', name }],
      },
      { namespace },
    );

  it.for([
    [['bank', 'shop'], 0],
    [['bank', 'shop', 'pay'], 0],
    [['bank', 'shop', 'other'], 1],
    [['bank', 'other'], 1],
    [['shop', 'shop'], 1],
  ])('with the grant %j gives %i', ([fields, count]) => {
    expect(messages('missing-reference-grant', [route, grant(...fields)])).toHaveLength(count);
  });
});
