import { expect, test } from 'vitest';
import { checker, httpRoute, ingress, ROUTER } from '../objects.js';

const check = checker('duplicate-route');
const pair = (a, b) => check({ one: [ingress('a', a)], two: [ingress('b', b)] }).messages;

test('each side is told of the other', () => {
  expect(pair({ entrypoints: 'web, websecure' }, { entrypoints: 'websecure' })).toEqual([
    'shop.example.com/ on entrypoint websecure is also routed by Ingress/shop/b in two',
    'shop.example.com/ on entrypoint websecure is also routed by Ingress/shop/a in one',
  ]);
});

test.each([
  ['no entrypoints, which means all', {}, { entrypoints: 'web' }],
  ['no class beside traefik', {}, { className: 'traefik' }],
  [
    'a class by annotation',
    { className: 'x' },
    { annotations: { 'kubernetes.io/ingress.class': 'x' } },
  ],
  ['ImplementationSpecific beside Prefix', {}, { pathType: 'ImplementationSpecific' }],
  ['different namespaces', {}, { namespace: 'blog' }],
])('conflicts with %s', (_, a, b) => expect(pair(a, b)).toHaveLength(2));

test.each([
  ['different entrypoints', { entrypoints: 'web' }, { entrypoints: 'websecure' }],
  ['different classes', { className: 'traefik' }, { className: 'nginx' }],
  ['different paths', {}, { path: '/api' }],
  ['Exact beside Prefix', {}, { pathType: 'Exact' }],
  ['a priority', {}, { annotations: { [`${ROUTER}priority`]: '5' } }],
  [
    'a canary',
    { className: 'nginx' },
    { className: 'nginx', annotations: { 'nginx.ingress.kubernetes.io/canary': 'true' } },
  ],
])('does not conflict with %s', (_, a, b) => expect(pair(a, b)).toEqual([]));

test('an object that two overlays build does not conflict with itself', () => {
  const overlays = { one: [ingress('a')], two: [ingress('a', { labels: { copy: 'two' } })] };
  expect(check(overlays).messages).toEqual([]);
});

test('namesakes without a namespace conflict if their backends differ', () => {
  const [one, two] = ['shop', 'blog'].map((service) => [
    ingress('a', { namespace: undefined, service }),
  ]);
  expect(check({ one, two }).messages).toHaveLength(2);
});

test('a path twice in one Ingress is a fault only if the backends differ', () => {
  const twice = ingress('a');
  const { paths } = twice.spec.rules[0].http;
  paths.push(paths[0]);
  expect(check([twice]).messages).toEqual([]);
  paths.push(ingress('b').spec.rules[0].http.paths[0]);
  expect(check([twice]).findings).toMatchObject([
    {
      where: { path: ['spec', 'rules', 0, 'http', 'paths', 2] },
      message: expect.stringContaining('to shop/a:http and to shop/b:http'),
    },
  ]);
});

test.each([
  [{}, 2],
  [{ parent: { sectionName: undefined } }, 2],
  [{ parent: { sectionName: 'http' } }, 0],
  [{ parent: { name: 'internal' } }, 0],
  [{ rule: { matches: [{ method: 'POST' }] } }, 0],
])('an HTTPRoute beside one with %j has %i findings', (options, count) => {
  expect(check([httpRoute('a'), httpRoute('b', options)]).messages).toHaveLength(count);
});

test('every overlay that builds a conflicting object is told', () => {
  const { findings } = check({ one: [ingress('a')], two: [ingress('a')], three: [ingress('b')] });
  expect(findings.map(({ where }) => where.subject.unit)).toEqual(['one', 'two', 'three']);
});
