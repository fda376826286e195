/** A tag on GitHub, and the commit that it must name. */
export interface Source {
  repository: string;
  tag: string;
  commit: string;
}

const GATEWAY_KINDS = [
  'backendtlspolicies',
  'gatewayclasses',
  'gateways',
  'grpcroutes',
  'httproutes',
  'listenersets',
  'referencegrants',
  'tlsroutes',
];

export const CRDS: Record<string, Source & { files: string[] }> = {
  'gateway-api': {
    repository: 'kubernetes-sigs/gateway-api',
    tag: 'v1.5.1',
    commit: 'e7677b70ae75d14a4448fba94870e7deea6cf0ad',
    files: GATEWAY_KINDS.map(
      (kind) => `config/crd/standard/gateway.networking.k8s.io_${kind}.yaml`,
    ),
  },
  'cert-manager': {
    repository: 'cert-manager/cert-manager',
    tag: 'v1.21.1',
    commit: '24e33194fb39488eff2bbf10c6dc640f407cad44',
    files: ['certificates', 'clusterissuers', 'issuers'].map(
      (kind) => `deploy/crds/cert-manager.io_${kind}.yaml`,
    ),
  },
  'argo-cd': {
    repository: 'argoproj/argo-cd',
    tag: 'v3.5.1',
    commit: '109ca7ca71139e514114499d294a492e7910a965',
    files: ['application', 'applicationset', 'appproject'].map(
      (kind) => `manifests/crds/${kind}-crd.yaml`,
    ),
  },
  traefik: {
    repository: 'traefik/traefik',
    tag: 'v3.7.1',
    commit: 'fa49e2bcad7ffd8a80accdf1fae1ae480913d93d',
    files: ['docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml'],
  },
};

const traefikChart = { repository: 'traefik/traefik-helm-chart', chart: 'traefik' };

export const CHARTS: (Source & { chart: string; libraries?: string[] })[] = [
  { ...traefikChart, tag: 'v27.0.0', commit: 'd57d4a9ec75faabde28ee3ae0058d50b3c8ea0c3' },
  { ...traefikChart, tag: 'v39.0.0', commit: 'd630aa934dadc96c939c60f7e0d94dce8d3c1098' },
  { ...traefikChart, tag: 'v40.0.0', commit: '2b426860e59c6b4962199da9100e90adac0e5559' },
  {
    repository: 'bjw-s-labs/helm-charts',
    tag: 'app-template-4.1.1',
    commit: '9191546b64e3e81c6b5dae34a8255b415205750b',
    chart: 'charts/other/app-template',
    libraries: ['charts/library/common'],
  },
];
