import { environmentNamed, parseConfig } from '@ws-shared/workspace/config';
import { exposureOf, type Exposure, type Route } from '@ws-shared/routing';
import type { Scope, Subject } from '@ws-shared/rules';
import type { NamedScope } from '../run/workspace.js';
import { firstFew } from '@ws-shared/problems';

const BUILT_IN_VALUES = environmentNamed(parseConfig(''), 'local').values;

export function labelOf({ name, overlays }: NamedScope): string {
  return name === null ? firstFew(overlays) : `environment ${name}`;
}

/**
 * Where nothing is configured, the built-in local domain is still known to be internal, and an
 * overlay that uses our chart has told it the suffixes.
 */
export function exposureIn({ environment }: Scope, route: Route, subject: Subject): Exposure {
  const exposure = exposureOf(route, environment?.values ?? BUILT_IN_VALUES);
  return exposure === 'unknown' ? exposureOf(route, { domains: subject.domains }) : exposure;
}

/** Takes the overlays that are in no environment as deployed together. */
export function joinLoose(scopes: readonly NamedScope[]): NamedScope[] {
  const loose = scopes.filter(({ name }) => name === null);
  const named = scopes.filter(({ name }) => name !== null);
  const [first] = loose;
  if (first === undefined) return named;
  const overlays = loose.flatMap((scope) => scope.overlays);
  return [...named, { ...first, overlays, subjects: loose.flatMap((scope) => scope.subjects) }];
}
