import { RE2JS, RE2JSException } from 're2js';
import type { Condition, Route } from '../model/route.js';
import { matchesLiterally, type PathTest } from '../traefik/router.js';
import type { Request } from './request.js';

/** Traefik's patterns are Go's: unanchored, and in a syntax that JavaScript's only resembles. */
function matchesPattern(pattern: string, text: string): boolean {
  try {
    return RE2JS.compile(pattern).matcher(text).find();
  } catch (error) {
    if (error instanceof RE2JSException) return false;
    throw error;
  }
}

export function matchesPath(test: PathTest, path: string): boolean {
  return test.by === 'pattern' ? matchesPattern(test.path, path) : matchesLiterally(test, path);
}

function holds({ on, name, value, isPattern }: Condition, request: Request): boolean {
  if (on === 'method') return request.method === value;
  const given =
    on === 'query'
      ? request.query.getAll(name)
      : [...request.headers].flatMap(([key, text]) => (key === name.toLowerCase() ? text : []));
  return given.some((text) => (isPattern ? matchesPattern(value, text) : text === value));
}

/** Why the request's method, headers or query rule the route out, if they do. */
export function unmetCondition(route: Route, request: Request): string | undefined {
  const unmet = route.conditions.find((condition) => !holds(condition, request));
  if (unmet === undefined) return undefined;
  if (unmet.on === 'method') return `it takes only ${unmet.value} requests`;
  return `it needs ${unmet.on} ${unmet.name} to ${unmet.isPattern ? 'match' : 'be'} ${unmet.value}`;
}
