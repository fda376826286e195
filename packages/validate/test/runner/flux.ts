import { createRepo, git } from '@ws-shared/testkit';

export const URL = 'https://git.example.com/gitops.git';

export function repository(files) {
  const root = createRepo(files);
  git(root, 'remote', 'add', 'origin', URL);
  return root;
}

const sourceRef = { kind: 'GitRepository', name: 'flux-system', namespace: 'flux-system' };

export const fluxKustomization = (name, path, more = {}) => ({
  apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
  kind: 'Kustomization',
  metadata: { name, namespace: 'flux-system' },
  spec: { interval: '1m', prune: true, path, sourceRef, ...more },
});

export const helmRelease = (name, chart, { valuesFiles, ...spec } = {}) => ({
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name, namespace: 'web' },
  spec: { ...spec, interval: '1m', chart: { spec: { chart, sourceRef, valuesFiles } } },
});
