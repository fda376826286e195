import { toYaml } from '@ws-shared/manifests';
import { expect, test } from 'vitest';
import { planDeployedIngress } from '../../src/index.js';
import { addIngress, applyAsync, build, consumer, service } from '../consumer.js';

const OVERLAY = 'web/overlays/lab';
const withServices = (...services) => ({
  [`${OVERLAY}/kustomization.yaml`]: 'resources: [services.yaml]\n',
  [`${OVERLAY}/services.yaml`]: services.join('---\n'),
});

test.each([
  [{}, ['web:http', 'api:9000', 'docs:http', 'other:http']],
  [{ port: 80 }, ['web:80', 'api:9000', 'docs:80', 'other:80']],
])('with %j, a path to another Service gets a port that this has', (options, backends) => {
  const root = consumer(
    withServices(service('web'), service('api', 'grpc', 9000), service('docs')),
  );
  const paths = ['/', '/api=api', '/docs=docs', '/other=other'];
  const { routes } = addIngress(root, { service: 'web', overlays: [OVERLAY], paths, ...options });
  expect(routes.map(({ backend }) => backend.replace('shop/', ''))).toEqual(backends);
});

test("where the overlay names no namespace, the ingress takes its Application's", async () => {
  const root = consumer({
    ...withServices(service('web').replace(/ +namespace.*\n/, '')),
    'application.yaml': toYaml({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'web', namespace: 'argocd' },
      spec: {
        project: 'default',
        source: { repoURL: 'https://git.example.com/lab.git', path: OVERLAY },
        destination: { server: 'https://kubernetes.default.svc', namespace: 'store' },
      },
    }),
  });
  const { notes } = await applyAsync(root, planDeployedIngress, {
    service: 'web',
    overlays: [OVERLAY],
  });
  expect(notes).toEqual([]);
  expect(build(root, OVERLAY).at(-1)).toMatchObject({
    kind: 'Ingress',
    metadata: { namespace: 'store' },
  });
});

test('an environment that only the deployers name is known, and needs a domain', async () => {
  const root = consumer({
    ...withServices(service('web')),
    'clusters/east/web.yaml': toYaml({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'web', namespace: 'argocd' },
      spec: {
        project: 'default',
        source: { repoURL: 'https://git.example.com/lab.git', path: OVERLAY },
        destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
      },
    }),
  });
  const add = (name) =>
    applyAsync(root, planDeployedIngress, {
      service: 'web',
      overlays: ['web'],
      environments: [name],
    });
  await expect(add('east')).rejects.toThrow('the environment "east" has no domain yet');
  await expect(add('west')).rejects.toThrow('there is no environment "west"');
});
