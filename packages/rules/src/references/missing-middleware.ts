import type { Fault, Route } from '@ws-shared/routing';
import { IGNORE_ANNOTATION, ignoredRules, namespaceOf } from '../reading.js';
import type { Subject } from '../rule.js';
import { catalogueOf, defines, isOutOfSight } from './catalogue.js';

/** Why Traefik drops the route if the cluster has only `middlewares`, as `middleware-not-found` judges it. */
export function missingMiddleware(
  route: Route,
  middlewares: readonly Subject[],
): Fault | undefined {
  const { resource, kind, field } = route;
  const ignored = ignoredRules(resource);
  // A filter's Middleware is in the route's namespace, which may be chosen only as it is applied.
  const isUnplaced = kind === 'HTTPRoute' && namespaceOf(resource) === undefined;
  if (isUnplaced || ignored.includes('middleware-not-found')) return undefined;
  const catalogue = catalogueOf(middlewares);
  const missing = route.middlewares
    .flatMap(({ unresolved }) => unresolved)
    .find((reference) => !isOutOfSight(catalogue, reference) && !defines(catalogue, reference));
  if (missing === undefined) return undefined;
  return {
    code: 'missing-middleware',
    field,
    message: `the manifests define Middlewares, but not ${missing}, so Traefik drops the route`,
    fix: `To say so, give the route the annotation "${IGNORE_ANNOTATION}: middleware-not-found".`,
  };
}
