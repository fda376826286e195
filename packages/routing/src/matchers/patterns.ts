// Traefik's regular expressions are Go's: unanchored, linear in time, and unlike JavaScript's.
import type { RE2JS } from 're2js';
import { cached } from '@ws-shared/collections';
import { loadRe2 } from './re2.cjs';

/** The webhook runs for weeks, so what is remembered must not grow for ever. */
const MAX_REMEMBERED = 20_000;
const compiled = new Map<string, RE2JS | string>();

/** Compiles a pattern, or returns Go's reason for refusing it. */
function compile(pattern: string): RE2JS | string {
  if (compiled.size > MAX_REMEMBERED) compiled.clear();
  return cached(compiled, pattern, () => {
    const re2 = loadRe2();
    try {
      return re2.RE2JS.compile(pattern);
    } catch (error) {
      if (!(error instanceof re2.RE2JSException)) throw error;
      return error.message.replace(/^error parsing regexp: /, '').slice(0, 200);
    }
  });
}

export function patternError(pattern: string): string | undefined {
  const result = compile(pattern);
  return typeof result === 'string' ? result : undefined;
}

/** The leftmost match. A pattern that Go refuses matches nothing. */
export function firstMatch(pattern: string, text: string): string | undefined {
  const expression = compile(pattern);
  if (typeof expression === 'string') return undefined;
  const matcher = expression.matcher(text);
  return matcher.find() ? (matcher.group(0) ?? '') : undefined;
}

export function matchesPattern(pattern: string, text: string): boolean {
  return firstMatch(pattern, text) !== undefined;
}

export function quotePattern(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
}

/**
 * Replaces matches as Go does: `$1x` is the group named `1x`, and a group that does not exist is
 * empty.
 */
export function replaceMatches(pattern: string, text: string, replacement: string): string {
  const expression = compile(pattern);
  if (typeof expression === 'string') return text;
  const matcher = expression.matcher(text);
  const named = expression.namedGroups() as Record<string, number | undefined>;
  const expand = (_: string, braced?: string, bare?: string): string => {
    const name = braced ?? bare;
    if (name === undefined) return '$';
    const byName = Object.hasOwn(named, name) ? named[name] : undefined;
    const index = /^(?:0|[1-9]\d*)$/.test(name) ? Number(name) : byName;
    return index === undefined || index > matcher.groupCount() ? '' : (matcher.group(index) ?? '');
  };

  let [result, end, hasMatched] = ['', 0, false];
  while (matcher.find()) {
    // Go passes over an empty match that touches the one before it.
    if (hasMatched && matcher.end() === end) continue;
    result += text.slice(end, matcher.start());
    result += replacement.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, expand);
    [end, hasMatched] = [matcher.end(), true];
  }
  return result + text.slice(end);
}
