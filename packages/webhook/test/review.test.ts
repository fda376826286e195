import { snapshotOf } from '@ws-shared/routing/snapshot';
import { checkSnapshot } from '@ws-shared/rules';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { admissionResponse, readAdmissionRequest } from '../src/review/admission.js';
import { KnownRoutes } from '../src/review/known-routes.js';
import { reviewChange } from '../src/review/review.js';
import { admissionReview, ingress, MISSPELT } from './support/ingresses.js';

const host = 'shop.example.com';
const on = (entrypoints) => ({ 'traefik.ingress.kubernetes.io/router.entrypoints': entrypoints });
const ISSUER = { 'cert-manager.io/cluster-issuer': 'acme' };

function review(others, object, oldObject?, policy = {}) {
  const known = new KnownRoutes();
  for (const stored of [...others, ...(oldObject ? [oldObject] : [])]) known.put(stored);
  const { uid, change } = readAdmissionRequest(JSON.stringify(admissionReview(object, oldObject)));
  return admissionResponse(uid, reviewChange(change, known, policy), policy).response;
}

test('an Ingress does not conflict with itself, but does with a namesake elsewhere', () => {
  expect(review([ingress('shop')], ingress('shop'))).toEqual({ uid: 'request-1', allowed: true });
  expect(review([ingress('shop', { namespace: 'other' })], ingress('shop')).allowed).toBe(false);
});

test('two Ingresses may share a Secret, but not both have cert-manager fill it', () => {
  const withSecret = (name, annotations?) =>
    ingress(name, { annotations, tls: [{ hosts: [`${name}.example.com`], secretName: 'tls' }] });
  expect(review([withSecret('a', ISSUER)], withSecret('b')).allowed).toBe(true);
  const { status } = review([withSecret('a', ISSUER)], withSecret('b', ISSUER));
  expect(status.message).toMatch(/^\[tls-secret-conflict\] .*Ingress\/default\/a\. Fix: /);
});

test('a Service or Middleware that it cannot see is no finding', () => {
  const annotations = { 'traefik.ingress.kubernetes.io/router.middlewares': 'a-b@kubernetescrd' };
  expect(review([], ingress('shop', { annotations }))).toEqual({ uid: 'request-1', allowed: true });
});

test.each([
  [{ warnOnly: true }, {}, 1],
  [{ settings: { 'duplicate-route': 'warning' } }, {}, 1],
  [{ settings: { 'duplicate-route': 'off' } }, {}, 0],
  [{}, { 'ws-shared/ignore': 'duplicate-route' }, 0],
])('admits a duplicate under %j and %j', (policy, annotations, count) => {
  const response = review(
    [ingress('shop')],
    ingress('copy', { host, annotations }),
    undefined,
    policy,
  );
  expect([response.allowed, response.warnings?.length ?? 0]).toEqual([true, count]);
});

test('keeps each finding on one line, and a long list short', () => {
  const paths = Array.from({ length: 30 }, (_, index) => `/${index}`);
  const rivals = paths.map((path, index) => ingress(`rival-${index}`, { host, paths: [path] }));
  const lines = review(rivals, ingress('shop', { paths })).status.message.split('\n');
  expect([lines.length, lines.at(-1)]).toEqual([21, 'and 10 more']);
  const odd = ingress('shop', {
    annotations: { 'traefik.ingress.kubernetes.io/router.tls': 'a\n\u001bb' },
  });
  expect(review([], odd, undefined, { warnOnly: true }).warnings).toEqual([
    expect.stringMatching(/^\P{Cc}+$/u),
  ]);
});

test.each([
  { operation: 'DELETE', object: null },
  { subResource: 'status' },
  { object: { apiVersion: 'v1', kind: 'Service' } },
])('has nothing to check in %j', (fields) => {
  const body = admissionReview(ingress('shop', { annotations: MISSPELT }));
  Object.assign(body.request, fields);
  expect(readAdmissionRequest(JSON.stringify(body))).toEqual({ uid: 'request-1' });
});

describe('an update of a faulty Ingress', () => {
  const others = [
    ingress('web', { host, paths: ['/a', '/b'], annotations: on('web,admin') }),
    ingress('secure', { host, paths: ['/a'], annotations: on('websecure') }),
  ];
  const shop = (paths, entrypoints) => ingress('shop', { paths, annotations: on(entrypoints) });

  test.each([
    ['ends one of two conflicts', shop(['/a', '/b'], 'web'), shop(['/b'], 'web'), true],
    ['leaves one of two rivals', shop(['/a'], 'web,websecure'), shop(['/a'], 'websecure'), true],
    ['leaves one of two entrypoints', shop(['/a'], 'web,admin'), shop(['/a'], 'admin'), true],
    ['trades one conflict for another', shop(['/a'], 'web'), shop(['/b'], 'web'), false],
    ['adds a conflict', shop(['/a'], 'web'), shop(['/a', '/b'], 'web'), false],
    ['meets a second rival', shop(['/a'], 'web'), shop(['/a'], 'web,websecure'), false],
  ])('that %s', (_, before, after, allowed) => {
    expect(review(others, after, before).allowed).toBe(allowed);
  });

  test('may cover one more host, though the message about the next then changes', () => {
    const covering = (...names) => {
      const hosts = names.map((name) => `${name}.example.com`);
      const object = ingress('a', { annotations: ISSUER, tls: [{ hosts, secretName: 'tls' }] });
      object.spec.rules.push(...['b', 'c'].flatMap((name) => ingress(name).spec.rules));
      return object;
    };
    expect(review([], covering('a', 'b'), covering('a'))).toMatchObject({
      allowed: true,
      warnings: [expect.stringContaining('[tls-host-uncovered, not new]')],
    });
    expect(review([], covering('a'), covering('a', 'b')).allowed).toBe(false);
  });
});

const anyIngress = fc
  .record({
    name: fc.constantFrom('a', 'b', 'c'),
    namespace: fc.constantFrom('x', 'y'),
    host: fc.constantFrom(host, 'blog.example.com', '*.example.com'),
    paths: fc.shuffledSubarray(['/', '/a', '/b', '/c'], { minLength: 1 }),
    annotations: fc.subarray([on('web'), on('admin'), ISSUER, MISSPELT], { maxLength: 2 }),
    secretName: fc.constantFrom('one', 'two'),
  })
  .map(({ name, annotations, secretName, ...rest }) =>
    ingress(name, {
      ...rest,
      annotations: Object.assign({}, ...annotations),
      tls: [{ hosts: [rest.host], secretName }],
    }),
  );
const idOf = ({ metadata }) => `${metadata.namespace}/${metadata.name}`;

// **Feature: ingress-management, Property 66: The index finds what a scan of the cluster finds**
test('after any events, a review finds the conflicts that a scan of all Ingresses does', () => {
  const events = fc.array(fc.tuple(fc.constantFrom('put', 'put', 'remove'), anyIngress));
  const places = (found) =>
    new Set(
      found
        .filter(({ rule }) => /duplicate|conflict/.test(rule))
        .map(({ rule, where }) => `${rule} ${where.path}`),
    );
  const property = fc.property(events, anyIngress, (history, object) => {
    const [known, stored] = [new KnownRoutes(), new Map()];
    for (const [event, each] of history) {
      known[event](each);
      if (event === 'put') stored.set(idOf(each), each);
      else stored.delete(idOf(each));
    }
    expect(known.idsOf('Ingress').length).toBe(stored.size);
    const snapshot = snapshotOf([...stored.set(idOf(object), object).values()]);
    const reportOn = ({ resource }) => resource === object;
    const { findings } = checkSnapshot(snapshot, { reportOn });
    expect(places(reviewChange({ object }, known, {}))).toEqual(places(findings));
  });
  fc.assert(property, { numRuns: 200 });
});

// **Feature: ingress-management, Property 67: An update that adds no fault is admitted**
test('dropping and reordering paths is always admitted', () => {
  const edit = anyIngress.chain((before) => {
    const paths = fc.shuffledSubarray(before.spec.rules[0].http.paths, { minLength: 1 });
    return fc.tuple(fc.constant(before), paths);
  });
  const property = fc.property(fc.array(anyIngress), edit, (others, [before, paths]) => {
    const after = structuredClone(before);
    after.spec.rules[0].http.paths = paths;
    expect(review(others, after, before).status).toBeUndefined();
  });
  fc.assert(property, { numRuns: 200 });
});

// **Feature: ingress-management, Property 68: Any object gets a verdict**
test('junk in any field of an Ingress gets a verdict, not a crash', () => {
  const fields = [
    'metadata',
    'metadata.annotations',
    'spec',
    'spec.tls',
    'spec.rules',
    'spec.rules.0.host',
    'spec.rules.0.http.paths.0',
  ];
  const property = fc.property(fc.constantFrom(...fields), fc.jsonValue(), (path, junk) => {
    const object = ingress('copy', { host });
    const steps = path.split('.');
    steps.slice(0, -1).reduce((value, step) => value[step], object)[steps.at(-1)] = junk;
    expect(review([ingress('shop')], object, object).allowed).toBe(true);
  });
  fc.assert(property, { numRuns: 200 });
});
