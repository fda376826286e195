import type { Snapshot } from '@ws-shared/routing/snapshot';
import { judgeReferences, usesByRoutes, type Use } from '../references.js';
import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

function secretsOfMiddlewares(snapshot: Snapshot): Use[] {
  return usesByRoutes(snapshot, 'Secret').filter(({ subject }) =>
    ['Middleware', 'Ingress'].includes(subject.resource.kind),
  );
}

export const invalidMiddleware: Rule = {
  id: 'invalid-middleware',
  severity: 'error',
  summary: 'Traefik cannot build a Middleware, so it drops the routes that use it.',
  explanation: `Those routes answer 404, or another route takes their requests. Reported are:

- no type, two types, or a type or plugin that this Traefik lacks;
- an empty or malformed \`sourceRange\`;
- a regular expression that Go refuses, such as one with a look-ahead;
- a missing \`address\`, \`scheme\`, \`prefix\`, \`expression\` or \`secret\`, and \`headers\` that set nothing;
- an authentication Secret that is absent, judged like any other reference;
- an \`auth-type\` or \`auth-secret\` that the ingress-nginx provider cannot use. Traefik then serves the route without a password;
- a chain that contains itself;
- in an HTTPRoute, a Middleware with a dot in its name, which Traefik then misses, and a redirect with a status other than 301 and 302.`,
  remedy: 'Correct the Middleware as the message says.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...draftsForFaults(snapshot, ['invalid-middleware']),
    ...judgeReferences(snapshot, secretsOfMiddlewares, notChecked),
  ],
};
