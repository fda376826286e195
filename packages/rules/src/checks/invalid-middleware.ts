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
  explanation: `The routes that use such a Middleware answer 404, or another route takes their requests. The rule
reports:

- a Middleware with no type, with two types, or with a type or plugin that your Traefik does not
  have;
- an empty or malformed \`sourceRange\`;
- a regular expression that Go refuses, such as one with a look-ahead;
- a missing \`address\`, \`scheme\`, \`prefix\`, \`expression\` or \`secret\`, and \`headers\` that set nothing;
- a missing Secret of an authentication Middleware, which is judged like any other missing object;
- an \`auth-type\` or \`auth-secret\` annotation that the ingress-nginx provider cannot use, in which
  case Traefik serves the route without a password;
- a chain that contains itself;
- in an HTTPRoute, a Middleware with a dot in its name, which Traefik fails to find, and a redirect
  with a status other than 301 or 302.`,
  remedy: 'Correct the Middleware as the message says.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...draftsForFaults(snapshot, ['invalid-middleware']),
    ...judgeReferences(snapshot, secretsOfMiddlewares, notChecked),
  ],
};
