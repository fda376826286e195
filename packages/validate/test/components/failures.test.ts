import { settingsConfigMap } from '@ws-shared/core/transform';
import { toYaml, toYamlStream } from '@ws-shared/manifests';
import { expect, test } from 'vitest';
import { openWorkspace } from '@ws-shared/workspace';
import { componentPath, ingress, LAB, repoWith } from './overlays.js';

const BRANCH = 'argocd-branch-targetrevision';
const rules = [{ host: 'web' }];
const web = ingress('web', { rules });
const branch = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: BRANCH },
  data: { targetRevision: 'a' },
};
const multiSource = {
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: 'web', labels: { [BRANCH]: 'true' } },
  spec: { sources: [{ path: '.' }] },
};
const withSettings = (resource, settings = {}) => [
  resource,
  settingsConfigMap({ ...LAB, ...settings }),
];

test.each([
  ['needs the ConfigMap', 'ingress-management', [web]],
  ...Object.keys(LAB).map((key) => [
    `needs ${key} in`,
    'ingress-management',
    withSettings(web, { [key]: undefined }),
  ]),
  ...['localDomainSuffix', 'secretNameSuffix'].map((key) => [
    `needs a value for ${key}`,
    'ingress-management',
    withSettings(web, { [key]: '' }),
  ]),
  ['needs tlsEnabled .* to be', 'ingress-management', withSettings(web, { tlsEnabled: 'yes' })],
  [
    'met .* without rules',
    'ingress-management',
    withSettings(ingress('web', { defaultBackend: {} })),
  ],
  ['met .* not a list', 'ingress-management', withSettings(ingress('web', { rules, tls: null }))],
  ['needs the ConfigMap', BRANCH, [multiSource].map((app) => ({ ...app, spec: { source: {} } }))],
  ['met .* strategy label', BRANCH, [multiSource, branch]],
])('the build fails with "%s", at the line that uses %s', async (words, component, resources) => {
  const root = repoWith({
    'app/kustomization.yaml': toYaml({
      resources: ['all.yaml'],
      components: [componentPath(component)],
    }),
    'app/all.yaml': toYamlStream(resources),
  });
  const workspace = await openWorkspace(root, { followDeployers: false });
  const builds = await workspace.fullOutput([workspace.overlay('app')]);
  expect(builds.get('app').problems).toMatchObject([
    {
      file: 'app/kustomization.yaml',
      line: 4,
      message: expect.stringMatching(`${component} component ${words}`),
    },
  ]);
});
