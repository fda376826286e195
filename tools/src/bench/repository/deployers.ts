import { toYaml } from '@ws-shared/manifests';
import type { Files } from '@ws-shared/testkit';
import { manifest, service, workload, type Manifest } from './resources.js';

export const CHART = 'charts/backend';

export function application(name: string, namespace: string, source: object): Manifest {
  const spec = {
    project: 'default',
    source: { repoURL: 'https://git.example.com/gitops.git', targetRevision: 'main', ...source },
    destination: { server: 'https://kubernetes.default.svc', namespace },
    syncPolicy: { automated: { prune: true }, syncOptions: ['CreateNamespace=true'] },
  };
  return {
    ...manifest('argoproj.io/v1alpha1', 'Application', name, { spec }),
    metadata: { name, namespace: 'argocd' },
  };
}

/** A local chart whose objects take the release's name. */
export function chart(): Files {
  const template = (resource: unknown): string =>
    toYaml(resource)
      .replaceAll('RELEASE', '{{ .Release.Name }}')
      .replace('1.0.0', '{{ .Values.tag }}');
  const settings = manifest('v1', 'ConfigMap', 'RELEASE', { data: { LOG_LEVEL: 'info' } });
  return {
    [`${CHART}/Chart.yaml`]: toYaml({ apiVersion: 'v2', name: 'backend', version: '1.0.0' }),
    [`${CHART}/values.yaml`]: toYaml({ tag: 'latest' }),
    [`${CHART}/templates/account.yaml`]: template(manifest('v1', 'ServiceAccount', 'RELEASE', {})),
    [`${CHART}/templates/deployment.yaml`]: template(workload('RELEASE')),
    [`${CHART}/templates/service.yaml`]: template(service('RELEASE')),
    [`${CHART}/templates/settings.yaml`]: template(settings),
  };
}
