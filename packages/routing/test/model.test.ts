import {
  describeTarget,
  exposureOf,
  routesOf,
  shadowsOf,
  tlsSecretsOf,
  urlOf,
} from '@ws-shared/routing';
import { requestFor, simulate } from '@ws-shared/routing/matching';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  ask,
  cluster,
  gateway,
  httpRoute,
  ingress,
  middleware,
  object,
  routesIn,
  rule,
} from './manifests.js';
import { ruleSet } from './rule-sets.js';

const PORTS = { web: 8000, websecure: 8443, internal: 9080 };
const anySet = ruleSet('s', ['Ingress', 'HTTPRoute'], PORTS, 1);

describe('exposure', () => {
  const values = {
    domains: { localDomainSuffix: 'local.example.com', publicDomainSuffix: 'example.com' },
    confineInternal: { entrypoints: 'internal, office' },
  };
  const middlewares = [
    middleware('office', { ipAllowList: { sourceRange: ['10.0.0.0/8'] } }),
    middleware('everyone', { ipAllowList: { sourceRange: ['10.0.0.0/8', '0.0.0.0/0'] } }),
    middleware('chain', { chain: { middlewares: [{ name: 'chain' }, { name: 'office' }] } }),
  ];

  it.for([
    ['a.example.com', {}, 'public'],
    ['', {}, 'public'],
    ['a.local.example.com', {}, 'internal'],
    ['a.nonlocal.example.com', {}, 'public'],
    ['a.example.org', {}, 'unknown'],
    ['a.local.example.com', { entrypoints: 'office' }, 'confined'],
    ['a.local.example.com', { entrypoints: 'office,web' }, 'internal'],
    ['a.example.com', { middlewares: 'shop-office@kubernetescrd' }, 'confined'],
    ['a.example.com', { middlewares: 'shop-chain@kubernetescrd' }, 'confined'],
    ['a.example.com', { middlewares: 'shop-everyone@kubernetescrd' }, 'public'],
  ])('of %j with %j is %s', ([host, router, exposure]) => {
    const [route] = routesIn([
      ingress('web', [[host, 'Prefix', '/', 'web']], { router }),
      ...middlewares,
    ]);
    expect(exposureOf(route, values)).toBe(exposure);
  });
});

describe("an Ingress's certificate", () => {
  const secretsFor = (hosts, tls) => {
    const resource = ingress(
      'web',
      hosts.map((host) => [host, 'Prefix', '/', 'web']),
    );
    resource.spec.tls = tls;
    return routesIn([resource]).map((route) => route.tls?.secretName);
  };

  it('is the first that covers the host, else the first without hosts', () => {
    const tls = [
      { secretName: 'rest' },
      { secretName: 'a', hosts: ['a.example.com'] },
      { secretName: 'wildcard', hosts: ['*.example.com', 'a.example.com'] },
      { secretName: 'b', hosts: ['b.example.com'] },
    ];
    const hosts = ['a.example.com', 'b.example.com', 'x.b.example.com', 'example.com', ''];
    expect(secretsFor(hosts, tls)).toEqual(['a', 'wildcard', 'rest', 'rest', 'rest']);
  });

  it('is found without reading every entry again for each host', () => {
    const readsFor = (length) => {
      let reads = 0;
      const hosts = Array.from({ length }, (_, index) => `h${index}.example.com`);
      const watch = (entry) => new Proxy(entry, { get: (target, key) => (reads++, target[key]) });
      secretsFor(
        hosts,
        hosts.map((host) => watch({ hosts: [host] })),
      );
      return reads;
    };
    expect(readsFor(200) / readsFor(50)).toBeLessThan(4.5);
  });
});

it('words the shares of weighted backends', () => {
  const backendRefs = [9, 1, 0].map((weight) => ({ name: `v${weight}`, port: 80, weight }));
  const [route] = routesIn([httpRoute('web', ['a.example.com'], [{ backendRefs }])]);
  expect([urlOf(route), describeTarget(route)]).toEqual([
    'http://a.example.com/',
    'shop/v9:80 (90%), shop/v1:80 (10%)',
  ]);
});

it('counts identical copies once, and leaves out namesakes of other APIs', () => {
  const web = ingress('web', [['a.example.com', 'Prefix', '/', 'web']]);
  const foreign = { ...web, apiVersion: 'networking.internal.knative.dev/v1alpha1' };
  const istio = object('networking.istio.io/v1', 'Gateway', 'edge', {});
  const routes = routesIn([
    web,
    structuredClone(web),
    foreign,
    istio,
    httpRoute('h', [], [rule('Exact', '/', 'h')]),
  ]);
  expect(routes.map(({ kind, dropped }) => [kind, dropped])).toEqual([
    ['Ingress', undefined],
    ['HTTPRoute', undefined],
  ]);
});

it("gives a Gateway's Secret the hosts that its wildcard does not cover", () => {
  const tls = { certificateRefs: [{ name: 'edge-tls' }] };
  const listener = { name: 'https', protocol: 'HTTPS', port: 8443, hostname: '*.example.com', tls };
  const routes = routesIn([
    gateway('edge', [listener]),
    httpRoute('web', ['a.b.example.com'], [{}]),
  ]);
  expect(tlsSecretsOf(routes)).toMatchObject([
    { namespace: 'shop', name: 'edge-tls', hosts: ['*.example.com', 'a.b.example.com'] },
  ]);
});

it('**Feature: ingress-management, Property 61: a shadowed route gets no request**', () => {
  let shadowed = 0;
  fc.assert(
    fc.property(anySet, fc.boolean(), ({ resources }, strictPrefixMatching) => {
      const snapshot = cluster(resources, { strictPrefixMatching });
      for (const { hidden, isTie } of shadowsOf(routesOf(snapshot)).slice(0, 2)) {
        const { host, path } = hidden;
        if (isTie || hidden.pathType === 'RegularExpression') continue;
        shadowed++;
        for (const scheme of ['http', 'https']) {
          for (const tail of ['', '/x']) {
            const url = `${scheme}://${host.replace('*', 'z')}${path || '/'}${tail}`;
            const { winners } = simulate(snapshot, requestFor(url));
            expect(winners.includes(hidden), url).toBe(false);
          }
        }
      }
    }),
  );
  expect(shadowed).toBeGreaterThan(50);
});

it('**Feature: ingress-management, Property 62: no malformed field makes routing throw**', () => {
  const fieldsOf = (value) =>
    typeof value === 'object' && value !== null
      ? Object.keys(value).flatMap((key) => [[value, key], ...fieldsOf(value[key])])
      : [];
  const damage = fc.array(fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 1 })), {
    minLength: 20,
    maxLength: 40,
  });
  fc.assert(
    fc.property(anySet, damage, (set, changes) => {
      const resources = structuredClone(set.resources);
      const fields = resources.flatMap(fieldsOf).filter(([, key]) => key !== 'apiVersion');
      for (const [position, value] of changes) {
        const [owner, key] = fields[position % fields.length];
        owner[key] = value;
      }
      expect(() => {
        shadowsOf(routesIn(resources));
        ask(resources, set.requests[0].url);
      }).not.toThrow();
    }),
  );
});
