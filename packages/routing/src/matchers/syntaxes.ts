// What the matchers of Traefik's rule syntaxes mean.
import { nearest } from '@ws-shared/problems';
import { holdsVariable } from '../snapshot/index.js';
import { isRange } from './addresses.js';
import { RuleError, type Expression } from './grammar.js';
import { lowerCaseHost } from './hosts.js';
import type { FieldMatcher, HostMatcher, Matcher, PathMatcher, Syntax } from './matcher.js';
import { patternError, quotePattern } from './patterns.js';

type Builder = (values: string[], syntax: Syntax) => Matcher;

function checked(pattern: string): string {
  const error = patternError(pattern);
  if (error === undefined) return pattern;
  throw new RuleError(`has a regular expression that Go refuses (${error})`);
}

function ascii(host: string): string {
  if (/^\p{ASCII}*$/u.test(host)) return host;
  throw new RuleError(`has the host ${host}, which is not ASCII`, 'Write it in Punycode.');
}

function absolute(path: string): string {
  if (path.startsWith('/') || holdsVariable(path)) return path;
  throw new RuleError(`has the path ${JSON.stringify(path)}, which does not start with "/"`);
}

function host(written: string, hasWildcards: boolean): HostMatcher {
  const value = lowerCaseHost(ascii(written)).replace(/\.$/, '');
  return { on: 'host', by: hasWildcards && value.startsWith('*.') ? 'label' : 'whole', value };
}

function address(value: string): Matcher {
  if (isRange(value) || holdsVariable(value)) return { on: 'address', value };
  throw new RuleError(`has ${JSON.stringify(value)} where it needs an IP address or range`);
}

const method = (value: string): Matcher => ({ on: 'method', value: value.toUpperCase() });

function field(on: FieldMatcher['on'], isPattern: boolean, [name = '', value]: string[]): Matcher {
  return isPattern && value !== undefined
    ? { on, name, by: 'pattern', value: checked(value) }
    : { on, name, by: 'whole', value: value ?? '' };
}

/** The matchers of Traefik 3, each with the numbers of values that it takes. */
const V3: Record<string, [counts: number[], build: Builder]> = {
  Host: [[1], ([value = ''], { hasWildcards }) => host(value, hasWildcards)],
  HostRegexp: [
    [1],
    ([value = '']) => ({ on: 'host', by: 'pattern', value: checked(ascii(value)) }),
  ],
  Path: [[1], ([value = '']) => ({ on: 'path', by: 'whole', value: absolute(value) })],
  PathPrefix: [[1], ([value = '']) => ({ on: 'path', by: 'text', value: absolute(value) })],
  PathRegexp: [[1], ([value = '']) => ({ on: 'path', by: 'pattern', value: checked(value) })],
  Method: [[1], ([value = '']) => method(value)],
  ClientIP: [[1], ([value = '']) => address(value)],
  Header: [[2], (values) => field('header', false, values)],
  HeaderRegexp: [[2], (values) => field('header', true, values)],
  Query: [[1, 2], (values) => field('query', false, values)],
  QueryRegexp: [[1, 2], (values) => field('query', true, values)],
};

/** The regular expression for text with variables such as `{id}` or `{id:[0-9]+}`, unanchored. */
function templatePattern(template: string, usual: string): string {
  let [pattern, start, depth] = ['', 0, 0];
  for (const { 0: brace, index } of template.matchAll(/[{}]/g)) {
    depth += brace === '{' ? 1 : -1;
    if (depth < 0) break;
    if (brace === '{' && depth === 1) {
      pattern += quotePattern(template.slice(start, index));
      start = index + 1;
    } else if (depth === 0) {
      const [, name, own = usual] = /^([^:]*)(?::(.*))?$/s.exec(template.slice(start, index)) ?? [];
      if (!name || !own)
        throw new RuleError(`has a variable without a name or pattern in ${template}`);
      pattern += `(?:${own})`;
      start = index + 1;
    }
  }
  if (depth !== 0) throw new RuleError(`has unbalanced braces in ${template}`);
  return pattern + quotePattern(template.slice(start));
}

const isTemplate = (text: string): boolean => /[{}]/.test(text) && !holdsVariable(text);

function templatePath(value: string, by: 'whole' | 'text'): PathMatcher {
  if (!isTemplate(absolute(value))) return { on: 'path', by, value };
  const pattern = `^${templatePattern(value, '[^/]+')}${by === 'whole' ? '$' : ''}`;
  return { on: 'path', by: 'pattern', value: checked(pattern) };
}

function templateHost(value: string): HostMatcher {
  if (!isTemplate(ascii(value))) return host(value, false);
  return { on: 'host', by: 'pattern', value: checked(`(?i)^${templatePattern(value, '[^.]+')}$`) };
}

function templateQuery([name = '', value = '']: string[]): Matcher {
  const pattern = value === '' ? '' : `^${templatePattern(value, '.*')}$`;
  return { on: 'query', name, by: 'pattern', value: checked(pattern), isFirstOnly: true };
}

function joined(on: 'and' | 'or', of: Matcher[]): Matcher {
  return of.length === 1 && of[0] ? of[0] : { on, of };
}

const anyOf =
  (build: (value: string) => Matcher): Builder =>
  (values) =>
    joined('or', values.map(build));

function allPairs(values: string[], build: (pair: string[]) => Matcher): Matcher {
  if (values.length % 2 === 1) throw new RuleError(`has the name ${values.at(-1)} without a value`);
  const pairs = values.flatMap((_, at) => (at % 2 === 0 ? [values.slice(at, at + 2)] : []));
  return joined('and', pairs.map(build));
}

const V2: Record<string, Builder> = {
  Host: anyOf((value) => host(value, false)),
  HostHeader: anyOf((value) => host(value, false)),
  HostRegexp: anyOf(templateHost),
  Path: anyOf((value) => templatePath(value, 'whole')),
  PathPrefix: anyOf((value) => templatePath(value, 'text')),
  Method: anyOf(method),
  ClientIP: anyOf(address),
  Headers: (values) => allPairs(values, (pair) => field('header', false, pair)),
  HeadersRegexp: (values) => allPairs(values, (pair) => field('header', true, pair)),
  Query: (values) =>
    allPairs(
      values.flatMap((value) => /^([^=]*)=(.*)$/s.exec(value)?.slice(1) ?? value),
      templateQuery,
    ),
};

/** A name may be as documented, in lower case, in upper case, or with only its first letter a capital. */
export function documentedName(call: string, names: readonly string[]): string {
  const lower = call.toLowerCase();
  const name = names.find((one) => one.toLowerCase() === lower);
  const spellings = [
    name,
    lower,
    call.toUpperCase(),
    call.charAt(0).toUpperCase() + lower.slice(1),
  ];
  if (name !== undefined && spellings.includes(call)) return name;
  const guess = nearest(call.slice(0, 40), names);
  throw new RuleError(
    `has the unknown matcher ${call.slice(0, 40)}`,
    guess && `Did you mean ${guess}?`,
  );
}

/** Throws a `RuleError` for what Traefik refuses. */
export function toMatcher(expression: Expression, syntax: Syntax): Matcher {
  if ('operator' in expression) {
    return expression.operator === 'not'
      ? { on: 'not', of: toMatcher(expression.of, syntax) }
      : { on: expression.operator, of: expression.of.map((one) => toMatcher(one, syntax)) };
  }
  const { call, values } = expression;
  const name = documentedName(call, Object.keys(syntax.name === 'v2' ? V2 : V3));
  if (values.length === 0 || values.includes(''))
    throw new RuleError(`gives ${name} an empty value`);
  const [counts, build] = syntax.name === 'v2' ? [undefined, V2[name]] : (V3[name] ?? []);
  if (build === undefined || counts?.includes(values.length) === false) {
    const fix = counts?.join() === '1' ? `Join one ${name} for each value with ||.` : undefined;
    throw new RuleError(
      `gives ${name} ${values.length} values, but it takes ${counts?.join(' or ')}`,
      fix,
    );
  }
  return build(values, syntax);
}

const V2_VARIABLE = /(?<![$\\pP])\{[A-Za-z_]\w*(?::[^]*)?\}/;

/** Why no real request meets a matcher that Traefik accepts. Mostly it was written for Traefik 2. */
export function whyNeverMet(matcher: Matcher, syntax: Syntax): RuleError | undefined {
  if (matcher.on === 'host' && matcher.by === 'whole' && matcher.value.includes('*')) {
    const fix =
      'Use HostRegexp. Only from Traefik 3.7 does Host take "*." at the start, in syntax v3.';
    return new RuleError(`has the host ${matcher.value}, whose "*" is no wildcard here`, fix);
  }
  if (syntax.name === 'v2') return undefined;
  const old = (text: string, fix: string): RuleError =>
    new RuleError(`has ${text} in Traefik 2's syntax, which Traefik 3 takes literally`, fix);
  if (matcher.on === 'query' && matcher.name.includes('=')) {
    return old(matcher.name, 'Give Query the name and the value apart.');
  }
  const isTemplated =
    (matcher.on === 'host'
      ? matcher.by === 'pattern'
      : matcher.on === 'path' && matcher.by !== 'pattern') &&
    'value' in matcher &&
    V2_VARIABLE.test(matcher.value.slice(0, 1000));
  if (!isTemplated) return undefined;
  const name = matcher.on === 'host' ? 'HostRegexp' : 'PathRegexp';
  return old(matcher.value, `Write it as a plain regular expression, in ${name}.`);
}
