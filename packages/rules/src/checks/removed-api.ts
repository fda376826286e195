import type { Rule } from '../rule.js';

const CURRENT = 'networking.k8s.io/v1';
export const REMOVED_VERSIONS = ['extensions/v1beta1', 'networking.k8s.io/v1beta1'];

export const removedApi: Rule = {
  id: 'removed-api',
  severity: 'error',
  summary: 'An Ingress or IngressClass uses a v1beta1 API.',
  explanation: `Kubernetes 1.22 stopped serving \`extensions/v1beta1\` and \`networking.k8s.io/v1beta1\` Ingresses
and IngressClasses, so the sync fails. The other rules pass over such an object until it is converted.

| v1beta1 | v1 |
| --- | --- |
| \`spec.backend\` | \`spec.defaultBackend\` |
| \`serviceName\` | \`service.name\` |
| \`servicePort\` | \`service.port.number\` or \`service.port.name\` |
| \`pathType\` is optional | \`pathType\` is required |`,
  remedy: `Use apiVersion ${CURRENT}, write each backend as service.name and service.port, and give each path a pathType.`,
  isRefusal: true,
  check: ({ resources }) =>
    resources.flatMap((subject) => {
      const { kind, apiVersion } = subject.resource;
      if (
        (kind !== 'Ingress' && kind !== 'IngressClass') ||
        !REMOVED_VERSIONS.includes(apiVersion)
      ) {
        return [];
      }
      return {
        subject,
        path: ['apiVersion'],
        message: `${apiVersion} ${kind} was removed in Kubernetes 1.22`,
        fix: kind === 'IngressClass' ? `Use apiVersion ${CURRENT}.` : undefined,
      };
    }),
};
