import { describe, expect, test } from 'vitest';
import { checker, httpRoute, ingress, middleware, ROUTER, service } from '../objects.js';

describe('backend-not-found', () => {
  const check = checker('backend-not-found');

  test('a Service from outside the build is not checked, and no finding', () => {
    const overlays = {
      app: [ingress('web', { hosts: ['a.example.com', 'b.example.com'] })],
      other: [service('web', 'other')],
    };
    expect(check(overlays)).toMatchObject({ messages: [], notChecked: 1 });
  });

  test('a Service in another namespace', () => {
    expect(check([ingress('web'), service('web', 'blog')]).messages).toEqual([
      'Service web is in namespace blog, but the route looks for it in shop',
    ]);
  });

  test.each([
    [{ name: 'https' }, 'Use one of its ports: http (80).'],
    [{ number: 8080 }, "That is the pods' port. Use the Service's own: http (80)."],
  ])('a Service without the port %j', (port, fix) => {
    expect(check([ingress('web', { port }), service('web', 'shop')]).fixes).toEqual([fix]);
  });

  test.each([
    ['a port by number', { port: { number: 80 } }, service('web', 'shop')],
    ['a Service without a namespace', {}, service('web', undefined)],
    ['an Ingress without a namespace', { namespace: undefined }, service('web', 'blog')],
    ['an ExternalName without ports', {}, service('web', 'shop', { type: 'ExternalName' })],
    ["Knative's Service", {}, { ...service('web', 'blog'), apiVersion: 'serving.knative.dev/v1' }],
  ])('leaves alone %s', (_, options, backend) => {
    expect(check([ingress('web', options), backend]).messages).toEqual([]);
  });

  test("follows a default backend, and an HTTPRoute's own namespace field", () => {
    const fallback = {
      ...ingress('a'),
      spec: { defaultBackend: { service: { name: 'web', port: { number: 1 } } } },
    };
    const backendRefs = [
      { name: 'api', namespace: 'blog', port: 80 },
      { name: 'api', port: 80 },
    ];
    const resources = [
      fallback,
      httpRoute('b', { rule: { backendRefs } }),
      service('web', 'shop'),
      service('api', 'blog'),
    ];
    expect(check(resources).findings.map(({ where }) => where.path.join('.'))).toEqual([
      'spec.defaultBackend.service.port',
      'spec.rules.0.backendRefs.1.name',
    ]);
  });
});

describe('middleware-not-found', () => {
  const check = checker('middleware-not-found');
  const using = (list) => [ingress('web', { annotations: { [`${ROUTER}middlewares`]: list } })];
  const elsewhere = [middleware('basic.auth', 'kube-system'), middleware('gzip', undefined)];

  test.each([
    'kube-system-basic-auth@kubernetescrd',
    'any-namespace-gzip@kubernetescrd, kube-system-basic-auth@kubernetescrd',
  ])('finds %s in another overlay', (list) => {
    expect(check(using(list), { elsewhere })).toMatchObject({ messages: [], notChecked: 0 });
  });

  test('another provider, or a repository without Middlewares, is not checked', () => {
    expect(check(using('auth@file'), { elsewhere })).toMatchObject({ messages: [], notChecked: 1 });
    expect(check(using('a-b@kubernetescrd'))).toMatchObject({ messages: [], notChecked: 1 });
  });

  test.each([
    'shop-basic-auth@kubernetescrd',
    'kube-system-basic-atuh@kubernetescrd',
    'kube-system-basic.auth@kubernetescrd',
    'basic-auth@kubernetescrd',
    'kube-system-basic-auth',
  ])('warns of %s, and names the one that exists', (reference) => {
    expect(check(using(`a-gzip@kubernetescrd,${reference}`), { elsewhere }).findings).toMatchObject(
      [
        {
          severity: 'warning',
          where: { part: 1 },
          fix: 'Did you mean kube-system-basic-auth@kubernetescrd?',
        },
      ],
    );
  });

  test("follows an HTTPRoute's filters and a chain's links", () => {
    const filters = ['chain', 'sso'].map((name) => ({
      type: 'ExtensionRef',
      extensionRef: { group: 'traefik.io', kind: 'Middleware', name },
    }));
    const chain = middleware('chain', 'shop', {
      chain: { middlewares: [{ name: 'gzip' }, { name: 'limit' }] },
    });
    expect(check([httpRoute('web', { rule: { filters } }), chain], { elsewhere }).messages).toEqual(
      [
        'no unit defines the Middleware shop-sso@kubernetescrd',
        'no unit defines the Middleware shop-limit@kubernetescrd',
      ],
    );
  });
});

describe('unknown-traefik-annotation', () => {
  const check = checker('unknown-traefik-annotation');
  const PREFIX = 'traefik.ingress.kubernetes.io/';

  test.each([
    ['router.entrypoint', 'web', 'error', `Did you mean ${PREFIX}router.entrypoints?`],
    ['priority', '1', 'error', `Did you mean ${PREFIX}router.priority?`],
    ['router.priority', 'high', 'error', 'Make it a whole number.'],
    ['service.serversscheme', 'https', 'warning', 'Move it to the Service.'],
  ])('%s: %s on an Ingress', (key, value, severity, fix) => {
    const annotations = { [PREFIX + key]: value };
    expect(check([ingress('web', { annotations })]).findings).toMatchObject([{ severity, fix }]);
  });

  test("a router's annotation on a Service is left alone", () => {
    const annotated = service('web', 'shop');
    annotated.metadata.annotations = { [`${ROUTER}tls`]: 'true' };
    expect(check([annotated]).messages).toEqual([]);
  });
});
