import { join } from 'node:path';
import { renderValues } from '@ws-shared/core';
import { startCluster } from '@ws-shared/test-cluster';
import { testData } from '@ws-shared/testkit';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { validValues } from '../../../core/test/arbitraries.js';
import { checker } from '../objects.js';
import { anyIngress, fieldsOf, FULL_INGRESS, mutationsAt } from './ingresses.js';

const invalidIngress = checker('invalid-ingress');
let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

const namespaces = new Map();

/** The server's reason for refusing the object, if it does. Its namespace is made first. */
async function refusalOf(resource) {
  const given = resource.metadata?.namespace;
  const name = typeof given === 'string' && given !== '' ? given : 'default';
  if (!namespaces.has(name)) {
    namespaces.set(name, cluster.request('POST', '/api/v1/namespaces', { metadata: { name } }));
  }
  const made = await namespaces.get(name);
  if (made.status === 422) return made.body.message;
  const { apiVersion, kind } = resource;
  const path = await cluster.pathOf({ apiVersion, kind, metadata: { namespace: name } });
  const query = '?dryRun=All&fieldValidation=Strict';
  const { status, body } = await cluster.request('POST', path + query, resource);
  expect([201, 400, 422], body.message).toContain(status);
  return status === 201 ? undefined : body.message;
}

async function compare(ingresses) {
  const refusals = await Promise.all(ingresses.map(refusalOf));
  const disagreements = ingresses.flatMap((ingress, index) => {
    const [server, rule] = [refusals[index], invalidIngress([ingress]).messages[0]];
    if ((server === undefined) === (rule === undefined)) return [];
    return { server, rule, ingress: JSON.stringify(ingress).slice(0, 1000) };
  });
  const refused = refusals.filter(Boolean).length;
  return { disagreements, refused, accepted: ingresses.length - refused };
}

// **Feature: ingress-management, Property 40: invalid-ingress agrees with the API server**
test('random valid and mutated Ingresses get the same verdict as from a strict dry run', async () => {
  const { disagreements, refused, accepted } = await compare(fc.sample(anyIngress, 600));
  expect(disagreements).toEqual([]);
  expect(Math.min(refused, accepted)).toBeGreaterThan(150);
});

test('so does every listed change to every field of a full Ingress', async () => {
  const nameless = structuredClone(FULL_INGRESS);
  delete nameless.metadata.name;
  const mutations = [
    ...fieldsOf(FULL_INGRESS).map((path) => mutationsAt(FULL_INGRESS, path)),
    mutationsAt(nameless, ['metadata', 'generateName']),
  ];
  const ingresses = mutations.flatMap((ways) => Object.values(ways).flat()).map((make) => make());
  const { disagreements, refused, accepted } = await compare(ingresses);
  expect(disagreements).toEqual([]);
  expect(Math.min(refused, accepted)).toBeGreaterThan(250);
});

const invalidWorkload = checker('invalid-workload');

function workload(kind, selector, labels) {
  const spec = { containers: [{ name: 'web', image: 'web' }] };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name: 'web', namespace: 'default' },
    spec: { selector, template: { metadata: { labels }, spec } },
  };
}

const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'];
const expression = (key, operator, values?) => ({ matchExpressions: [{ key, operator, values }] });
const SELECTORS = [
  {},
  { matchLabels: {} },
  { matchLabels: { app: 'web' } },
  { matchLabels: { app: 'store' } },
  { matchLabels: { app: 'web', tier: 'front' } },
  ...['app', 'tier'].flatMap((key) => [
    ...['In', 'NotIn'].map((operator) => expression(key, operator, ['web', 'front'])),
    ...['Exists', 'DoesNotExist'].map((operator) => expression(key, operator)),
  ]),
  { matchLabels: { app: 'web' }, ...expression('tier', 'Exists') },
];

test.each(WORKLOAD_KINDS)('invalid-workload refuses the same selectors of a %s', async (kind) => {
  const workloads = [{ app: 'web' }, { app: 'web', tier: 'front' }, undefined].flatMap((labels) =>
    SELECTORS.map((selector) => workload(kind, selector, labels)),
  );
  const refusals = await Promise.all(workloads.map(refusalOf));
  const disagreements = workloads.flatMap((one, index) => {
    const [server, rule] = [refusals[index], invalidWorkload([one]).messages[0]];
    return (server === undefined) === (rule === undefined)
      ? []
      : `${server} ${rule} ${JSON.stringify(one.spec)}`;
  });
  expect(disagreements).toEqual([]);
  expect(refusals).toContain(undefined);
});

const generated = fc
  .sample(validValues, 100)
  .flatMap((values) => renderValues(values, { namespace: 'default' }).resources);

async function expectAccepted(kinds) {
  const resources = generated.filter(({ kind }) => kinds.includes(kind));
  expect(new Set(resources.map(({ kind }) => kind))).toEqual(new Set(kinds));
  expect((await Promise.all(resources.map(refusalOf))).filter(Boolean)).toEqual([]);
  expect(invalidIngress(resources).messages).toEqual([]);
}

// **Feature: ingress-management, Property 41: The API server accepts all that core generates**
test('the API server accepts the Ingresses and classes of any valid values', () =>
  expectAccepted(['Ingress', 'IngressClass']));

test('and, with their CRDs, the HTTPRoutes, grants and Middlewares', async ({ skip }) => {
  skip(testData === undefined, 'WS_SHARED_TEST_DATA is not set');
  const gatewayApi = ['httproutes', 'referencegrants'].map((plural) =>
    join(testData, `crds/gateway-api/gateway.networking.k8s.io_${plural}.yaml`),
  );
  await cluster.installCrds(...gatewayApi, join(testData, 'crds/traefik'));
  await expectAccepted(['HTTPRoute', 'ReferenceGrant', 'Middleware']);
});
