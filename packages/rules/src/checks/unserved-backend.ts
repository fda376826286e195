import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

export const unservedBackend: Rule = {
  id: 'unserved-backend',
  severity: 'warning',
  summary: 'Traefik will not serve a backend that the API server accepts.',
  explanation: `| In the manifest | Traefik |
| --- | --- |
| An Ingress \`resource\` backend | leaves the path out |
| \`defaultBackend\` in an Ingress that has rules | ignores it |
| An Ingress rule with neither host nor path | leaves it out |
| An HTTPRoute backend that is no Service or TraefikService | answers 500 |
| An HTTPRoute filter that it lacks, such as \`RequestMirror\` | answers 500 |
| An HTTPRoute rule with no backend and no redirect | answers 503 |
| An HTTPRoute backend whose port has an \`appProtocol\` that it does not speak | answers 500 |
| An IngressRoute route with neither services nor children | leaves it out |
| An IngressRoute route whose services all have the weight 0 | answers 503 |

Routes of another controller's class are left alone.`,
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
