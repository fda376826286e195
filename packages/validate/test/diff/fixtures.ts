import { toYaml, toYamlStream } from '@ws-shared/manifests';

export { ingress } from '../../../reports/test/samples.js';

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
