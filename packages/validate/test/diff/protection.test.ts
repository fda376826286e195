import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { expect, it } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { CLUSTER, clusterRepo, edit } from '../cluster.js';
import { ingress, object } from './fixtures.js';

const GATEWAY_API = 'gateway.networking.k8s.io/v1';

it("taking away another controller's login loses protection, whichever unit holds it", async () => {
  const nginx = ingress('old', 'nginx.example.com', { '/': 'shop' });
  const listeners = [{ name: 'http', port: 80, protocol: 'HTTP' }];
  const route = {
    parentRefs: [{ name: 'edge' }],
    hostnames: ['envoy.example.com'],
    rules: [{ backendRefs: [{ name: 'shop', port: 80 }] }],
  };
  const policy = { targetRefs: [{ kind: 'Gateway', name: 'edge' }], oidc: {} };
  const routes = toYamlStream([
    {
      ...nginx,
      metadata: {
        ...nginx.metadata,
        annotations: { 'nginx.ingress.kubernetes.io/auth-url': 'http://login' },
      },
      spec: { ...nginx.spec, ingressClassName: 'nginx' },
    },
    object('Gateway', 'edge', { spec: { gatewayClassName: 'envoy', listeners } }, GATEWAY_API),
    object('HTTPRoute', 'new', { spec: route }, GATEWAY_API),
  ]);
  const root = clusterRepo({
    'shop/service.yaml': `${CLUSTER['shop/service.yaml']}\n---\n${routes}`,
    'infra/policy.yaml': toYaml(
      object('SecurityPolicy', 'login', { spec: policy }, 'gateway.envoyproxy.io/v1alpha1'),
    ),
  });
  rmSync(join(root, 'infra/policy.yaml'));
  edit(root, 'shop/service.yaml', 'auth-url', 'note');

  const change = await diff(root, { base: 'HEAD' }, { offline: true });
  expect(change.routes.map(({ after, lostProtection }) => [after.host, lostProtection])).toEqual([
    ['envoy.example.com', true],
    ['nginx.example.com', true],
  ]);
});
