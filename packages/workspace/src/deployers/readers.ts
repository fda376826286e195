import type { Resource } from '@ws-shared/manifests';
import { nearest } from '@ws-shared/problems';
import type { DeployerReader } from './reader.js';

/** Each is loaded only if the repository has its kind. */
const READERS: readonly DeployerReader[] = [
  {
    tool: 'argocd',
    group: 'argoproj.io',
    kind: 'Application',
    read: async (...args) => (await import('./application/read.js')).readApplication(...args),
  },
  {
    tool: 'argocd',
    group: 'argoproj.io',
    kind: 'ApplicationSet',
    read: async (...args) =>
      (await import('./application-set/read.js')).readApplicationSet(...args),
  },
  {
    tool: 'flux',
    group: 'kustomize.toolkit.fluxcd.io',
    kind: 'Kustomization',
    read: async (...args) => (await import('./flux/kustomization.js')).readKustomization(...args),
  },
  {
    tool: 'flux',
    group: 'helm.toolkit.fluxcd.io',
    kind: 'HelmRelease',
    read: async (...args) => (await import('./flux/helm-release.js')).readHelmRelease(...args),
  },
  {
    tool: 'flux',
    group: 'fluxcd.controlplane.io',
    kind: 'FluxInstance',
    read: async (...args) => (await import('./flux/instance.js')).readFluxInstance(...args),
  },
  {
    tool: 'flux',
    group: 'fluxcd.controlplane.io',
    kind: 'ResourceSet',
    read: async (...args) => (await import('./flux/resource-set.js')).readResourceSet(...args),
  },
  {
    tool: 'k3s',
    group: 'helm.cattle.io',
    kind: 'HelmChart',
    read: async (...args) => (await import('./k3s.js')).readHelmChart(...args),
  },
];

/** An object whose kind is a misspelling of a deployer's gets a reader that says so. */
export function readerFor({ apiVersion, kind }: Resource): DeployerReader | undefined {
  const inGroup = READERS.filter(({ group }) => apiVersion.startsWith(`${group}/`));
  const kinds = inGroup.map((one) => one.kind);
  const meant = kinds.includes(kind) ? kind : nearest(kind, kinds);
  const reader = inGroup.find((one) => one.kind === meant);
  if (reader === undefined || meant === kind) return reader;
  const message = `${apiVersion} has no kind ${kind}, so this deploys nothing`;
  const problems = [{ path: ['kind'], message, fix: `Did you mean ${meant}?` }];
  return { ...reader, read: () => ({ problems }) };
}

/** Matches the text of every file that holds a deployer, and of few others. */
export const DEPLOYER_TEXT = new RegExp(
  `(?:${[...new Set(READERS.map(({ group }) => group.replaceAll('.', '\\.')))].join('|')})/v\\d`,
);

/** A release installs one chart. The other deployers can lead on to a whole cluster. */
export function isRelease(kind: string): boolean {
  return kind.startsWith('Helm');
}
