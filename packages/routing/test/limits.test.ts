import { expect, it } from 'vitest';
import {
  ask,
  gateway,
  httpRoute,
  ingress,
  ingressRoute,
  middleware,
  object,
  rule,
  TRAEFIK_API,
} from './manifests.js';

const match = 'Host(`a.example.com`)';
const to = (name, more = {}) => ({ name, port: 80, ...more });
const version = (number) => ({ traefik: { version: number } });
const circle = { name: 'circle', kind: 'TraefikService' };
const nginx = (name, annotations) => {
  const made = ingress(name, [['a.example.com', 'Prefix', '/', 'web']], {
    ingressClassName: 'nginx',
  });
  return { ...made, metadata: { ...made.metadata, annotations } };
};
const plain = ingressRoute('a', [{ match, services: [to('web')] }]);
const lists = (more) =>
  ingressRoute('a', [
    { match, services: [to('web'), to('web')] },
    { match: 'Host(`b.example.com`)', services: [to('web', more), to('web')] },
  ]);
const stripping = [
  ingressRoute('a', [{ match, middlewares: [{ name: 'strip' }], services: [to('web')] }]),
  middleware('strip', { stripPrefix: { prefixes: ['/a'] } }),
];
const circling = [
  plain,
  ingressRoute('b', [{ match: 'Host(`b.example.com`)', services: [circle] }]),
  object(TRAEFIK_API, 'TraefikService', 'circle', { weighted: { services: [circle] } }),
];
const attached = [
  gateway('edge', [{ name: 'web', port: 8000, protocol: 'HTTP' }]),
  httpRoute('a', ['a.example.com'], [rule('PathPrefix', '/', 'web')]),
];
const provider = { traefik: { providers: ['kubernetesIngressNGINX'] } };
const canary = nginx('b', { 'nginx.ingress.kubernetes.io/canary': 'true' });

it.for([
  ['%2F under a rewrite in Traefik 2', [stripping, version('2.11.2')], [stripping]],
  ['an escape that Traefik may refuse', [[plain], version('3.6.5')], [[plain], version('3.6.7')]],
  ['a circle in Traefik 2', [circling, version('2.11.2')], [circling]],
  ['early Gateway API', [attached, version('3.0')], [attached]],
  ['weighted lists that disagree', [[lists({ serversTransport: 'slow' })]], [[lists({})]]],
  ['a canary of ingress-nginx', [[nginx('a', {}), canary], provider], [[nginx('a', {})], provider]],
])('cannot tell for %s', ([, beyond, within]) => {
  const outcome = ([resources, settings]) =>
    ask(resources, 'http://a.example.com/a%2Fb', { settings }).outcome;
  expect(outcome(beyond)).toBe('cannot tell');
  expect(outcome(within)).toContain('shop/web:80');
});
