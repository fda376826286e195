import { createAuthority, issueServingCertificate } from '@ws-shared/certificates';
import { requestFor, simulate } from '@ws-shared/routing/matching';
import {
  crdsOf,
  freePort,
  startCluster,
  startEchoBackends,
  startTraefik,
} from '@ws-shared/test-cluster';
import { PROPERTY_SEED } from '@ws-shared/testkit';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { cluster as snapshotWith, GATEWAY_API, ingress, object, toService } from './manifests.js';
import { ruleSet, SERVICES } from './rule-sets.js';

const ports = { web: await freePort(), websecure: await freePort(), internal: await freePort() };

const kindsOfSets = [
  ...Array(18).fill(['Ingress']),
  ...Array(5).fill(['HTTPRoute']),
  ...Array(2).fill(['Ingress', 'HTTPRoute']),
];
const sets = kindsOfSets.flatMap((kinds, index) =>
  fc.sample(ruleSet(`s${index}`, kinds, ports, kinds.includes('HTTPRoute') ? 90 : 40), {
    numRuns: 1,
    seed: PROPERTY_SEED + index,
    unbiased: true,
  }),
);

const clusterWide = (apiVersion, kind, name, spec, labels?) =>
  object(apiVersion, kind, name, spec, { namespace: undefined, labels });
const services = ['shop', 'bank'].flatMap((namespace) =>
  SERVICES.map((name) =>
    object('v1', 'Service', name, { ports: [{ name: 'http', port: 80 }] }, { namespace }),
  ),
);
const grant = {
  from: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', namespace: 'shop' }],
  to: ['a', 'b', 'c'].map((name) => ({ group: '', kind: 'Service', name })),
};
const foundation = [
  ...['shop', 'bank', 'edge'].map((team) => clusterWide('v1', 'Namespace', team, {}, { team })),
  ...[
    ['traefik', 'traefik.io/ingress-controller'],
    ['other', 'example.com/controller'],
  ].map(([name, controller]) =>
    clusterWide('networking.k8s.io/v1', 'IngressClass', name, { controller }),
  ),
  ...services,
  clusterWide(GATEWAY_API, 'GatewayClass', 'traefik', {
    controllerName: 'traefik.io/gateway-controller',
  }),
  object(GATEWAY_API, 'ReferenceGrant', 'shop', grant, { namespace: 'bank' }),
];
const resources = [
  ...foundation,
  // These compete with every set.
  ingress('any-host', [[undefined, 'Prefix', '/a/b/c/d', 'e']]),
  ingress('fallback', [], { defaultBackend: toService('f'), router: { entrypoints: 'internal' } }),
  ...sets.flatMap((set) => set.resources),
];

function predicted({ failing, redirect, backends: [backend] }) {
  return `${failing?.status ?? redirect?.status ?? `${backend.namespace}/${backend.name}`}`;
}

let cluster, backends;

beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installCrds(crdsOf('gateway-api'), crdsOf('traefik'));
  backends = await startEchoBackends(services);
  const authority = await createAuthority('tests', { days: 1 });
  const { cert, key } = await issueServingCertificate(authority, ['example.com'], { days: 1 });
  const secret = {
    ...object('v1', 'Secret', 'certificate', undefined, { namespace: 'edge' }),
    stringData: { 'tls.crt': cert, 'tls.key': key },
  };
  await cluster.apply(...resources, ...backends.slices, secret);
});

afterAll(async () => {
  backends?.stop();
  await cluster?.stop();
});

describe('**Feature: ingress-management, Property 60: route agrees with real Traefik**', () => {
  const httpRouteWins = [];

  it.for([false, true])(
    'with strictPrefixMatching %s',
    async (strictPrefixMatching, { annotate }) => {
      const traefik = await startTraefik(cluster, {
        entrypoints: ports,
        withCrds: true,
        strictPrefixMatching,
      });
      onTestFinished(traefik.stop);
      const entrypoints = Object.fromEntries(
        Object.entries(ports).map(([name, port]) => [name, { port }]),
      );
      const snapshot = snapshotWith(resources, { strictPrefixMatching, entrypoints });
      const seen = { requests: 0, Ingress: 0, HTTPRoute: 0, unmatched: 0, ties: 0 };
      const disagreements = [];

      for (const { entrypoint, url, method, headers } of sets.flatMap((set) => set.requests)) {
        const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
        const request = requestFor(url, { method, headers: lines });
        const { winners } = simulate(snapshot, request, { entrypoint });
        const expected = winners.length > 0 ? winners.map(predicted) : ['404'];
        const { status, echo } = await traefik.send(entrypoint, url, { method, headers });
        const actual = echo ? `${echo.namespace}/${echo.service}` : `${status}`;
        if (!expected.includes(actual)) {
          disagreements.push(
            `${method} ${url} ${lines} on ${entrypoint}: ${actual}, not ${expected}`,
          );
        }
        seen.requests++;
        seen[winners[0]?.kind ?? 'unmatched']++;
        if (winners.length > 1) seen.ties++;
      }

      await annotate(JSON.stringify(seen));
      expect(disagreements).toEqual([]);
      expect(seen.requests).toBeGreaterThanOrEqual(1000);
      // Agreement means little if nothing matches, or if ties excuse most answers.
      expect(seen.Ingress).toBeGreaterThan(300);
      httpRouteWins.push(seen.HTTPRoute);
      expect(seen.ties).toBeLessThan(seen.requests / 10);
    },
  );

  it('with HTTPRoutes among them', () => {
    expect(httpRouteWins).toHaveLength(2);
    expect(Math.min(...httpRouteWins)).toBeGreaterThanOrEqual(150);
  });
});
