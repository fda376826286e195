import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import { routesOf, type Fault, type Route } from '@ws-shared/routing';
import { lookUp, type Deployed, type Snapshot } from '@ws-shared/routing/snapshot';
import { IGNORE_ANNOTATION, ignoredRules, namespaceOf } from './reading.js';
import { middlewareUses } from './references/middlewares.js';
import type { Diagnostic } from './rule.js';

export interface DeployedRoute extends Route {
  subject: Deployed;
}

/** The snapshot's objects, and the Middlewares that they use from the rest of the repository. */
function withUsedMiddlewares(snapshot: Snapshot): Set<Deployed> {
  const reached = new Set(snapshot.resources);
  for (const from of snapshot.elsewhere ? reached : []) {
    for (const { written, reference = written } of middlewareUses(from.resource)) {
      const result = lookUp(snapshot, { kind: 'Middleware', name: reference, from });
      if (result.state === 'found' && result.object) reached.add(result.object);
    }
  }
  return reached;
}

function missingMiddleware(snapshot: Snapshot, route: Route, from: Deployed): Fault | undefined {
  const { resource, kind, field } = route;
  // A filter's Middleware is in the route's namespace, which may be chosen only as it is applied.
  const isUnplaced = kind === 'HTTPRoute' && namespaceOf(resource) === undefined;
  if (isUnplaced || ignoredRules(resource).includes('middleware-not-found')) return undefined;
  const missing = route.middlewares
    .flatMap(({ unresolved }) => unresolved)
    .find((name) => lookUp(snapshot, { kind: 'Middleware', name, from }).state === 'absent');
  if (missing === undefined) return undefined;
  return {
    code: 'missing-middleware',
    field,
    message: `the manifests define Middlewares, but not ${missing}, so Traefik drops the route`,
    fix: `To say so, give the route the annotation "${IGNORE_ANNOTATION}: middleware-not-found".`,
  };
}

export const routesIn = memoized((snapshot: Snapshot): DeployedRoute[] => {
  const subjects = new Map([...withUsedMiddlewares(snapshot)].map((one) => [one.resource, one]));
  return routesOf([...subjects.keys()]).flatMap((route) => {
    const subject = subjects.get(route.resource);
    if (subject === undefined) return [];
    const dropped = route.dropped ?? missingMiddleware(snapshot, route, subject);
    return { ...route, subject, dropped };
  });
});

const byId = memoized(({ resources }: Snapshot) =>
  groupBy(resources, ({ resource }) => resourceId(resource)),
);

/** Identical objects make one route, but each unit that builds one must hear of its fault. */
export function onEveryCopy(snapshot: Snapshot, diagnostics: Diagnostic[]): Diagnostic[] {
  const text = memoized(({ resource }: Deployed) => JSON.stringify(resource));
  const byText = memoized((namesakes: Deployed[]) => groupBy(namesakes, text));
  return diagnostics.flatMap((diagnostic) => {
    const namesakes = byId(snapshot).get(resourceId(diagnostic.subject.resource)) ?? [];
    const copies =
      namesakes.length > 1 ? byText(namesakes).get(text(diagnostic.subject)) : namesakes;
    return (copies ?? []).map((subject) => ({ ...diagnostic, subject }));
  });
}

/** The routes of one object share faults, such as a Gateway's refusal. Each is reported once. */
export function diagnoseFaults(
  snapshot: Snapshot,
  codes: readonly Fault['code'][],
  routes: readonly DeployedRoute[] = routesIn(snapshot),
): Diagnostic[] {
  const occurrences = routes.flatMap((route) =>
    [route.dropped, route.failing?.fault, ...route.backends.map(({ fault }) => fault)].flatMap(
      (fault) => (fault && codes.includes(fault.code) ? { fault, route } : []),
    ),
  );
  const diagnostics = [...groupBy(occurrences, ({ fault }) => fault)].map(([fault, group]) => ({
    subject: group[0].route.subject,
    path: fault.field,
    message: fault.message,
    fix: fault.fix,
    takesDown: [...new Set(group.map(({ route }) => route))],
  }));
  return onEveryCopy(snapshot, diagnostics);
}
