// Adapts the callers that still assemble scopes to the rules, which take snapshots.
import { memoized } from '@ws-shared/collections';
import { routesOf, type Route } from '@ws-shared/routing';
import type { Deployed, Snapshot } from '@ws-shared/routing/snapshot';
import { checkSnapshot, type RunOptions, type Violation } from './run.js';

export type Subject = Omit<Deployed, 'unit'> & { overlay: string };
export type SubjectRoute = Route & { subject: Subject };
export type ScopeViolation = Omit<Violation, 'subject'> & { subject: Subject };

export interface Scope {
  name?: string | null;
  subjects: readonly Subject[];
  environment?: Snapshot['environment'];
  middlewares: readonly Subject[];
  hasEveryMiddleware?: boolean;
}

const deployed = memoized((subject: Subject): Deployed =>
  Object.assign(Object.create(subject), { unit: subject.overlay, usesEnvironmentValues: true }),
);
const original = (subject: Deployed): Subject => Object.getPrototypeOf(subject);
const elsewhere = memoized((middlewares: readonly Subject[]) => ({
  resources: middlewares.map(deployed),
  unseen: [],
}));
const snapshotOf = memoized((scope: Scope): Snapshot => ({
  cluster: scope.name === undefined ? '' : scope.name,
  isDeployed: false,
  units: [],
  resources: scope.subjects.map(deployed),
  unseen: [],
  elsewhere: elsewhere(scope.middlewares),
  environment: scope.environment,
}));

export const snapshotOfScope = memoized((scope: Scope): Snapshot => {
  const provided = scope.hasEveryMiddleware ? [] : [{ kind: 'Middleware', name: '*' }];
  return { ...snapshotOf(scope), provided };
});

export const routesOfScope = memoized((scope: Scope): SubjectRoute[] =>
  routesOf(snapshotOfScope(scope)).map((route) =>
    Object.assign(route, { subject: original(route.deployed) }),
  ),
);

export function runRules(
  scope: Scope,
  options: Omit<RunOptions, 'reportOn'> & { reportOn?: (subject: Subject) => boolean } = {},
): { violations: ScopeViolation[]; notChecked: Record<string, number> } {
  const reportOn = (subject: Deployed): boolean => options.reportOn?.(original(subject)) ?? true;
  const { violations, unchecked } = checkSnapshot(snapshotOf(scope), { ...options, reportOn });
  const notChecked: Record<string, number> = {};
  for (const { rule } of unchecked) notChecked[rule] = (notChecked[rule] ?? 0) + 1;
  return {
    violations: violations.map((one) => ({ ...one, subject: original(one.subject) })),
    notChecked,
  };
}
