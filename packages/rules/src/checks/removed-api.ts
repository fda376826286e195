import { removedIn } from '../removed-versions.js';
import type { DraftFinding, Rule } from '../rule.js';

const INGRESS_FIX =
  'Use apiVersion networking.k8s.io/v1, write each backend as service.name and service.port, and give each path a pathType.';

export const removedApi: Rule = {
  id: 'removed-api',
  severity: 'error',
  summary: 'An object uses an API version that Kubernetes no longer serves.',
  explanation: `The sync fails on an object such as a \`batch/v1beta1\` CronJob or a PodSecurityPolicy. The object is
not reported if the environment's \`kubeVersion\` is older than the release that removed the API. In a
release that Helm installs, the finding is a warning, because the chart may choose another API
version when it sees the real cluster.

The other rules do not check a \`v1beta1\` Ingress until you convert it. These fields differ:

| v1beta1 | v1 |
| --- | --- |
| \`spec.backend\` | \`spec.defaultBackend\` |
| \`serviceName\` | \`service.name\` |
| \`servicePort\` | \`service.port.number\` or \`service.port.name\` |
| \`pathType\` is optional | \`pathType\` is required |`,
  remedy: 'Use the version that the finding names, or a newer release of the chart.',
  isRefusal: true,
  check: ({ resources, environment, deployers = [] }) =>
    resources.flatMap((subject): DraftFinding | [] => {
      const { kind, apiVersion } = subject.resource;
      const removal = removedIn(subject.resource);
      const running = Number(environment?.kubeVersion?.split('.')[1] ?? Infinity);
      if (removal === undefined || running < removal.minor) return [];
      const { minor, successor } = removal;
      const isRelease = deployers.some(
        ({ unit, id }) => unit === subject.unit && id.startsWith('Helm'),
      );
      const fix = successor ? `Use apiVersion ${successor}.` : 'Remove it: no version replaces it.';
      return {
        subject,
        path: ['apiVersion'],
        message: `${apiVersion} ${kind} was removed in Kubernetes 1.${minor}`,
        fix: kind === 'Ingress' ? INGRESS_FIX : fix,
        ...(isRelease && { isUnproven: true }),
      };
    }),
};
