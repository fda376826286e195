import { ANNOTATION_KEYS, ANNOTATION_PREFIX as PREFIX } from '@ws-shared/routing';
import { requestFor, simulate } from '@ws-shared/routing/matching';
import { freePort, startCluster, startTraefik } from '@ws-shared/test-cluster';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checker, clusterOf, ingress, service } from './objects.js';

const check = checker('unknown-traefik-annotation');

/** Their values name things that must exist, which is not for this rule to know. */
const REFERENCES = {
  'router.entrypoints': 'web',
  'router.middlewares': '',
  'router.tls.options': 'default',
  'service.middlewares': '',
  'service.serverstransport': '',
};
const VALUES = ['', 'true', 'False', 'tRue', '1', 'yes', ' true', '-7', '+7', '1.5', '0x10', '1_0'];
const UNKNOWN = [
  ...['router.entrypoint', 'router.middleware', 'router.rule', 'router.service', 'router.tls.x'],
  ...[
    'router.priority.x',
    'router.tls.domains.0.x',
    'router.tls.domains.main',
    'router.tls.domains',
  ],
  ...['router.observability.x', 'router.observability.metadata', 'router.parentrefs'],
  ...['service.scheme', 'service.sticky.name', 'service.sticky.cookie.x', 'service.strategy'],
  ...['service.weight', 'service.sticky.cookie.partitioned', 'service.healthcheck.path'],
];

const triedInFull = new Set();

/** Keys of one type share Traefik's parser, so only the first of them gets every value. */
function valuesFor(key, type) {
  if (key in REFERENCES) return [REFERENCES[key]];
  if (triedInFull.has(type)) return ['true', 'yes'];
  triedInFull.add(type);
  return VALUES;
}

const cases = [
  ...[...ANNOTATION_KEYS].flatMap(([key, type]) =>
    valuesFor(key, type).map((value) => [key, value]),
  ),
  ...UNKNOWN.map((key) => [key, 'true']),
  ...[
    'Path',
    'PathPrefix',
    'PathRegexp',
    'pathprefix',
    'PATH',
    'Pathprefix',
    'pathPrefix',
    'Prefix',
    'Host',
  ].map((value) => ['router.pathmatcher', value]),
  ...['v2', 'v3', 'default', 'V2'].map((value) => ['router.rulesyntax', value]),
  ...[-1001n, -1000n, 0n].map((offset) => ['router.priority', `${2n ** 63n + offset}`]),
  ['service.nativelb', 'yes'],
  ['router.entryPoints', 'web'],
  ['router.TLS.domains.12.main', 'example.com'],
].map(([key, value], index) => {
  const name = `case-${index}`;
  const options = { namespace: 'default', hosts: [`${name}.example.com`] };
  const isRouter = key.startsWith('router.');
  const route = ingress(name, {
    ...options,
    pathType: 'ImplementationSpecific',
    service: isRouter ? 'plain' : name,
  });
  const annotated = isRouter ? route : service(name, 'default');
  annotated.metadata.annotations = { [PREFIX + key]: value };
  const url = `://${name}.example.com/`;
  return { key, value, url, resources: [...new Set([route, annotated])] };
});

let cluster;
let traefik;
beforeAll(async () => {
  cluster = await startCluster();
  const resources = [service('plain', 'default'), ...cases.flatMap((one) => one.resources)];
  const answers = await Promise.all(resources.map((resource) => cluster.create(resource)));
  expect(answers.filter(({ status }) => status !== 201)).toEqual([]);
  traefik = await startTraefik(cluster, {
    entrypoints: { web: await freePort() },
    withCrds: false,
  });
});
afterAll(async () => {
  await traefik?.stop();
  await cluster?.stop();
});

async function serves(url) {
  return (await traefik.send('web', url)).status !== 404;
}

test('the rule says that routes are dropped exactly when Traefik drops them', async () => {
  const disagreements = [];
  let dropped = 0;
  for (const { key, value, url, resources } of cases) {
    const isDropped = !(await serves(`http${url}`)) && !(await serves(`https${url}`));
    const [message = 'no finding'] = check(resources).messages;
    if (isDropped !== message.includes('drops')) disagreements.push(`${key}=${value}: ${message}`);
    dropped += Number(isDropped);
  }
  expect(disagreements).toEqual([]);
  expect(Math.min(dropped, cases.length - dropped)).toBeGreaterThan(50);
});

test('route answers 404 exactly when Traefik does', async () => {
  const disagreements = [];
  for (const { key, value, url, resources } of cases) {
    for (const address of [`http${url}`, `https${url}`]) {
      const { response } = simulate(clusterOf(resources), requestFor(address), {
        entrypoint: 'web',
      });
      const isServed = response.outcome === 'forwarded';
      if (isServed !== (await serves(address))) disagreements.push(`${key}=${value}: ${address}`);
    }
  }
  expect(disagreements).toEqual([]);
  expect(cases.map(({ key, value }) => `${key}=${value}`)).toEqual(
    expect.arrayContaining([
      'router.tls.domains.main=true',
      'service.nativelb=yes',
      `router.priority=${2n ** 63n}`,
    ]),
  );
});

test('a router.tls value that is reported does turn TLS off', async () => {
  const reported = cases.filter(
    ({ key, resources }) => key === 'router.tls' && check(resources).messages.length > 0,
  );
  expect(reported.map(({ value }) => value)).toEqual(expect.arrayContaining(['yes', '1']));
  for (const { url } of reported) expect(await serves(`https${url}`)).toBe(false);
});
