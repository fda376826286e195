// The rule that Traefik makes of an Ingress's host and path.
import { RuleError } from '../matchers/grammar.js';
import { ANY_PATH, bySegments, type PathMatcher } from '../matchers/matcher.js';
import { quotePattern } from '../matchers/patterns.js';
import { toMatcher } from '../matchers/syntaxes.js';
import type { Syntax } from '../matchers/matcher.js';
import { since, type Traefik } from '../traefik/traefik.js';

/** The rule that Traefik writes for a path. Its length is the default priority. */
export function ruleText(
  host: string,
  matcher: string,
  path: PathMatcher,
  written: string,
  syntax: Syntax,
  traefik: Traefik,
): string {
  const escapes = since(traefik, '2.11.47', '3.6.11');
  const call = (name: string, text: string): string =>
    `${name}(${escapes ? JSON.stringify(text) : `"${text}"`})`;
  let hostRule = host && call('Host', host);
  if (host.startsWith('*.') && !syntax.hasWildcards) {
    const domain = host.slice(1);
    const pattern =
      syntax.name === 'v2'
        ? `{subdomain:[a-zA-Z0-9-]+}${domain}`
        : `^[a-zA-Z0-9-]+${quotePattern(domain)}$`;
    hostRule = call('HostRegexp', pattern);
  }
  const pathRule =
    path.by === 'segments'
      ? `(${call('Path', path.value)} || ${call('PathPrefix', `${path.value}/`)})`
      : written && call(matcher, written);
  return [hostRule, pathRule].filter(Boolean).join(' && ');
}

export function pathMatcher(
  name: string,
  path: string,
  syntax: Syntax,
  traefik: Traefik,
): PathMatcher | RuleError {
  if (path === '') return ANY_PATH;
  const isStrict =
    traefik.providers.kubernetesIngress?.strictPrefixMatching && since(traefik, '3.5');
  if (isStrict && name === 'PathPrefix') return bySegments(path);
  try {
    const matcher = toMatcher({ call: name, values: [path] }, syntax);
    return matcher.on === 'path' ? matcher : ANY_PATH;
  } catch (error) {
    if (error instanceof RuleError) return error;
    throw error;
  }
}
