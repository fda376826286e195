import { toYaml } from '@ws-shared/manifests';
import {
  crdsOf,
  freePort,
  startArgoCd,
  startCluster,
  startEchoBackends,
  startTraefik,
  waitFor,
} from '@ws-shared/test-cluster';
import { commitAll, git, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';
import { runTour } from '../src/demo/tour.js';

/** What the next release of the chart adds, so that a request can tell the two pins apart. */
const STATUS_PAGE = `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: status, namespace: shop }
spec:
  ingressClassName: traefik
  rules:
    - host: status.lab.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: api, port: { number: 9000 } } } }
`;

test("Argo CD and Traefik serve the demo's consumer, before and after a pin", async ({
  onTestFinished,
}) => {
  const { consumer, shared } = runTour({ hasEngines: true, print: () => undefined });
  const application = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'shop', namespace: 'argocd' },
    spec: {
      project: 'default',
      source: {
        repoURL: `file://${consumer}`,
        targetRevision: 'main',
        path: 'apps/shop/overlays/lab',
      },
      destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
      syncPolicy: { automated: {}, syncOptions: ['CreateNamespace=true'] },
    },
  };
  commitAll(consumer, 'Deploy the shop', { 'argocd/shop.yaml': toYaml(application) });

  const cluster = await startCluster();
  onTestFinished(cluster.stop);
  await cluster.installCrds(crdsOf('traefik'), crdsOf('gateway-api'));
  const argoCd = await startArgoCd(cluster);
  onTestFinished(argoCd.stop);
  const path = await cluster.pathOf(application);
  const synced = (commit = git(consumer, 'rev-parse', 'HEAD')) =>
    argoCd.until(`it has synced ${commit}`, async () => {
      const { conditions = [], operationState } =
        (await cluster.request('GET', path)).body.status ?? {};
      expect(conditions).toEqual([]);
      return operationState?.phase === 'Succeeded' && operationState.syncResult.revision === commit;
    });
  await cluster.apply(application, {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'IngressClass',
    metadata: { name: 'traefik' },
    spec: { controller: 'traefik.io/ingress-controller' },
  });
  await synced();

  const services = await cluster.request('GET', '/api/v1/namespaces/shop/services');
  const pods = await startEchoBackends(services.body.items);
  onTestFinished(pods.stop);
  await cluster.apply(...pods.slices);
  const entrypoints = { websecure: await freePort() };
  const traefik = await startTraefik(cluster, { entrypoints, withCrds: true });
  onTestFinished(traefik.stop);
  const answer = async (url) => {
    const { status, body } = await traefik.send('websecure', url);
    return status === 200 ? JSON.parse(body).service : status;
  };
  const predicted = async (url) =>
    JSON.parse((await wsShared(consumer, ['route', url, '--json'])).stdout).outcome;
  const status = 'https://status.lab.example.com/';

  expect(await answer('https://web.lab.example.com/')).toBe('web');
  expect(await answer('https://web.lab.example.com/api/items')).toBe('api');
  // The demo allows only 10.0.0.0/8 on the internal host.
  expect(await answer('https://web.lab.local.example.com/')).toBe(403);
  expect([await answer(status), await predicted(status)]).toEqual([404, 'none']);

  commitAll(shared, 'Add a status page', {
    'helm/traefik-ingress/templates/status.yaml': STATUS_PAGE,
  });
  git(shared, 'tag', 'v1.4.0');
  expect(await wsShared(consumer, ['pin', 'v1.4.0'])).toMatchObject({ exitCode: 0 });
  const annotations = { 'argocd.argoproj.io/refresh': 'normal' };
  await cluster.request('PATCH', path, { metadata: { annotations } });
  await synced();
  await waitFor('Traefik has the new route', async () => (await answer(status)) !== 404);

  expect([await answer(status), await predicted(status)]).toEqual(['api', 'match']);
  expect(await answer('https://web.lab.example.com/')).toBe('web');
});
