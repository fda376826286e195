import { describe, expect, test } from 'vitest';
import { RULES } from '../../src/index.js';
import { checkSnapshot } from '../declared.js';
import { clusterOf, ingress, ISSUER, ROUTER } from '../objects.js';

const rules = RULES.filter(({ id }) => /^(tls-|issuer-|certificate-)/.test(id));
const HOST = 'shop.example.com';

const object = (apiVersion, kind, name, namespace, spec, annotations) => ({
  apiVersion,
  kind,
  metadata: { name, namespace, annotations },
  spec,
});
const issuer = (spec = { ca: {} }, kind = 'ClusterIssuer', namespace = undefined) =>
  object('cert-manager.io/v1', kind, 'letsencrypt', namespace, spec);
const certificate = (dnsNames, { name = 'cert', namespace = 'shop', ...spec } = {}) =>
  object('cert-manager.io/v1', 'Certificate', name, namespace, {
    secretName: 'tls',
    dnsNames,
    issuerRef: { name: 'letsencrypt', kind: 'ClusterIssuer' },
    ...spec,
  });
const tls = [{ hosts: [HOST], secretName: 'tls' }];
const web = (options) => ingress('web', { tls, ...options });
const asking = (options) => web({ annotations: ISSUER, ...options });
const store = (secretName) =>
  object('traefik.io/v1alpha1', 'TLSStore', 'default', 'traefik', {
    defaultCertificate: { secretName },
  });
const wildcard = certificate(['*.example.com'], { namespace: 'traefik', secretName: 'wildcard' });
const ingressRoute = (spec, annotations) =>
  object(
    'traefik.io/v1alpha1',
    'IngressRoute',
    'web',
    'shop',
    { routes: [{ match: `Host(\`${HOST}\`)`, services: [{ name: 'web', port: 80 }] }], ...spec },
    annotations,
  );
const gateway = (listener) =>
  object(
    'gateway.networking.k8s.io/v1',
    'Gateway',
    'public',
    'shop',
    {
      gatewayClassName: 'traefik',
      listeners: [
        {
          name: 'https',
          port: 8443,
          protocol: 'HTTPS',
          hostname: HOST,
          tls: { certificateRefs: [{ name: 'tls' }] },
          ...listener,
        },
      ],
    },
    ISSUER,
  );
const chart = (rest) => ({
  unit: 'chart',
  cause: 'chart',
  reason: 'its chart was not rendered',
  file: 'app.yaml',
  line: 1,
  namespace: 'shop',
  names: [],
  ...rest,
});

const cluster = (resources, options) =>
  clusterOf(
    { app: resources, issuers: options?.issuers ?? [issuer()] },
    { isDeployed: true, ...options },
  );
const run = (resources, options) => checkSnapshot(cluster(resources, options), { rules });
const verdicts = (...args) =>
  run(...args).findings.map(({ severity, rule }) => `${severity} ${rule}`);

describe('a healthy route', () => {
  const copied = {
    annotations: {
      'reflector.v1.k8s.emberstack.com/reflection-allowed': 'true',
      'reflector.v1.k8s.emberstack.com/reflection-auto-enabled': 'true',
    },
  };
  test.each([
    ['an annotation', [asking()]],
    ['a Certificate', [web(), certificate([HOST])]],
    [
      'a Certificate named after the Secret, beside an annotation',
      [asking(), certificate([HOST], { name: 'tls' })],
    ],
    [
      'a wildcard that spec.tls does not list',
      [web({ hosts: [HOST, 'b.example.com'] }), certificate(['*.example.com'])],
    ],
    [
      'a reflected Certificate',
      [web(), certificate([HOST], { namespace: 'certs', secretTemplate: copied })],
    ],
    [
      'an ExternalSecret',
      [web(), object('external-secrets.io/v1', 'ExternalSecret', 'tls', 'shop', {})],
    ],
    ['a SealedSecret', [web(), object('bitnami.com/v1alpha1', 'SealedSecret', 'tls', 'shop', {})]],
    ['the default TLSStore', [ingressRoute({ tls: {} }), store('wildcard'), wildcard]],
    [
      'a resolver',
      [
        ingressRoute({ tls: { certResolver: 'le' } }),
        store('tls'),
        certificate(['a.example.org'], { namespace: 'traefik' }),
      ],
    ],
    ['a Gateway', [gateway()]],
  ])('with %s has no finding', (_, resources) => {
    expect(run(resources).findings).toEqual([]);
  });

  test('whose Secret a chart may make is listed as not checked', () => {
    const { findings, notChecked } = run([web(), wildcard], { unseen: [chart()] });
    expect(findings).toEqual([]);
    expect(notChecked).toContainEqual(
      expect.objectContaining({
        rule: 'tls-secret-not-found',
        where: expect.objectContaining({ path: ['spec', 'tls', 0, 'secretName'] }),
      }),
    );
  });
});

describe('a missing Secret', () => {
  test('is an error when it is made in another namespace, or the change took it away', () => {
    expect(run([web(), certificate([HOST], { namespace: 'blog' })]).findings).toMatchObject([
      {
        rule: 'tls-secret-not-found',
        severity: 'error',
        message: 'Secret tls is in namespace blog, but is looked for in shop',
      },
    ]);
    const before = cluster([web(), certificate([HOST])]);
    expect(verdicts([web()], { before })).toEqual(['error tls-secret-not-found']);
  });

  test('is an error when the change misspells its name', () => {
    const misspelt = web({ tls: [{ hosts: [HOST], secretName: 'tsl' }] });
    const before = cluster([web(), certificate([HOST])]);
    expect(run([misspelt, certificate([HOST])], { before }).findings).toMatchObject([
      {
        rule: 'tls-secret-not-found',
        severity: 'error',
        takesDown: [{ url: expect.stringContaining(HOST) }],
      },
    ]);
  });

  test('is a warning when it is merely absent, or another certificate serves the host', () => {
    expect(verdicts([web(), wildcard])).toEqual(['warning tls-secret-not-found']);
    const named = web({ tls: [{ hosts: [HOST], secretName: 'wildcard' }] });
    expect(run([named, wildcard, store('wildcard')]).findings).toMatchObject([
      {
        severity: 'warning',
        message: expect.stringContaining('serves Secret traefik/wildcard in its place'),
      },
    ]);
  });
});

describe('an issuer', () => {
  test.each([
    [
      'an annotation',
      [asking({ annotations: { 'cert-manager.io/issuer': 'letsencrypt' } })],
      'cert-manager.io/cluster-issuer',
    ],
    [
      'an issuerRef without a kind',
      [certificate([HOST], { issuerRef: { name: 'letsencrypt' } })],
      'issuerRef.kind to ClusterIssuer',
    ],
  ])('of the other kind, in %s, is an error', (_, resources, fix) => {
    expect(run(resources).findings).toMatchObject([
      { rule: 'issuer-not-found', severity: 'error', fix: expect.stringContaining(fix) },
    ]);
  });

  test('that is absent is one finding, and an error if the change took it away', () => {
    const users = [asking(), certificate(['a.example.com'], { secretName: 'a' })];
    const issuers = [{ ...issuer(), metadata: { name: 'renamed' } }];
    expect(verdicts(users, { issuers })).toEqual(['warning issuer-not-found']);
    expect(verdicts(users, { issuers, before: cluster(users) })).toEqual([
      'error issuer-not-found',
    ]);
  });

  test('of another group is not checked', () => {
    const { findings, notChecked } = run([
      certificate([HOST], { issuerRef: { name: 'x', kind: 'Issuer', group: 'example.com' } }),
    ]);
    expect([findings.length, notChecked.length]).toEqual([0, 1]);
  });
});

describe('annotations for which cert-manager issues nothing', () => {
  test.each([
    [
      'the secretName tls',
      asking({ tls: [...tls, { hosts: ['b.example.com'], secretName: 'tls' }] }),
    ],
    ['both', asking({ annotations: { ...ISSUER, 'cert-manager.io/issuer': 'ca' } })],
    [
      '"90d" is not a duration',
      asking({ annotations: { ...ISSUER, 'cert-manager.io/duration': '90d' } }),
    ],
    ['no secretName', asking({ tls: [{ hosts: [HOST] }] })],
    ['no hosts', asking({ tls: [{ secretName: 'tls' }] })],
    ['no spec.tls', asking({ tls: undefined })],
  ])('%s', (words, resource) => {
    expect(run([resource]).findings).toMatchObject([
      {
        rule: 'certificate-not-issued',
        severity: 'error',
        message: expect.stringContaining(words),
      },
    ]);
    expect(verdicts([resource, wildcard, store('wildcard')])).toEqual([
      'warning certificate-not-issued',
    ]);
  });

  test('on a listener without a hostname, and on an IngressRoute', () => {
    for (const resource of [gateway({ hostname: undefined }), ingressRoute({}, ISSUER)]) {
      expect(verdicts([resource])).toEqual(['warning certificate-not-issued']);
    }
  });
});

test('a Certificate and an annotation that fill one Secret conflict', () => {
  const twin = { ...gateway(), metadata: { ...gateway().metadata, name: 'internal' } };
  expect(verdicts([gateway(), twin])).toEqual([]);
  expect(verdicts([asking(), certificate([HOST])])).toEqual(
    Array(2).fill('warning tls-secret-conflict'),
  );
  expect(verdicts([asking(), certificate([HOST, 'a.example.com'])])).toEqual(
    Array(2).fill('error tls-secret-conflict'),
  );
});

test('one host in two certificates is a warning, but not one wildcard from one issuer', () => {
  const twice = (name, issuerRef = { name: 'letsencrypt', kind: 'ClusterIssuer' }) => [
    ...[web(), certificate([name])],
    ...[
      ingress('api', { path: '/api', tls: [{ hosts: [HOST], secretName: 'api' }] }),
      certificate([name], { name: 'api', secretName: 'api', issuerRef }),
    ],
  ];
  expect(verdicts(twice(HOST))).toEqual(['warning tls-host-ambiguous']);
  expect(verdicts(twice('*.example.com'))).toEqual([]);
  expect(verdicts(twice('*.example.com', { name: 'staging', group: 'example.com' }))).toEqual([
    'warning tls-host-ambiguous',
  ]);
});

describe('a public CA', () => {
  const acme = (solver, server = 'https://acme-v02.api.letsencrypt.org/directory') => ({
    issuers: [issuer({ acme: { server, solvers: [{ [solver]: {} }] } })],
  });
  test.each([
    [['web.shop.svc.cluster.local'], 'dns01', 'not a public name'],
    [['web'], 'dns01', 'not a public name'],
    [['a_b.example.com'], 'dns01', 'not a valid host name'],
    [['192.168.1.4'], 'dns01', 'private address'],
    [['*.example.com'], 'http01', 'needs a dns01 solver'],
    [['*.example.com', HOST], 'dns01', 'covers it'],
  ])('refuses %j with %s', (names, solver, words) => {
    expect(run([certificate(names)], acme(solver)).findings).toMatchObject([
      { rule: 'certificate-name-refused', message: expect.stringContaining(words) },
    ]);
    expect(verdicts([certificate(names)], acme(solver, 'https://ca.lan/acme'))).toEqual([]);
  });

  test('takes a wildcard beside its domain', () => {
    expect(verdicts([certificate(['example.com', '*.example.com'])], acme('dns01'))).toEqual([]);
  });
});

describe('the certificate that is served', () => {
  test("lacks the host, whatever spec.tls lists, unless another route's has it", () => {
    const lacking = [web(), certificate(['a.example.com'])];
    expect(run(lacking).findings).toMatchObject([
      {
        rule: 'tls-host-uncovered',
        severity: 'error',
        where: { path: ['spec', 'rules', 0, 'host'] },
        message: `${HOST} is not covered by Certificate/shop/cert`,
      },
    ]);
    expect(verdicts([...lacking, wildcard, store('wildcard')])).toEqual([]);
    // A Secret that nothing names is never loaded.
    expect(verdicts([...lacking, wildcard])).toEqual(['error tls-host-uncovered']);
    expect(verdicts([ingressRoute({ tls: { secretName: 'tls' } }), lacking[1]])).toEqual([
      'error tls-host-uncovered',
    ]);
  });

  test("may be the default one in the values of Traefik's chart", () => {
    const values = { tlsStore: { default: { defaultCertificate: { secretName: 'wildcard' } } } };
    const unseen = [
      chart({
        namespace: 'traefik',
        release: { name: 'traefik', chart: 'traefik', version: '40.0.0', values },
      }),
    ];
    const deep = ingress('deep', {
      hosts: ['a.b.example.com'],
      annotations: { [`${ROUTER}tls`]: 'true' },
    });
    expect(run([ingressRoute({ tls: {} }), deep, wildcard], { unseen }).findings).toMatchObject([
      {
        severity: 'warning',
        message: expect.stringMatching(/^a\.b\.example\.com .*default certificate.*one label only/),
      },
    ]);
  });

  test('is lost to every route at once when the TLSStore goes', () => {
    const routes = [
      ingressRoute({ tls: {} }),
      ingress('blog', { hosts: ['blog.example.com'] }),
      wildcard,
    ];
    const { findings } = run(routes, { before: cluster([...routes, store('wildcard')]) });
    expect(findings).toMatchObject([{ rule: 'tls-host-uncovered', severity: 'error' }]);
    expect(findings[0].takesDown).toHaveLength(2);
  });

  test('is not judged when the default one cannot be read', () => {
    const sealed = object('bitnami.com/v1alpha1', 'SealedSecret', 'sealed', 'traefik', {});
    const { findings, notChecked } = run([
      web(),
      certificate(['a.example.com']),
      store('sealed'),
      sealed,
    ]);
    expect([findings, notChecked.map(({ reason }) => reason)]).toEqual([
      [],
      ['the names in Secret traefik/sealed are not known'],
    ]);
  });
});
