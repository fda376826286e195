import { settingsConfigMap } from '@ws-shared/core/transform';
import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { expect, test } from 'vitest';
import { validate } from '../../src/index.js';
import {
  build,
  buildAndCheck,
  componentPath,
  ingress,
  ingressOverlay,
  LAB,
  repoWith,
} from './overlays.js';

const rules = (...hosts) => ({ rules: hosts.map((host) => ({ host })) });
const components = [componentPath('ingress-management')];

test('only labelled Ingresses change, and the settings stay out of the output', () => {
  const plain = ingress('plain', rules('plain'), { labels: { app: 'plain' } });
  const foreign = {
    ...ingress('knative', rules('x')),
    apiVersion: 'networking.internal.knative.dev/v1alpha1',
  };
  const host = 'api.backstage.lab.local.example.com';
  expect(
    build(
      ingressOverlay([
        ingress('backstage', rules('api.backstage.placeholder.local')),
        plain,
        foreign,
      ]),
    ),
  ).toEqual([
    foreign,
    ingress(
      'backstage',
      {
        ...rules(host),
        ingressClassName: 'traefik',
        tls: [{ hosts: [host], secretName: 'backstage-lab-local-example-tls' }],
      },
      {
        annotations: {
          'cert-manager.io/cluster-issuer': 'letsencrypt-prod',
          'managed-by': 'kustomize-ingress-component',
        },
      },
    ),
    plain,
  ]);
});

test('a parent may gather overlays that use it, and use it again', async () => {
  const overlay = (name, bases = []) => ({
    [`${name}/kustomization.yaml`]: toYaml({ resources: [...bases, 'all.yaml'], components }),
    [`${name}/all.yaml`]: toYamlStream([ingress(name, rules(name)), settingsConfigMap(LAB)]),
  });
  const root = repoWith({ ...overlay('a'), ...overlay('b'), ...overlay('app', ['../a', '../b']) });
  const { built, said } = await buildAndCheck(root);
  expect(Object.keys(built)).toEqual(['a', 'app', 'b']);
  expect(built.a).toEqual(build(root, 'a')[0]);
  expect(said('a')).toEqual([]);
});

test("it reaches the Ingress of another project's chart", () => {
  const root = repoWith({
    'app/kustomization.yaml': toYaml({
      resources: ['settings.yaml'],
      helmCharts: [{ name: 'other' }],
      components,
    }),
    'app/settings.yaml': toYaml(settingsConfigMap(LAB)),
    'app/charts/other/Chart.yaml': 'apiVersion: v2\nname: other\nversion: 1.0.0\n',
    'app/charts/other/values.yaml': '{}\n',
    'app/charts/other/templates/ingress.yaml': toYaml(ingress('web', rules('web'))).replace(
      'spec:',
      '  annotations:\nspec:',
    ),
  });
  expect(build(root)).toEqual(build(ingressOverlay([ingress('web', rules('web'))])));
});

test('a wrong label value, and a label that comes too late, are errors', async () => {
  const labelled = (name, value) =>
    ingress(name, rules(name), { labels: { 'ingress.ctoaas.co/managed': value } });
  const patches = [{ patch: toYaml(ingress('late')) }];
  const inputs = [labelled('upper', 'True'), labelled('off', 'false'), labelled('late', 'false')];
  const { said } = await buildAndCheck(ingressOverlay(inputs, LAB, { patches }));
  expect(said('upper')).toEqual([
    expect.stringMatching(/^error component-label: .* but is "True"/),
  ]);
  expect(said('late')).toEqual([
    expect.stringMatching(/^error placeholder-host/),
    expect.stringMatching(/^error managed-shape: .*did not see it/),
  ]);
  expect(said('off')).toEqual([]);
});

test('validate names the line to edit, and only warns without the component', async () => {
  const root = repoWith({
    'app/kustomization.yaml': toYaml({ resources: ['ingress.yaml', 'settings.yaml'], components }),
    'app/settings.yaml': toYaml(settingsConfigMap(LAB)),
    'app/ingress.yaml': toYaml(ingress('web', rules('web', 'web.example.org'))),
    'bare/kustomization.yaml': 'resources: [ingress.yaml]\n',
    'bare/ingress.yaml': toYaml(ingress('web', rules('web.example.com'))),
  });
  const { report } = await validate(root, { cwd: root, cache: false });
  expect(report.findings.filter(({ rule }) => /^(?:managed|build)-/.test(rule))).toMatchObject([
    { rule: 'build-failed', severity: 'error', file: 'app/ingress.yaml', line: 10 },
    { rule: 'managed-unused', severity: 'warning', file: 'bare/ingress.yaml', line: 6 },
  ]);
});
