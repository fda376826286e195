import { join } from 'node:path';
import { managedSettings, settingsConfigMap } from '@ws-shared/core/transform';
import { parseYaml, toYaml, toYamlStream } from '@ws-shared/manifests';
import { checkSnapshot } from '@ws-shared/rules';
import { copyShared, kustomizeBuild, tempDir } from '@ws-shared/testkit';
import { openWorkspace } from '@ws-shared/workspace';

export const LAB = managedSettings({
  domains: { localDomainSuffix: 'lab.local.example.com' },
  tls: { enabled: true, issuer: 'letsencrypt-prod' },
});

export const componentPath = (name) => `../libs/workspace-shared/kustomize/components/${name}`;

export function repoWith(files) {
  const root = tempDir(files);
  copyShared(join(root, 'libs/workspace-shared'));
  return root;
}

export function ingressOverlay(resources, settings = LAB, extra = {}) {
  return repoWith({
    'app/kustomization.yaml': toYaml({
      resources: ['all.yaml'],
      components: [componentPath('ingress-management')],
      ...extra,
    }),
    'app/all.yaml': toYamlStream([...resources, settingsConfigMap(settings)]),
  });
}

export function ingress(name, spec, metadata = {}) {
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, labels: { 'ingress.ctoaas.co/managed': 'true' }, ...metadata },
    spec,
  };
}

export const build = (root, overlay = 'app') =>
  parseYaml(kustomizeBuild(join(root, overlay)), overlay);

/** The built resources by name, and what the components' rules say about each. */
export async function buildAndCheck(root, overlay = 'app') {
  const workspace = await openWorkspace(root, { cache: false, followDeployers: false });
  const [snapshot] = await workspace.snapshots([workspace.overlay(overlay)]);
  const subjects = snapshot.resources;
  const { findings } = checkSnapshot(snapshot);
  const ours = findings.filter(({ rule }) =>
    /^(?:managed|branch|component|placeholder|tls-host)-/.test(rule),
  );
  return {
    built: Object.fromEntries(subjects.map(({ resource }) => [resource.metadata.name, resource])),
    said: (name) =>
      ours
        .filter(({ where }) => where.subject.resource.metadata.name === name)
        .map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`),
  };
}
