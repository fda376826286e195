import { expect, test } from 'vitest';
import { keptFields } from '@ws-shared/routing/snapshot';
import { checker, ingress, ROUTER } from '../objects.js';

const check = checker('invalid-ingress');
const removed = checker('removed-api');

test.each([
  [
    { hosts: ['https://Shop.example.com/'] },
    'spec.rules[0].host must be a host name',
    'Did you mean "shop.example.com"?',
  ],
  [{ hosts: ['192.0.2.1'] }, 'is the IP address 192.0.2.1', 'Use a DNS name'],
  [{ path: 'api' }, 'paths[0].path must start with "/"', 'Did you mean "/api"?'],
  [{ path: '/a//b' }, 'must not hold "//"', 'shortest form'],
  [{ pathType: 'prefix' }, 'pathType must be one of', 'Did you mean "Prefix"?'],
  [{ pathType: null }, 'pathType is required', 'pathType: Prefix'],
  [{ port: 80 }, 'service.port must be a map, but is 80', 'port: { number: 80 }'],
  [{ port: { name: '8080' } }, 'port.name must be', 'number: 8080'],
  [{ port: { name: 'http', number: 80 } }, 'both a name and a number', 'Keep one'],
  [{ annotations: { [`${ROUTER}tls`]: true } }, 'must be text, but is true', 'Put it in quotes.'],
  [{ tls: [{ secretname: 'a' }] }, 'is not a known field', 'Did you mean "secretName"?'],
])('%j gets one finding with its own fix', (options, message, fix) => {
  const { findings } = check([ingress('shop', options)]);
  expect(findings).toMatchObject([
    { message: expect.stringContaining(message), fix: expect.stringContaining(fix) },
  ]);
});

test('every fault of an Ingress is reported at once', () => {
  const broken = ingress('Shop', { service: 'shop', hosts: ['a_b'], port: { number: 70000 } });
  expect(check([broken]).findings.map(({ where }) => where.path.at(-1))).toEqual([
    'name',
    'host',
    'number',
  ]);
});

test.each([
  ['networking.k8s.io/v1', 0, 0],
  ['networking.k8s.io/v1beta1', 0, 1],
  ['extensions/v1beta1', 0, 1],
  ['networking.k8s.io/v2', 1, 0],
  ['v1', 1, 0],
  ['networking.internal.knative.dev/v1alpha1', 0, 0],
])('apiVersion %s is %i times invalid and %i times removed', (apiVersion, invalid, gone) => {
  const resources = [{ ...ingress('shop'), apiVersion }];
  expect([check(resources).messages.length, removed(resources).messages.length]).toEqual([
    invalid,
    gone,
  ]);
});

test.each(['ingress', 'INGRESS', 'Ingres', 'Ingress.'])('kind %s does not pass unseen', (kind) => {
  expect(check([keptFields({ ...ingress('shop'), kind })]).fixes).toEqual([
    'Write "kind: Ingress".',
  ]);
});

test.each(['IngressClass', 'IngressList', 'IPAddress'])('kind %s is no misspelling', (kind) => {
  expect(check([{ ...ingress('shop'), kind }]).messages).toEqual([]);
});
