// From the text of a rule to the hosts and paths that it takes.
import { parseExpression, RuleError, type Expression } from './grammar.js';
import { lowerCaseHost } from './hosts.js';
import { ANY_PATH, type HostMatcher, type Matcher, type PathMatcher } from './matcher.js';
import { documentedName, toMatcher, whyNeverMet } from './syntaxes.js';
import type { Syntax } from './matcher.js';

/** One way to meet a rule. */
export interface Alternative {
  host?: HostMatcher;
  path: PathMatcher;
  conditions: Matcher[];
  /** How many of the conditions are written before the path. */
  beforePath?: number;
}

export interface ParsedRule {
  /**
   * The ways to meet the rule, of which there is always one. After an `error` they hold only the
   * hosts that the text seems to name.
   */
  alternatives: (Alternative & { neverMet?: RuleError })[];
  error?: RuleError;
  /** The error is in its grammar, so Traefik finds no host in it either. */
  isMalformed?: true;
}

/** Alternatives multiply. Past this many, a choice stays one condition, which matches just the same. */
const MAX_ALTERNATIVES = 1000;

function choosesHostOrPath(matcher: Matcher): boolean {
  if (matcher.on === 'and' || matcher.on === 'or') return matcher.of.some(choosesHostOrPath);
  return matcher.on === 'host' || matcher.on === 'path';
}

/** Lists of matchers, of which a request must meet all in any one list. */
function expand(matcher: Matcher): Matcher[][] {
  if (matcher.on === 'or' && choosesHostOrPath(matcher)) {
    const lists: Matcher[][] = [];
    for (const choice of matcher.of) {
      if (lists.push(...expand(choice)) > MAX_ALTERNATIVES) return [[matcher]];
    }
    return lists;
  }
  if (matcher.on !== 'and') return [[matcher]];
  const common: Matcher[] = [];
  let lists: Matcher[][] = [[]];
  for (const term of matcher.of) {
    const choices = expand(term);
    if (choices.length === 1) common.push(...choices.flat());
    else if (lists.length * choices.length > MAX_ALTERNATIVES) common.push(term);
    else lists = lists.flatMap((list) => choices.map((choice) => [...list, ...choice]));
  }
  // A long tail is shared by the lists, not copied into each.
  const rest: Matcher[] =
    common.length > 16 ? [...common.slice(0, 16), { on: 'and', of: common.slice(16) }] : common;
  return lists.map((list) => [...rest, ...list]);
}

function alternativeFrom(terms: Matcher[], syntax: Syntax): ParsedRule['alternatives'][number] {
  const hosts = terms.filter((term) => term.on === 'host');
  const host = hosts.find(({ by }) => by === 'whole') ?? hosts[0];
  const path = terms.find((term) => term.on === 'path') ?? ANY_PATH;
  const conditions = terms.filter((term) => term !== host && term !== path);
  const neverMet = terms.map((term) => whyNeverMet(term, syntax)).find(Boolean);
  const beforePath = terms
    .slice(0, Math.max(0, terms.indexOf(path)))
    .filter((term) => term !== host).length;
  return { host, path, conditions, beforePath, neverMet };
}

function seemingAlternatives(rule: string): Alternative[] {
  const calls = rule.matchAll(/\bHost(?:SNI|Header)?\(([^()]{1,2000})/gi);
  const names = [...calls].flatMap(([, values = '']) => values.match(/[\w*${}.-]+/g) ?? []);
  const hosts = [...new Set(names.map(lowerCaseHost))].slice(0, MAX_ALTERNATIVES);
  return (hosts.length > 0 ? hosts : ['*']).map((value) => ({
    host: value === '*' ? undefined : { on: 'host', by: 'whole', value },
    path: ANY_PATH,
    conditions: [],
  }));
}

function attempt<Result>(work: () => Result): Result | RuleError {
  try {
    return work();
  } catch (error) {
    if (error instanceof RuleError) return error;
    throw error;
  }
}

/** Says so if the rule is refused only because it is in the other syntax. */
function withSyntaxHint(error: RuleError, expression: Expression, syntax: Syntax): RuleError {
  const name = syntax.name === 'v2' ? 'v3' : 'v2';
  if (attempt(() => toMatcher(expression, { ...syntax, name })) instanceof RuleError) return error;
  // Nearly any text is a good template for Traefik 2, which does not show that it was meant as one.
  if (error.message.includes('regular expression')) return error;
  const fix = `${error.fix ?? ''} Rewrite the rule in syntax ${syntax.name}.`.trim();
  return new RuleError(`is in Traefik ${name.slice(1)}'s syntax: it ${error.message}`, fix);
}

/** Parses the rule of an IngressRoute. A bad rule is reported in the result, and is never thrown. */
export function parseRule(rule: string, syntax: Syntax): ParsedRule {
  const expression = attempt(() => parseExpression(rule));
  if (expression instanceof RuleError) {
    return { alternatives: seemingAlternatives(rule), error: expression, isMalformed: true };
  }
  const matcher = attempt(() => toMatcher(expression, syntax));
  if (matcher instanceof RuleError) {
    const error = withSyntaxHint(matcher, expression, syntax);
    return { alternatives: seemingAlternatives(rule), error };
  }
  return { alternatives: expand(matcher).map((terms) => alternativeFrom(terms, syntax)) };
}

const TCP_MATCHERS = ['HostSNI', 'HostSNIRegexp', 'ClientIP', 'ALPN'];

function checkTcp(expression: Expression, syntax: Syntax): void {
  if ('operator' in expression) {
    for (const operand of [expression.of].flat()) checkTcp(operand, syntax);
    return;
  }
  const name = documentedName(expression.call, TCP_MATCHERS);
  const { length } = expression.values;
  if (length === 1 || (length > 1 && syntax.name === 'v2')) return;
  const fix = `Join one ${name} for each value with ||.`;
  throw new RuleError(`gives ${name} ${length} values, but it takes 1`, fix);
}

/** The rule of an IngressRouteTCP. Connections are not simulated, so only its hosts are kept. */
export function parseTcpRule(rule: string, syntax: Syntax): ParsedRule {
  const error = attempt(() => checkTcp(parseExpression(rule), syntax)) ?? undefined;
  return { alternatives: seemingAlternatives(rule), error };
}
