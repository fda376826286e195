// Finds the routes that let a request past the authentication of their host.
import { memoized } from '@ws-shared/collections';
import { OPEN_BY_DESIGN } from './access.js';
import { looksAt } from './matchers/matcher.js';
import { limitsAddresses, protectionOf, redirects, stepsOn, unknownBeyond } from './protection.js';
import { compareRoutes, isServed, routesAround } from './ranking.js';
import type { Binding, Middleware, Route } from './route.js';
import { areVersions, coversPath } from './shadows.js';
import { reachedBindings, usualEntrypoint } from './traefik/entrypoints.js';

export interface Bypass {
  open: Route;
  /** The route that would otherwise take its requests, with its authentication. */
  guarded: Route;
  guard: Middleware;
  /** The open route serves over plain HTTP what the other guards over HTTPS. */
  isPlain: boolean;
}

function servesSignIn({ backends }: Route, { settings: { address } }: Middleware): boolean {
  const [, host = ''] = /^\w+:\/\/([^/:]+)/.exec(typeof address === 'string' ? address : '') ?? [];
  return backends.every(
    ({ name, namespace }) => `${host}.`.startsWith(`${name}.${namespace}.`) || host === name,
  );
}

const guardsOf = memoized((route: Route) =>
  reachedBindings(route).flatMap((binding) =>
    protectionOf(route, [binding])
      .authentication.slice(0, 1)
      .map((guard) => ({ binding, guard })),
  ),
);

function bypassOn(open: Route, binding: Binding, rivals: readonly Route[]): Bypass | undefined {
  const protection = protectionOf(open, [binding]);
  if (protection.authentication.length > 0 || stepsOn(open, [binding]).some(redirects))
    return undefined;
  const { traefik } = open;
  const isUsualPlain =
    traefik && binding.scheme === 'http' && binding.entrypoint === usualEntrypoint(traefik, 'http');
  for (const guarded of rivals) {
    for (const { binding: other, guard } of guardsOf(guarded)) {
      if (unknownBeyond(protection, protectionOf(guarded, [other])).length > 0) continue;
      const meets = other.entrypoint === binding.entrypoint && other.scheme === binding.scheme;
      const isPlain =
        !!isUsualPlain &&
        other.scheme === 'https' &&
        other.entrypoint === usualEntrypoint(traefik, 'https');
      // Where the guarded route is on the same entrypoint too, their order decides.
      const isBeside = guardsOf(guarded).some(
        (one) =>
          one.binding.entrypoint === binding.entrypoint && one.binding.scheme === binding.scheme,
      );
      const getsPast = meets ? compareRoutes(open, guarded) < 0 : isPlain && !isBeside;
      if (getsPast && !servesSignIn(open, guard)) return { open, guarded, guard, isPlain: !meets };
    }
  }
  return undefined;
}

export function bypassesOf(routes: readonly Route[]): Bypass[] {
  const served = routes.filter(isServed);
  const guardedRoutes = served.filter((route) => route.host !== '' && guardsOf(route).length > 0);
  return served.flatMap((open) => {
    const { host, matcher, backends, failing, traefik, parent } = open;
    if (host === '' || backends.length === 0 || failing || OPEN_BY_DESIGN.test(open.path))
      return [];
    // A browser sends a preflight request without credentials.
    const isPreflight = matcher.conditions.some(
      (one) => looksAt(one, 'method') && 'value' in one && one.value === 'OPTIONS',
    );
    const rivals = routesAround(guardedRoutes, host, matcher.path.value)
      .flat()
      .filter(
        (one) =>
          one.host === host && one.traefik === traefik && one.parent === parent && one !== open,
      )
      .filter(
        (one) =>
          !areVersions(one, open) &&
          one.matcher.conditions.length === 0 &&
          coversPath(one.matcher.path, matcher.path),
      );
    if (rivals.length === 0 || isPreflight || limitsAddresses(open)) return [];
    return (
      reachedBindings(open)
        .map((binding) => bypassOn(open, binding, rivals))
        .find(Boolean) ?? []
    );
  });
}
