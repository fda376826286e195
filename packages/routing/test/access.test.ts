import { accessOf, bypassesOf } from '@ws-shared/routing';
import { describe, expect, it } from 'vitest';
import {
  GATEWAY_API,
  httpRoute,
  ingress,
  middleware,
  object,
  routesIn,
  rule,
} from './manifests.js';

const MIDDLEWARES = Object.entries({
  sso: { forwardAuth: { address: 'http://login' } },
  office: { ipAllowList: { sourceRange: ['10.0.0.0/8'] } },
  anyone: { ipAllowList: { sourceRange: ['0.0.0.0/0'] } },
  secure: { redirectScheme: { scheme: 'https' } },
  moved: { redirectRegex: { regex: '^https?://[^/]+/(.*)', replacement: 'https://new/$1' } },
  start: { redirectRegex: { regex: '^(https?://[^/]+)/$', replacement: '$1/admin' } },
  gate: { plugin: { Gate: {} } },
  bouncer: { plugin: { bouncer: {} } },
}).map(([name, spec]) => middleware(name, spec));

function site(names, { path = '/', ...router } = {}) {
  const middlewares = names.map((name) =>
    name.includes('@') ? name : `shop-${name}@kubernetescrd`,
  );
  return ingress(`site${path.length}`, [['shop.example.com', 'Prefix', path, 'web']], {
    router: { middlewares: middlewares.join(), ...router },
  });
}

function said(resources, settings?) {
  const { level, by, unknown } = accessOf(routesIn(resources, settings)[0]);
  return [level, ...by, ...unknown.map((name) => `+ ${name}`)].join(' ');
}

describe('who can get in through Traefik', () => {
  it.for([
    [[], {}, 'open'],
    [['sso'], {}, 'authentication forwardAuth'],
    [['office'], {}, 'allow-list'],
    [['anyone'], {}, 'open'],
    [['secure'], { entrypoints: 'web' }, 'redirect'],
    [['secure'], {}, 'open'],
    [['moved'], {}, 'redirect'],
    [['start'], {}, 'open'],
    [[], { path: '/oauth2' }, 'sign-in'],
    [['gate'], {}, 'open + plugin Gate'],
    [['gate', 'sso', 'x@file'], {}, 'authentication forwardAuth + plugin Gate + x@file'],
    [['sso'], { priority: 'high' }, 'not-served'],
  ])('%j with %j is "%s"', ([names, router, expected]) => {
    expect(said([site(names, router), ...MIDDLEWARES])).toBe(expected);
  });

  it.for([
    ['gate', { gate: 'authentication' }, 'authentication plugin Gate'],
    ['gate', { gate: 'allow-list' }, 'allow-list'],
    ['gate', { gate: 'authentication', 'shop-gate@kubernetescrd': 'other' }, 'open'],
    ['x@file', { 'x@file': 'authentication' }, 'authentication x@file'],
    ['sso', { 'shop-sso@kubernetescrd': 'other' }, 'open'],
  ])('takes the role of %s from %j', ([name, roles, expected]) => {
    expect(said([site([name]), ...MIDDLEWARES], { traefik: { roles } })).toBe(expected);
  });

  it('knows a plugin by its module', () => {
    const args = [
      '--entrypoints.web.address=:80',
      '--entrypoints.web.http.middlewares=shop-bouncer@kubernetescrd',
      '--providers.kubernetesingress',
      '--providers.kubernetescrd',
      '--experimental.plugins.bouncer.moduleName=github.com/maxlerebourg/crowdsec-bouncer-traefik-plugin',
    ];
    const template = { spec: { containers: [{ image: 'traefik:v3.7.1', args }] } };
    const traefik = object('apps/v1', 'Deployment', 'traefik', { template });
    expect(said([site([]), traefik, ...MIDDLEWARES])).toBe('open');
  });

  it('lets the login of the HTTPS entrypoint count where HTTP only redirects', () => {
    const entrypoints = { websecure: { middlewares: ['shop-sso@kubernetescrd'] } };
    expect(said([site(['secure']), ...MIDDLEWARES], { entrypoints })).toMatch(/^authentication/);
    expect(said([site([]), ...MIDDLEWARES], { entrypoints })).toBe('open');
  });

  it('finds a bypass behind a plugin that the guarded route has too', () => {
    const bypasses = (...names) =>
      bypassesOf(
        routesIn([site(['sso', ...names]), site(['gate'], { path: '/api' }), ...MIDDLEWARES]),
      );
    expect(bypasses('gate')).toHaveLength(1);
    expect(bypasses()).toEqual([]);
  });
});

describe('who can get in through another controller', () => {
  const NGINX = 'nginx.ingress.kubernetes.io/';
  it.for([
    ['nginx', { [`${NGINX}auth-url`]: 'http://login' }, 'authentication forwardAuth'],
    ['external', { [`${NGINX}whitelist-source-range`]: '10.0.0.0/8, ::1' }, 'allow-list'],
    ['nginx', { [`${NGINX}whitelist-source-range`]: '10.0.0.0/8, 0.0.0.0/0' }, 'open'],
    [
      'nginx',
      { [`${NGINX}auth-tls-secret`]: 'a/b', [`${NGINX}auth-tls-verify-client`]: 'optional' },
      'open',
    ],
    ['haproxy', { [`${NGINX}auth-url`]: 'http://login' }, 'open'],
    ['alb', { 'alb.ingress.kubernetes.io/auth-type': 'none' }, 'open'],
    ['kong', { 'konghq.com/plugins': 'key' }, 'open + konghq.com/plugins'],
  ])('class %s with %j is "%s"', ([ingressClassName, annotations, expected]) => {
    const made = ingress('a', [['a.example.com', 'Prefix', '/', 'web']], { ingressClassName });
    expect(said([{ ...made, metadata: { ...made.metadata, annotations } }])).toBe(expected);
  });

  const edge = object(GATEWAY_API, 'Gateway', 'edge', {
    gatewayClassName: 'envoy',
    listeners: [{ name: 'http', port: 80, protocol: 'HTTP' }],
  });
  const route = httpRoute('shop', ['a.example.com'], [rule('PathPrefix', '/', 'web')]);
  const onRoute = { targetRefs: [{ kind: 'HTTPRoute', name: 'shop' }] };
  const onListener = (sectionName) => ({
    targetRef: { kind: 'Gateway', name: 'edge', sectionName },
  });
  const office = { rules: [{ action: 'Allow', principal: { clientCIDRs: ['10.0.0.0/8'] } }] };
  it.for([
    [[{ ...onRoute, oidc: {} }], 'authentication oidc'],
    [[{ ...onRoute, jwt: { optional: true } }], 'open'],
    [[{ ...onRoute, authorization: office }], 'allow-list'],
    [[{ ...onRoute, authorization: { ...office, defaultAction: 'Allow' } }], 'open'],
    [[{ ...onListener('http'), extAuth: {} }], 'authentication forwardAuth'],
    [[{ ...onListener('other'), extAuth: {} }], 'open'],
    [
      [
        { ...onListener(), oidc: {} },
        { ...onRoute, cors: {} },
      ],
      'open',
    ],
    [
      [
        { ...onListener(), oidc: {} },
        { ...onRoute, mergeType: 'StrategicMerge' },
      ],
      'authentication oidc',
    ],
    [[{ targetSelectors: [{ kind: 'HTTPRoute', matchLabels: { a: 'b' } }], oidc: {} }], 'open'],
    [[{ targetSelectors: [{ kind: 'HTTPRoute' }], oidc: {} }], 'authentication oidc'],
  ])('Envoy Gateway\'s policies %j make it "%s"', ([specs, expected]) => {
    const policies = specs.map((spec, index) =>
      object('gateway.envoyproxy.io/v1alpha1', 'SecurityPolicy', `p${index}`, spec),
    );
    expect(said([route, edge, ...policies])).toBe(expected);
  });
});
