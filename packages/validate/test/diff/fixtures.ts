import { toYaml, toYamlStream } from '@ws-shared/manifests';

/** `paths` maps each path to its service. */
export function ingress(name: string, host: string, paths: Record<string, string>, router = {}) {
  const annotations = Object.fromEntries(
    Object.entries(router).map(([key, value]) => [
      `traefik.ingress.kubernetes.io/router.${key}`,
      value,
    ]),
  );
  const entries = Object.entries(paths).map(([path, service]) => ({
    path,
    pathType: 'Prefix',
    backend: { service: { name: service, port: { number: 80 } } },
  }));
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, namespace: 'shop', annotations },
    spec: { rules: [{ host, http: { paths: entries } }] },
  };
}

export const CONFIG = {
  'ws-shared.yaml': toYaml({
    version: 1,
    environments: {
      lab: {
        values: {
          domains: { localDomainSuffix: 'local.example.com', publicDomainSuffix: 'example.com' },
        },
      },
    },
  }),
};

/** The files of `apps/<app>/overlays/lab`. */
export function labOverlay(app: string, resources: object[], kustomization: object = {}) {
  const folder = `apps/${app}/overlays/lab`;
  return {
    [`${folder}/kustomization.yaml`]: toYaml({ resources: ['all.yaml'], ...kustomization }),
    [`${folder}/all.yaml`]: toYamlStream(resources),
  };
}

export function object(kind: string, name: string, fields: object = {}, apiVersion = 'v1') {
  return { apiVersion, kind, metadata: { name, namespace: 'shop' }, ...fields };
}

export function statuses({ overlays }) {
  return Object.fromEntries(overlays.map(({ path, status }) => [path.split('/')[1], status]));
}
