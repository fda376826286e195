import { describe, expect, test } from 'vitest';
import { checker, httpRoute, ingress, ISSUER, ROUTER } from '../objects.js';

describe('tls-host-uncovered', () => {
  const check = checker('tls-host-uncovered');
  const hosts = ['shop.example.com', 'api.shop.example.com'];

  test('a wildcard covers one label', () => {
    const { findings } = check([ingress('a', { hosts, tls: [{ hosts: ['*.example.com'] }] })]);
    expect(findings).toMatchObject([
      {
        where: { path: ['spec', 'rules', 1, 'host'] },
        message: expect.stringContaining('covers one label only'),
      },
    ]);
  });

  test.each([
    ['hosts across entries', { tls: hosts.map((host) => ({ hosts: [host] })) }, 0],
    ['no TLS', {}, 0],
    [
      'a certificate resolver',
      {
        tls: [{ hosts: ['a.example.com'] }],
        annotations: { [`${ROUTER}tls.certresolver`]: 'acme' },
      },
      0,
    ],
    ['an entry without hosts', { tls: [{ secretName: 'wildcard' }] }, 1],
  ])('leaves alone %s', (_, options, notChecked) => {
    expect(check([ingress('a', { hosts, ...options })])).toMatchObject({
      messages: [],
      notChecked,
    });
  });

  test("an HTTPRoute is compared with its Gateway's certificates, where those are known", () => {
    const metadata = { name: 'public', namespace: 'traefik' };
    const listener = {
      name: 'https',
      protocol: 'HTTPS',
      hostname: '*.example.com',
      tls: { certificateRefs: [{ name: 'wildcard' }] },
      allowedRoutes: { namespaces: { from: 'All' } },
    };
    const gateway = {
      apiVersion: 'gateway.networking.k8s.io/v1',
      kind: 'Gateway',
      metadata,
      spec: { listeners: [listener] },
    };
    const spec = { secretName: 'wildcard', dnsNames: ['*.example.com'] };
    const certificate = { apiVersion: 'cert-manager.io/v1', kind: 'Certificate', metadata, spec };
    const annotated = { ...gateway, metadata: { ...metadata, annotations: ISSUER } };
    const app = [httpRoute('a', { hosts })];
    const uncovered = [{ where: { path: ['spec', 'hostnames', 1] } }];
    expect(check({ app, traefik: [gateway, certificate] }).findings).toMatchObject(uncovered);
    expect(check({ app, traefik: [annotated] }).findings).toMatchObject(uncovered);
    expect(check({ app, traefik: [gateway] })).toMatchObject({ messages: [], notChecked: 2 });
  });
});

describe('tls-secret-conflict', () => {
  const check = checker('tls-secret-conflict');
  const owner = (name, options) =>
    ingress(name, {
      annotations: ISSUER,
      tls: [{ hosts: [`${name}.example.com`], secretName: 'tls' }],
      ...options,
    });

  test('two owners, whichever kind of issuer they name', () => {
    const two = [owner('b', { annotations: { 'cert-manager.io/issuer': 'own' } })];
    expect(check({ one: [owner('a')], two }).messages).toEqual([
      'Secret "tls" is also requested from cert-manager by Ingress/shop/b in two',
      'Secret "tls" is also requested from cert-manager by Ingress/shop/a in one',
    ]);
  });

  test.each([
    ['one that only uses the Secret', owner('b', { annotations: {} })],
    ['another namespace', owner('b', { namespace: 'blog' })],
    ['a copy of the same object', owner('a')],
  ])('leaves alone %s', (_, other) => {
    expect(check({ one: [owner('a')], two: [other] }).messages).toEqual([]);
  });

  test('without namespaces, only one overlay is certain to be one namespace', () => {
    const [a, b] = ['a', 'b'].map((name) => owner(name, { namespace: undefined }));
    expect(check({ one: [a], two: [b] }).messages).toEqual([]);
    expect(check([a, b]).messages).toHaveLength(2);
  });
});
