import { crdsOf, waitFor } from '@ws-shared/test-cluster';
import { describe, expect, test } from 'vitest';
import { startGuardedCluster } from './support/guarded-cluster.js';
import { ingress } from './support/ingresses.js';

const GATEWAY_API = 'gateway.networking.k8s.io/v1';
const object = (apiVersion, kind, name, spec) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'default' },
  spec,
});
const ingressRoute = (name, match) =>
  object('traefik.io/v1alpha1', 'IngressRoute', name, {
    routes: [{ kind: 'Rule', match, services: [{ name, port: 80 }] }],
  });
const httpRoute = (name, host, parent = 'edge') =>
  object(GATEWAY_API, 'HTTPRoute', name, {
    parentRefs: [{ name: parent }],
    hostnames: [host],
    rules: [{ backendRefs: [{ name, port: 80 }] }],
  });
const gateway = (name, port) =>
  object(GATEWAY_API, 'Gateway', name, {
    gatewayClassName: 'traefik',
    listeners: [{ name: 'http', port, protocol: 'HTTP' }],
  });
const SHOP = 'Host(`shop.example.com`) && PathPrefix(`/`)';

describe('with all kinds switched on', async () => {
  const { cluster, tryCreate } = await startGuardedCluster(
    [
      ingress('shop'),
      gateway('edge', 8000),
      gateway('twin', 8000),
      gateway('office', 7000),
      httpRoute('blog', 'blog.example.com'),
    ],
    {
      crds: [crdsOf('gateway-api'), crdsOf('traefik')],
      webhooks: { httpRoutes: true, ingressRoutes: true },
    },
  );
  const answer = async (resource) => {
    const { status, body } = await tryCreate(resource);
    return status === 403 ? body.message : status;
  };

  test('a rule that does not parse is denied', async () => {
    expect(await answer(ingressRoute('bad', "Host('a.example.com')"))).toMatch(
      /denied.*spec\.routes\[0\]\.match/,
    );
    expect(await answer(ingressRoute('good', 'Host(`a.example.com`)'))).toBe(201);
  });

  test("an IngressRoute may not take an Ingress's route, nor the other way round", async () => {
    expect(await answer(ingressRoute('rival', SHOP))).toMatch(
      /duplicate-route.*Ingress\/default\/shop/,
    );
    await cluster.apply(ingressRoute('wiki', SHOP.replace('shop', 'wiki')));
    const rival = ingress('rival', { host: 'wiki.example.com' });
    await waitFor('a denial', async () => (await answer(rival)) !== 201);
    expect(await answer(rival)).toMatch(/duplicate-route.*IngressRoute\/default\/wiki/);
  });

  test('HTTPRoutes conflict where their Gateways share a port', async () => {
    expect(await answer(httpRoute('rival', 'blog.example.com', 'twin'))).toMatch(
      /duplicate-route.*HTTPRoute\/default\/blog/,
    );
    expect(await answer(httpRoute('rival', 'blog.example.com', 'office'))).toBe(201);
  });
});
