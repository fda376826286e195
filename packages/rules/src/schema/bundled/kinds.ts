// The packages of these schemas are large, so each kind's is loaded when it is first needed.
import type { Resource } from '@ws-shared/manifests';
import { apiGroup } from '@ws-shared/routing/kinds';

interface BundledKind {
  /** Versions that have the same fields. The schema is for the first. */
  versions: string[];
  /** A module that exports a class of the kind's name. */
  load: () => Promise<object>;
}

function inGroup(
  group: string,
  versions: string[],
  kinds: Record<string, BundledKind['load']>,
): [string, BundledKind][] {
  return Object.entries(kinds).map(([kind, load]) => [`${group}/${kind}`, { versions, load }]);
}

const KINDS = new Map([
  ...inGroup('gateway.networking.k8s.io', ['v1', 'v1beta1'], {
    Gateway: () => import('@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/Gateway'),
    GatewayClass: () =>
      import('@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/GatewayClass'),
    HTTPRoute: () =>
      import('@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/HTTPRoute'),
    ReferenceGrant: () =>
      import('@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/ReferenceGrant'),
  }),
  ...inGroup('gateway.networking.k8s.io', ['v1'], {
    GRPCRoute: () =>
      import('@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/GRPCRoute'),
  }),
  ...inGroup('traefik.io', ['v1alpha1'], {
    IngressRoute: () => import('@kubernetes-models/traefik/traefik.io/v1alpha1/IngressRoute'),
    IngressRouteTCP: () => import('@kubernetes-models/traefik/traefik.io/v1alpha1/IngressRouteTCP'),
    IngressRouteUDP: () => import('@kubernetes-models/traefik/traefik.io/v1alpha1/IngressRouteUDP'),
    Middleware: () => import('@kubernetes-models/traefik/traefik.io/v1alpha1/Middleware'),
    MiddlewareTCP: () => import('@kubernetes-models/traefik/traefik.io/v1alpha1/MiddlewareTCP'),
    ServersTransport: () =>
      import('@kubernetes-models/traefik/traefik.io/v1alpha1/ServersTransport'),
    ServersTransportTCP: () =>
      import('@kubernetes-models/traefik/traefik.io/v1alpha1/ServersTransportTCP'),
    TLSOption: () => import('@kubernetes-models/traefik/traefik.io/v1alpha1/TLSOption'),
    TLSStore: () => import('@kubernetes-models/traefik/traefik.io/v1alpha1/TLSStore'),
    TraefikService: () => import('@kubernetes-models/traefik/traefik.io/v1alpha1/TraefikService'),
  }),
  ...inGroup('cert-manager.io', ['v1'], {
    Certificate: () => import('@kubernetes-models/cert-manager/cert-manager.io/v1/Certificate'),
    ClusterIssuer: () => import('@kubernetes-models/cert-manager/cert-manager.io/v1/ClusterIssuer'),
    Issuer: () => import('@kubernetes-models/cert-manager/cert-manager.io/v1/Issuer'),
  }),
  ...inGroup('argoproj.io', ['v1alpha1'], {
    Application: () => import('@kubernetes-models/argo-cd/argoproj.io/v1alpha1/Application'),
    ApplicationSet: () => import('@kubernetes-models/argo-cd/argoproj.io/v1alpha1/ApplicationSet'),
    AppProject: () => import('@kubernetes-models/argo-cd/argoproj.io/v1alpha1/AppProject'),
  }),
  ...inGroup('kustomize.toolkit.fluxcd.io', ['v1'], {
    Kustomization: () =>
      import('@kubernetes-models/flux-cd/kustomize.toolkit.fluxcd.io/v1/Kustomization'),
  }),
  ...inGroup('helm.toolkit.fluxcd.io', ['v2'], {
    HelmRelease: () => import('@kubernetes-models/flux-cd/helm.toolkit.fluxcd.io/v2/HelmRelease'),
  }),
  ...inGroup('source.toolkit.fluxcd.io', ['v1'], {
    GitRepository: () =>
      import('@kubernetes-models/flux-cd/source.toolkit.fluxcd.io/v1/GitRepository'),
    HelmRepository: () =>
      import('@kubernetes-models/flux-cd/source.toolkit.fluxcd.io/v1/HelmRepository'),
    OCIRepository: () =>
      import('@kubernetes-models/flux-cd/source.toolkit.fluxcd.io/v1/OCIRepository'),
  }),
]);

/** The schema that ships with us for the object's kind, in any version, if there is one. */
export function bundledKind(
  resource: Pick<Resource, 'apiVersion' | 'kind'>,
): BundledKind | undefined {
  return KINDS.get(`${apiGroup(resource)}/${resource.kind}`);
}
