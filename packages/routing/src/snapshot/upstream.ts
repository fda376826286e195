// What the install manifests of other projects can hold, told from their addresses.
import { GATEWAY_GROUP, KINDS, TRAEFIK_GROUP } from '../kind-table.js';
import type { ObjectName } from './reference.js';

/** The kinds that a cluster's owner writes, and that a project does not ship with its installation. */
const OWNERS_KINDS = new Set([
  ...KINDS.filter(({ group }) => group === TRAEFIK_GROUP || group === GATEWAY_GROUP).map(
    ({ kind }) => kind,
  ),
  'ClusterIssuer',
  'ClusterSecretStore',
  'SecretStore',
]);

/** Projects by their repositories on GitHub, each with the namespace that its manifests name. */
const PROJECTS: Readonly<Record<string, string>> = {
  'kubernetes-sigs/metrics-server': 'kube-system',
  'kubernetes/ingress-nginx': 'ingress-nginx',
  'kubernetes/dashboard': 'kubernetes-dashboard',
  'cert-manager/cert-manager': 'cert-manager',
  'argoproj/argo-cd': 'argocd',
  'fluxcd/flux2': 'flux-system',
  'metallb/metallb': 'metallb-system',
  'bitnami-labs/sealed-secrets': 'kube-system',
  'cloudnative-pg/cloudnative-pg': 'cnpg-system',
  'longhorn/longhorn': 'longhorn-system',
  'rancher/local-path-provisioner': 'local-path-storage',
  'rancher/system-upgrade-controller': 'system-upgrade',
};

const RELEASE_ASSET = /\/releases\/(?:latest\/)?download\//;

/**
 * Whether a remote manifest or base could plausibly hold the object. `placed` is the namespace that
 * its unit sends it to. An address that says nothing, such as a team's own base, may hold anything.
 */
export function remoteMayHold(
  url: string,
  { kind, namespace }: ObjectName,
  placed?: string,
): boolean {
  const [, repository = ''] =
    /github(?:usercontent)?\.com[/:]([^/]+\/[\w-]+)/.exec(url.toLowerCase()) ?? [];
  const home = Object.hasOwn(PROJECTS, repository) ? PROJECTS[repository] : undefined;
  if (home === undefined)
    return !OWNERS_KINDS.has(kind) || !RELEASE_ASSET.test(url) || /traefik|gateway/i.test(url);
  return !OWNERS_KINDS.has(kind) && (namespace === undefined || [home, placed].includes(namespace));
}
