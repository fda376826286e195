import { isEveryAddress, isInRanges } from './addresses.js';
import { matchesManyLabels, matchesOneLabel } from './hosts.js';
import { matchesPattern } from './patterns.js';

export interface HostMatcher {
  on: 'host';
  /** With `label` the `*` of a wildcard stands for one label, and with `labels` for one or more. */
  by: 'whole' | 'label' | 'labels' | 'pattern';
  value: string;
}

export interface PathMatcher {
  on: 'path';
  /** `text` compares character by character, so `/api` takes `/apiary`; `segments` does not. */
  by: 'whole' | 'text' | 'segments' | 'pattern';
  value: string;
}

export interface FieldMatcher {
  on: 'header' | 'query';
  name: string;
  by: 'whole' | 'pattern';
  value: string;
  /** Traefik 2 looks only at the first value of a query parameter. */
  isFirstOnly?: true;
}

/** What a route asks of a request. */
export type Matcher =
  | HostMatcher
  | PathMatcher
  | FieldMatcher
  | { on: 'method' | 'address'; value: string }
  | { on: 'and' | 'or'; of: Matcher[] }
  | { on: 'not'; of: Matcher };

/** What matchers see of a request. */
export interface Matched {
  /** Lower case, without a port or a final dot. */
  host: string;
  /** The path in the form in which Traefik compares it with routes. */
  path: string;
  query: URLSearchParams;
  method: string;
  /** By their names in lower case. The global `Headers` would load all of `fetch` with it. */
  headers: ReadonlyMap<string, string>;
  /** The client's address. Without one, the client is taken to be in no range but `/0`. */
  from?: string;
}

export const ANY_PATH: PathMatcher = { on: 'path', by: 'text', value: '' };

/** A prefix as the specifications mean it: `/api` takes `/api` and `/api/users`. */
export function bySegments(path: string): PathMatcher {
  if (path === '/' || path === '') return { on: 'path', by: 'text', value: path };
  return { on: 'path', by: 'segments', value: path.replace(/\/$/, '') };
}

export function matchesHost(matcher: HostMatcher | undefined, host: string): boolean {
  if (matcher === undefined) return true;
  const { by, value } = matcher;
  if (by === 'whole') return value === host;
  if (by === 'pattern') return matchesPattern(value, host);
  return (by === 'label' ? matchesOneLabel : matchesManyLabels)(value, host);
}

export function matchesPath({ by, value }: PathMatcher, path: string): boolean {
  if (by === 'pattern') return matchesPattern(value, path);
  if (by === 'text') return path.startsWith(value);
  return path === value || (by === 'segments' && path.startsWith(`${value}/`));
}

function matchesField(
  { on, name, by, value, isFirstOnly }: FieldMatcher,
  request: Matched,
): boolean {
  const given =
    on === 'query'
      ? request.query.getAll(name).slice(0, isFirstOnly && 1)
      : [...request.headers].flatMap(([key, text]) => (key === name.toLowerCase() ? text : []));
  return given.some((text) => (by === 'pattern' ? matchesPattern(value, text) : text === value));
}

export function matches(matcher: Matcher, request: Matched): boolean {
  switch (matcher.on) {
    case 'and':
      return matcher.of.every((one) => matches(one, request));
    case 'or':
      return matcher.of.some((one) => matches(one, request));
    case 'not':
      return !matches(matcher.of, request);
    case 'host':
      return matchesHost(matcher, request.host);
    case 'path':
      return matchesPath(matcher, request.path);
    case 'method':
      return request.method === matcher.value;
    case 'address':
      return request.from === undefined
        ? isEveryAddress(matcher.value)
        : isInRanges(request.from, [matcher.value]);
    default:
      return matchesField(matcher, request);
  }
}

/** Whether it looks at that part of a request anywhere. */
export function looksAt(matcher: Matcher, part: Matcher['on']): boolean {
  if (!('of' in matcher)) return matcher.on === part;
  return [matcher.of].flat().some((one) => looksAt(one, part));
}

/**
 * A matcher in words, such as `header X-Canary=on` or `not (path=/a* or path=/b*)`. `~` marks a
 * pattern.
 */
export function describeMatcher(matcher: Matcher): string {
  switch (matcher.on) {
    case 'and':
    case 'or':
      return `(${matcher.of.map(describeMatcher).join(` ${matcher.on} `)})`;
    case 'not':
      return `not ${describeMatcher(matcher.of)}`;
    case 'method':
      return `method=${matcher.value}`;
    case 'address':
      return `client in ${matcher.value}`;
    default: {
      const subject = 'name' in matcher ? `${matcher.on} ${matcher.name}` : matcher.on;
      const isPrefix = matcher.by === 'text' || matcher.by === 'segments';
      return `${subject}${matcher.by === 'pattern' ? '~' : '='}${matcher.value}${isPrefix ? '*' : ''}`;
    }
  }
}

export interface Syntax {
  name: 'v2' | 'v3';
  /** `Host` takes `*.example.com`, as it does from Traefik 3.7. */
  hasWildcards: boolean;
}
