// The middlewares on a route's way, and what they keep out.
import { memoized } from '@ws-shared/collections';
import { isEveryAddress } from './matchers/addresses.js';
import type { Matcher } from './matchers/matcher.js';
import { replaceMatches } from './matchers/patterns.js';
import type { Binding, Middleware, Route, Scheme } from './route.js';
import { reachedBindings } from './traefik/entrypoints.js';

const AUTHENTICATING = ['basicAuth', 'digestAuth', 'forwardAuth'];
const REDIRECTING = ['redirectScheme', 'redirectRegex', 'RequestRedirect'];

/** The route's parents, from the entrypoint down, and then the route. */
export function lineage(route: Route): Route[] {
  return route.parent ? [...lineage(route.parent), route] : [route];
}

/** The steps with each chain replaced by its links. A Middleware that is named twice is listed once. */
function unchained(steps: readonly Middleware[], seen = new Set<unknown>()): Middleware[] {
  return steps.flatMap((step) => {
    if (seen.has(step.deployed ?? step)) return [];
    seen.add(step.deployed ?? step);
    return step.type === 'chain' ? unchained(step.links, seen) : step;
  });
}

/** The middlewares that are in all of the lists, compared by Traefik's names. */
function inEvery(lists: Middleware[][]): Middleware[] {
  const [first = [], ...others] = lists;
  return first.filter((step) =>
    others.every((list) => list.some((one) => one.reference === step.reference)),
  );
}

/** The steps that every request of the route goes through, on those entrypoints. */
export function stepsOn(
  route: Route,
  bindings: readonly Binding[] = reachedBindings(route),
): Middleware[] {
  return unchained([
    ...inEvery(bindings.map(({ middlewares }) => middlewares)),
    ...lineage(route).flatMap(({ steps }) => steps),
    ...inEvery(route.backends.map(({ middlewares }) => middlewares)),
  ]);
}

function authenticates({ type = '', role }: Middleware): boolean {
  return role ? role === 'authentication' : AUTHENTICATING.includes(type);
}

export function redirects({ type = '', settings }: Middleware): boolean {
  return REDIRECTING.includes(type) || (type === 'headers' && Boolean(settings.sslRedirect));
}

/** Whether the step sends every request of the route elsewhere, when it comes by that scheme. */
function redirectsAll(
  { type, settings }: Middleware,
  { host, path }: Route,
  scheme: Scheme,
): boolean {
  if (type === 'redirectScheme') return settings.scheme !== scheme;
  if (type === 'headers') return scheme === 'http' && Boolean(settings.sslRedirect);
  if (type !== 'redirectRegex') return false;
  // A pattern that moves each of these unlike addresses is taken to move them all.
  const start = `${scheme}://${host.replace('*', 'any') || 'any.example'}${path || '/'}`;
  return ['', 'a', '0/Z.z?q=1'].every(
    (rest) =>
      replaceMatches(String(settings.regex), start + rest, String(settings.replacement)) !==
      start + rest,
  );
}

/** The entrypoints on which the route's clients get further than a redirect. */
export const servingBindings = memoized((route: Route): Binding[] =>
  reachedBindings(route).filter((binding) => {
    const { scheme } = binding;
    const steps = stepsOn(route, [binding]).filter(({ fault }) => !fault);
    return !scheme || !steps.some((step) => redirectsAll(step, route, scheme));
  }),
);

function guardedBindings(route: Route): Binding[] {
  return servingBindings(route).length > 0 ? servingBindings(route) : reachedBindings(route);
}

export interface Protection {
  /**
   * The steps that authenticate. TLS options that demand a client certificate count as one, of the
   * type `clientAuth`.
   */
  authentication: Middleware[];
  allowLists: Middleware[];
  /** The plugins, and the Middlewares that are not here, whose role is not known. They may protect it too. */
  unknown: Middleware[];
}

/**
 * What protects a route, through chains, parents and entrypoints. By default, only what holds on
 * every entrypoint that serves its clients counts.
 */
export function protectionOf(
  route: Route,
  bindings: readonly Binding[] = guardedBindings(route),
): Protection {
  const steps = [...route.guards, ...stepsOn(route, bindings)];
  const options = bindings.every(({ tlsOptions }) => tlsOptions?.verifiesClient)
    ? bindings[0]?.tlsOptions
    : undefined;
  const certificate = options && {
    reference: options.name,
    deployed: options.deployed,
    type: 'clientAuth',
    settings: {},
    links: [],
    unresolved: [],
  };
  return {
    authentication: [certificate ?? [], steps.filter(authenticates)].flat(),
    allowLists: steps.filter(
      ({ allowList, role }) =>
        role === 'allow-list' || (allowList && !allowList.some(isEveryAddress)),
    ),
    unknown: steps.filter(({ type = 'plugin', role }) => type === 'plugin' && !role),
  };
}

/**
 * The steps of unknown role that one route has and another lacks. A plugin that both have, as on
 * their entrypoint, cannot be what sets them apart.
 */
export function unknownBeyond({ unknown }: Protection, other: Protection): Middleware[] {
  return unknown.filter(
    ({ reference }) => !other.unknown.some((one) => one.reference === reference),
  );
}

function demandsAddress(matcher: Matcher): boolean {
  if (matcher.on === 'or') return matcher.of.every(demandsAddress);
  if (matcher.on === 'and') return matcher.of.some(demandsAddress);
  return matcher.on === 'address' && !isEveryAddress(matcher.value);
}

/** Whether an allow-list, or `ClientIP` in its rule, limits who can use the route. */
export function limitsAddresses(route: Route): boolean {
  const conditions = lineage(route).flatMap(({ matcher }) => matcher.conditions);
  return conditions.some(demandsAddress) || protectionOf(route).allowLists.length > 0;
}
