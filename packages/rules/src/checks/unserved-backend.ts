import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

export const unservedBackend: Rule = {
  id: 'unserved-backend',
  severity: 'warning',
  summary: 'Traefik will not serve a backend that the API server accepts.',
  explanation: `Kubernetes allows the following, but Traefik does not serve it:

| In the manifest | What Traefik does |
| --- | --- |
| An Ingress path with a \`resource\` backend | Ignores the path |
| \`defaultBackend\` in an Ingress that has rules | Ignores the default backend |
| An Ingress rule with neither host nor path | Ignores the rule |
| An HTTPRoute backend that is neither a Service nor a TraefikService | Answers 500 |
| An HTTPRoute filter that Traefik does not support, such as \`RequestMirror\` | Answers 500 |
| An HTTPRoute rule with no backend and no redirect | Answers 503 |
| An HTTPRoute backend whose port has an \`appProtocol\` that Traefik does not support | Answers 500 |
| An IngressRoute route with neither services nor child routes | Ignores the route |
| An IngressRoute route whose services all have the weight 0 | Answers 503 |

A route whose class belongs to another controller is not reported.`,
  remedy: 'Route to a Service through a rule with a path, or use the class of another controller.',
  acrossOverlays: true,
  check: (snapshot) =>
    draftsForFaults(snapshot, [
      'resource-backend',
      'default-backend-ignored',
      'matches-nothing',
      'unsupported-filter',
      'unsupported-backend',
      'no-backend',
    ]),
};
