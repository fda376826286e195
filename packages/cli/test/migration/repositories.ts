import { join } from 'node:path';
import { parseYaml, toYaml } from '@ws-shared/manifests';
import { applyToDisk } from '@ws-shared/scaffold/files';
import { planMigration } from '@ws-shared/scaffold/migrate';
import { copyShared, kustomizeBuild, readFiles, tempDir } from '@ws-shared/testkit';
import { expect } from 'vitest';

export const LAB = 'lab.local.example.com';
export const CONFIG = toYaml({
  environments: {
    lab: {
      values: {
        domains: { localDomainSuffix: LAB, publicDomainSuffix: 'lab.example.com' },
        tls: { enabled: true, issuer: 'letsencrypt-prod' },
      },
    },
    dev: { values: { domains: { localDomainSuffix: 'dev.example.com' } } },
  },
});

export function consumer(files) {
  const root = tempDir({ 'ws-shared.yaml': CONFIG, ...files });
  copyShared(join(root, 'libs/workspace-shared'));
  return root;
}

export const ownFiles = (root) =>
  Object.fromEntries(Object.entries(readFiles(root)).filter(([path]) => !path.startsWith('libs/')));

export const built = (root, overlay) => parseYaml(kustomizeBuild(join(root, overlay)), overlay);

export function entriesOf(root, overlay) {
  const [{ helmCharts }] = parseYaml(ownFiles(root)[`${overlay}/kustomization.yaml`], overlay);
  return helmCharts?.[0].valuesInline.ingresses;
}

/** Plans and writes, as `migrate --write` does. */
export async function migrate(root, target = 'chart', environment = undefined) {
  const migration = await planMigration(root, { target, environment });
  applyToDisk(root, migration);
  return migration;
}

export function route(path, name, port = { number: 80 }) {
  return { path, pathType: 'Prefix', backend: { service: { name, port } } };
}

/** An Ingress as people write one for Traefik and cert-manager. */
export function handWritten(name, hosts, { secretName = `${name}-tls`, ...spec } = {}) {
  const annotations = { 'cert-manager.io/cluster-issuer': 'letsencrypt-prod' };
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, namespace: 'shop', ...(secretName && { annotations }) },
    spec: {
      ingressClassName: 'traefik',
      ...(secretName && { tls: [{ hosts, secretName }] }),
      rules: hosts.map((host) => ({ host, http: { paths: [route('/', name)] } })),
      ...spec,
    },
  };
}

export const service = (name) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name, namespace: 'shop' },
  spec: { ports: [{ name: 'http', port: 80 }] },
});

export const OVERLAY = 'shop/overlays/lab';
export const kustomization = (fields) => toYaml({ kind: 'Kustomization', ...fields });
export const plain = (name, host) => handWritten(name, [host], { secretName: '' });

/** Migrates, and checks with builds of its own that nothing changed. */
export async function migrateSame(root, overlays, ...options) {
  const before = overlays.map((overlay) => built(root, overlay));
  const migration = await migrate(root, 'chart', ...options);
  expect(overlays.map((overlay) => built(root, overlay))).toEqual(before);
  return migration;
}
