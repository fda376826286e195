import { field } from '@ws-shared/manifests';
import type { ScopeViolation as Violation } from '@ws-shared/rules';
import { findFiles } from '@ws-shared/workspace';
import type { Workspace } from './workspace.js';

const VARIABLE = /\$\{[A-Za-z_][^}]*\}/;
const SUBSTITUTES = /^[ \t]*postBuild:/m;
/** They judge a value by its spelling. The others compare values, variables and all. */
const LITERAL_RULES = [
  'invalid-ingress',
  'unknown-traefik-annotation',
  'middleware-not-found',
  'backend-not-found',
];

/** Tells whether a fault lies in a `${VARIABLE}` that Flux fills in after the build. */
export function substitutedLater(workspace: Workspace): (violation: Violation) => boolean {
  let usesFlux: boolean | undefined;
  return ({ rule, subject, path, part }) => {
    if (!LITERAL_RULES.includes(rule)) return false;
    const value = field(subject.resource, ...path);
    if (typeof value !== 'string') return false;
    const text = typeof part === 'number' ? (value.split(',')[part] ?? '') : value;
    if (!VARIABLE.test(text)) return false;
    return (usesFlux ??= findFiles(workspace.repo.root, ['*.yaml', '*.yml']).some((file) =>
      SUBSTITUTES.test(workspace.sources.textOf(file) ?? ''),
    ));
  };
}
