import { renderValues } from '@ws-shared/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validValues } from '../../core/test/arbitraries.js';
import { conflictKeys, checkSnapshot } from '../src/index.js';
import { fieldsOf, withValue } from './api-server/ingresses.js';
import {
  checker,
  httpRoute,
  ingress,
  ISSUER,
  MANAGED,
  middleware,
  ROUTER,
  clusterOf,
  service,
} from './objects.js';

const values = {
  domains: { localDomainSuffix: 'local.example.com', publicDomainSuffix: 'example.com' },
  tls: { enabled: true, issuer: 'letsencrypt' },
};

test('no rule throws, whichever field has whichever type', () => {
  const named = (apiVersion, kind, spec) => ({
    apiVersion,
    kind,
    metadata: { name: 'public', namespace: 'traefik', annotations: ISSUER },
    spec,
  });
  const listener = {
    name: 'https',
    protocol: 'HTTPS',
    hostname: '*.example.com',
    tls: { certificateRefs: [{ name: 'a' }] },
    allowedRoutes: { namespaces: { from: 'All' } },
  };
  const filters = [{ type: 'ExtensionRef', extensionRef: { kind: 'Middleware', name: 'chain' } }];
  const resources = [
    ingress('web', {
      labels: MANAGED,
      tls: [{ hosts: ['a'], secretName: 'a' }],
      port: { number: 1 },
      entrypoints: 'web',
      annotations: { ...ISSUER, [`${ROUTER}middlewares`]: 'a' },
    }),
    httpRoute('web', {
      rule: {
        filters,
        matches: [{ path: { value: '/' }, method: 'GET', headers: [{ name: 'a', value: 'b' }] }],
      },
    }),
    service('web', 'shop'),
    middleware('chain', 'shop', { chain: { middlewares: [{ name: 'gone' }] } }),
    named('gateway.networking.k8s.io/v1', 'Gateway', { listeners: [listener] }),
    named('cert-manager.io/v1', 'Certificate', { secretName: 'a', dnsNames: ['*.example.com'] }),
  ];
  resources.forEach((resource, index) => {
    for (const path of fieldsOf(resource)) {
      for (const value of [undefined, null, 7, 'text', [null], {}]) {
        const mangled = resources.with(index, withValue(resource, path, value));
        const { findings } = checkSnapshot(clusterOf(mangled, { values, generated: true }));
        expect(findings.length).toBeGreaterThan(0);
      }
    }
  });
});

const crowd = fc
  .array(
    fc.record({
      hosts: fc.subarray(['a.example.com', 'b.example.com'], { minLength: 1 }),
      path: fc.constantFrom('/', '/api'),
      entrypoints: fc.subarray(['web', 'websecure', 'lan']).map((names) => names.join()),
      className: fc.constantFrom('traefik', 'other'),
      annotations: fc.constantFrom(ISSUER, {}),
      tls: fc.constantFrom('a', 'b').map((secretName) => [{ secretName }]),
    }),
    { minLength: 2, maxLength: 8 },
  )
  .map((all) =>
    all.map((options, index) => ({ options, resource: ingress(`i${index}`, options) })),
  );

const reported = (id, resources) =>
  new Set(checker(id)(resources).findings.map(({ where }) => where.subject.resource));

// **Feature: ingress-management, Property 42: Conflicts are those of a comparison of every pair**
test('duplicate-route finds what comparing every pair does, and conflict keys lose none of it', () => {
  const meet = (a, b) => a.some((item) => b.includes(item));
  const collide = (a, b) =>
    a !== b &&
    a.path === b.path &&
    a.className === b.className &&
    meet(a.hosts, b.hosts) &&
    (!a.entrypoints || !b.entrypoints || meet(a.entrypoints.split(','), b.entrypoints.split(',')));
  fc.assert(
    fc.property(crowd, (members) => {
      const all = members.map(({ resource }) => resource);
      const colliding = members.filter((a) => members.some((b) => collide(a.options, b.options)));
      expect([...reported('duplicate-route', all)]).toEqual(
        colliding.map(({ resource }) => resource),
      );
      const near = all.filter((other) => meet(conflictKeys(other), conflictKeys(all[0])));
      for (const id of ['duplicate-route', 'tls-secret-conflict']) {
        expect(reported(id, near).has(all[0])).toBe(reported(id, all).has(all[0]));
      }
    }),
  );
});

// **Feature: ingress-management, Property 43: What an environment generates fits that environment**
test("entries that override nothing never break their own environment's rules", () => {
  const mismatch = checker('environment-mismatch');
  fc.assert(
    fc.property(validValues, ({ ingresses, ...root }) => {
      const plain = ingresses.map(({ service, ingress }) => ({ service, ingress }));
      const { resources } = renderValues({ ...root, ingresses: plain });
      fc.pre(resources.length > 0);
      expect(mismatch(resources, { values: root, generated: true }).messages).toEqual([]);
    }),
  );
});

test.each([
  [
    'of one host and Secret',
    (index) => ingress(`i${index}`, { annotations: ISSUER, tls: [{ secretName: 'a' }] }),
  ],
  [
    'of one name',
    (index) => ingress('web', { namespace: undefined, hosts: [`h${index}.local.example.com`] }),
  ],
  ['of one host', (index) => ingress(`i${index}`, { path: `/p${index}/` })],
])('the work grows in line with the number of Ingresses %s', (_, make) => {
  const readsFor = (count) => {
    let reads = 0;
    const watch = (resource) =>
      new Proxy(resource, { get: (target, key) => (reads++, target[key]) });
    const overlays = Array.from({ length: count }, (_, index) => [index, [watch(make(index))]]);
    checkSnapshot(clusterOf(Object.fromEntries(overlays), { values }));
    return reads;
  };
  expect(readsFor(200) / readsFor(50)).toBeLessThan(4.5);
});
