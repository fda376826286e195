import { routesOf, type Fault, type Route } from '@ws-shared/routing';
import { missingMiddleware } from './references/missing-middleware.js';
import { withUsedMiddlewares } from './references/reachable.js';
import type { Diagnostic, Scope, Subject } from './rule.js';

/** A route and what it was built from. */
export interface SubjectRoute extends Route {
  subject: Subject;
}

const known = new WeakMap<Scope, SubjectRoute[]>();

/** Worked out once, however many rules ask. */
export function routesOfScope(scope: Scope): SubjectRoute[] {
  let routes = known.get(scope);
  if (routes === undefined) {
    const subjects = new Map(
      withUsedMiddlewares(scope).map((subject) => [subject.resource, subject]),
    );
    routes = routesOf([...subjects.keys()]).flatMap((route) => {
      const subject = subjects.get(route.resource);
      const missing = scope.hasEveryMiddleware
        ? missingMiddleware(route, scope.middlewares)
        : undefined;
      return subject ? { ...route, subject, dropped: route.dropped ?? missing } : [];
    });
    known.set(scope, routes);
  }
  return routes;
}

/** Identical objects make one route, but each overlay that builds one must hear of its fault. */
export function onEveryCopy({ subjects }: Scope, diagnostics: Diagnostic[]): Diagnostic[] {
  if (diagnostics.length === 0) return [];
  const byText = new Map<string, Subject[]>();
  const copiesOf = new Map<Subject, Subject[]>();
  for (const subject of subjects) {
    const text = JSON.stringify(subject.resource);
    const copies = byText.get(text) ?? [];
    copies.push(subject);
    byText.set(text, copies);
    copiesOf.set(subject, copies);
  }
  return diagnostics.flatMap((diagnostic) =>
    (copiesOf.get(diagnostic.subject) ?? []).map((subject) => ({ ...diagnostic, subject })),
  );
}

/** The routes of one object share faults, such as a Gateway's refusal. Each is told once. */
export function diagnoseFaults(
  scope: Scope,
  codes: readonly Fault['code'][],
  routes: readonly SubjectRoute[] = routesOfScope(scope),
): Diagnostic[] {
  const told = new Set<Fault>();
  const diagnostics = routes.flatMap(({ subject, dropped, failing, backends }) =>
    [dropped, failing?.fault, ...backends.map(({ fault }) => fault)].flatMap((fault) => {
      if (fault === undefined || !codes.includes(fault.code) || told.has(fault)) return [];
      told.add(fault);
      return { subject, path: fault.field, message: fault.message, fix: fault.fix };
    }),
  );
  return onEveryCopy(scope, diagnostics);
}
