// Which route Traefik gives a request to.
import { describeTarget, treatsAlike } from '../describe.js';
import { matchesManyLabels } from '../matchers/hosts.js';
import {
  ANY_PATH,
  describeMatcher,
  matches,
  matchesHost,
  matchesPath,
  type Matcher,
} from '../matchers/matcher.js';
import { compareRoutes } from '../ranking.js';
import type { Binding, Route } from '../route.js';
import { isRedirected } from '../traefik/entrypoints.js';
import { since, type Traefik } from '../traefik/traefik.js';
import type { Request } from './request.js';
import type { Decision, Loser } from './trace.js';

/** Picks, from routes that rank the same, the ones that would treat the request differently. */
export function distinctWinners(best: readonly Route[]): Route[] {
  const winners: Route[] = [];
  for (const route of best)
    if (!winners.some((one) => treatsAlike(one, route))) winners.push(route);
  return winners;
}

/**
 * One entry of an object can be several routes, one for each listener and host. Such an entry is
 * listed once.
 */
export function distinctLosers(losers: readonly Loser[], winners: readonly Route[]): Loser[] {
  const told = new Map<Route['resource'], Set<string>>();
  const isNew = ({ resource, field }: Route): boolean => {
    const fields = told.get(resource) ?? new Set();
    const wasTold = fields.has(field.join());
    told.set(resource, fields.add(field.join()));
    return !wasTold;
  };
  winners.forEach(isNew);
  return losers.filter(({ route }) => isNew(route));
}

/**
 * A decision in words, such as `shop/api:8080`, `404`, or `a tie between shop/a:80 and shop/b:80`.
 * Middlewares are not run.
 */
export function describeOutcome({ winners, isRedirected: redirects }: Decision): string {
  const outcomes = winners.map((route) =>
    route.failing ? `an error ${route.failing.status}` : describeTarget(route),
  );
  if (redirects) return "the entrypoint's redirect";
  return outcomes.length > 1 ? `a tie between ${outcomes.join(' and ')}` : (outcomes[0] ?? '404');
}

/** 3 for a named host, 2 for a wildcard or a pattern, 1 for any host. */
export function hostPrecision({ host, matcher }: Route): number {
  if (host === '') return matcher.host ? 2 : 1;
  return host.startsWith('*') ? 2 : 3;
}

/** Whether the route is worth naming in an answer about that host. */
export function concernsHost({ host, matcher }: Route, asked: string): boolean {
  const isPattern = matcher.host?.by === 'pattern';
  return (
    (isPattern && matchesHost(matcher.host, asked)) ||
    (matchesManyLabels(host, asked) && !(isPattern && host === ''))
  );
}

function describeNeed(condition: Matcher): string {
  if (condition.on === 'method') return `it takes only ${condition.value} requests`;
  if (!('name' in condition)) return `it needs ${describeMatcher(condition)}`;
  return `it needs ${condition.on} ${condition.name} to ${condition.by === 'pattern' ? 'match' : 'be'} ${condition.value}`;
}

/** Why the request's method, headers, query or address rule the route out, if they do. */
export function unmetCondition({ matcher }: Route, request: Request): string | undefined {
  const unmet = matcher.conditions.find((condition) => !matches(condition, request));
  return unmet && describeNeed(unmet);
}

export function unmetHost({ matcher: { host } }: Route, request: Request): string | undefined {
  if (matchesHost(host, request.host)) return undefined;
  return host?.by === 'label'
    ? 'its wildcard stands for one label only'
    : 'its host does not match';
}

export function bindingOn(
  { bindings }: Route,
  entrypoint: string | undefined,
): Binding | undefined {
  return bindings.find((binding) => binding.entrypoint === entrypoint);
}

function mismatchOf(route: Route, request: Request, entrypoint: string): string | undefined {
  const unmet =
    unmetHost(route, request) ??
    (matchesPath(route.matcher.path, request.path) ? undefined : 'its path does not match');
  if (unmet) return unmet;
  const binding = bindingOn(route, entrypoint);
  if (binding === undefined) {
    const only = route.scheme && route.scheme !== request.scheme ? `, for ${route.scheme}://` : '';
    return `it is served only on entrypoint ${route.bindings.map((one) => one.entrypoint).join(', ')}${only}`;
  }
  if ((binding.scheme ?? request.scheme) !== request.scheme)
    return `it answers only ${binding.scheme}:// on entrypoint ${entrypoint}`;
  if (route.replacedBy)
    return 'a later entry of the same object has the same rule, and replaces it';
  return binding.dropped?.message ?? unmetCondition(route, request);
}

function outranked(route: Route, winner: Route): string {
  if (route.isDefaultBackend) return 'a default backend gets only what no rule takes';
  if (compareRoutes(route, winner) === 0) return 'it ties, and treats the request the same';
  if (route.rank === winner.rank)
    return `at equal priority, Traefik's precedence puts an ${winner.kind} first`;
  const byLength = route.priority === undefined ? ' (the length of its rule)' : '';
  return `it matches, but its priority ${route.rank}${byLength} is below ${winner.rank}`;
}

function whyLeftOut(route: Route, traefik: Traefik): string | undefined {
  if (route.traefik === traefik) return route.dropped?.message;
  if (route.traefik) return `it belongs to Traefik ${route.traefik.name}`;
  if (route.className === undefined)
    return "its Gateway is not in these manifests, and Traefik's Gateway provider is off";
  const unsure = ", unless --class or the environment's traefikClasses says so";
  return `class "${route.className}" is not Traefik's${route.controller === 'unknown' ? unsure : ''}`;
}

/** What one Traefik does on one entrypoint. `candidates` have one parent, or none. */
export function decideOn(
  traefik: Traefik,
  entrypoint: string,
  candidates: readonly Route[],
  request: Request,
): Decision {
  const verdicts = candidates.toSorted(compareRoutes).map((route) => {
    const absence = whyLeftOut(route, traefik);
    return {
      route,
      isLeftOut: absence !== undefined,
      reason: absence ?? mismatchOf(route, request, entrypoint),
    };
  });
  const matching = verdicts.filter(({ reason }) => reason === undefined).map(({ route }) => route);
  const [first] = matching;
  const redirects =
    !first?.parent &&
    isRedirected(traefik, { entrypoint, scheme: request.scheme }, first?.rank ?? -Infinity);
  const winners =
    first && !redirects
      ? distinctWinners(matching.filter((route) => compareRoutes(route, first) === 0))
      : [];
  const reasonFor = (route: Route): string =>
    redirects ? `entrypoint ${entrypoint} redirects first` : outranked(route, first ?? route);
  const losers = [
    ...matching.map((route) => ({ route, reason: reasonFor(route) })),
    ...verdicts
      .toSorted((a, b) => Number(b.isLeftOut) - Number(a.isLeftOut))
      .flatMap(({ route, reason }) => (reason ? { route, reason } : [])),
  ];
  return {
    winners,
    losers: distinctLosers(losers, winners),
    traefik,
    entrypoint,
    priority: winners[0]?.rank,
    ...(redirects && { isRedirected: true }),
  };
}

function methodsIn(matcher: Matcher): string[] {
  if (matcher.on === 'and' || matcher.on === 'or') return matcher.of.flatMap(methodsIn);
  return matcher.on === 'method' ? [matcher.value] : [];
}

/** Traefik 2 answers 405 in place of 404 where a route would match but for its `Method`. */
export function isWrongMethod(
  traefik: Traefik,
  entrypoint: string,
  candidates: readonly Route[],
  request: Request,
): boolean {
  const wouldMatch = (route: Route, methods: string[]): boolean =>
    methods.some(
      (method) => decideOn(traefik, entrypoint, [route], { ...request, method }).winners.length > 0,
    );
  return (
    !since(traefik, '3.0') &&
    candidates.some((route) => {
      const { host, conditions, beforePath = 0 } = route.matcher;
      // A wrong method within `||` counts even if the path after it does not match.
      const early = conditions.slice(0, beforePath);
      const choices = early.filter((one) => one.on === 'or' && !matches(one, request));
      const start = { ...route, matcher: { host, path: ANY_PATH, conditions: early } };
      return (
        wouldMatch(route, conditions.flatMap(methodsIn)) ||
        wouldMatch(start, choices.flatMap(methodsIn))
      );
    })
  );
}
