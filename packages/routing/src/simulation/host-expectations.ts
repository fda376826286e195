// Expectations about all the routes of a host.
import type { EnvironmentValues } from '@ws-shared/core';
import { resourceId } from '@ws-shared/manifests';
import type { Problem } from '@ws-shared/problems';
import { describeMatch } from '../describe.js';
import { exposureOf } from '../exposure.js';
import { matchesHost } from '../matchers/matcher.js';
import { limitsAddresses, protectionOf, stepsOn } from '../protection.js';
import { routesOf } from '../readers/index.js';
import type { Route } from '../route.js';
import type { Snapshot } from '../snapshot/index.js';
import { reachedBindings } from '../traefik/entrypoints.js';
import { nearestHost } from './nearest-host.js';
import { parseUrl, requestFor } from './request.js';
import { simulate } from './simulate.js';

export interface Failure extends Pick<Problem, 'message' | 'fix'> {
  /** Something that is not simulated may make it hold after all. The reason is a clause. */
  doubt?: string;
}

export function describeRoute(route: Route): string {
  return `${resourceId(route.resource)}, ${describeMatch(route)}`;
}

export function exposureFailure(
  host: string,
  shouldBePublic: boolean,
  routes: readonly Route[],
  values: EnvironmentValues,
): Failure | undefined {
  const live = routes.filter((route) => !route.dropped && !route.redirect && !route.parent);
  const exposure = (route: Route): string => exposureOf(route, values);
  const meets = (a: Route, b: Route): boolean =>
    a.traefik === b.traefik &&
    (a.traefik
      ? a.bindings.some(({ entrypoint }) =>
          b.bindings.some((other) => other.entrypoint === entrypoint),
        )
      : a.className === b.className);
  const isOpen = (route: Route): boolean => {
    if (exposure(route) === 'public' || exposure(route) === 'unknown') return true;
    if (shouldBePublic || limitsAddresses(route)) return false;
    const neighbours = live.filter((other) => exposure(other) === 'public' && meets(route, other));
    // The internal Gateway confines nothing if it listens on the public one's port.
    return exposure(route) === 'internal'
      ? neighbours.length > 0
      : route.gateway !== undefined && neighbours.some((other) => other.gateway !== undefined);
  };
  const own = live.filter((route) => route.host !== '' && matchesHost(route.matcher.host, host));
  const open = own.find(isOpen);
  if (shouldBePublic === (open !== undefined)) return undefined;

  if (open === undefined) {
    const guess = nearestHost(host, live);
    const hint = own.length === 0 && guess ? `Did you mean "${guess}"? Otherwise give` : 'Give';
    return {
      message: `${host} should be public, but ${own.length > 0 ? 'all its routes are internal' : 'no route serves it'}`,
      fix: `${hint} it a public route, or change the expectation.`,
    };
  }
  return exposure(open) === 'internal' || exposure(open) === 'confined'
    ? {
        message: `${host} should not be public, but it shares an entrypoint with public hosts, so it answers anyone who sends its name (${describeRoute(open)})`,
        fix: open.gateway
          ? 'Give the internal Gateway ports of its own, and attach the route to it.'
          : "Set confineInternal.entrypoints or confineInternal.allowList in the environment's values.",
      }
    : {
        message: `${host} should not be public, but it is (${describeRoute(open)})`,
        fix: 'Make that route internal, or change the expectation.',
      };
}

/** The routes that pass requests for the host on to a backend. */
function forwardingRoutes(snapshot: Snapshot, host: string): Route[] {
  const upgrades = (route: Route): boolean =>
    route.traefik !== undefined &&
    reachedBindings(route).every(
      (binding) =>
        binding.scheme !== 'https' &&
        stepsOn(route, [binding]).some(
          ({ type, settings }) => type === 'redirectScheme' && settings.scheme === 'https',
        ),
    );
  // A route for many hosts counts only where the host's own routes leave it a request.
  const wins = (route: Route): boolean =>
    ['http', 'https'].some((scheme) => {
      const url = `${scheme}://${host}${route.pathType === 'RegularExpression' ? '' : route.path}`;
      const trace = parseUrl(url) && simulate(snapshot, requestFor(url));
      return (
        trace &&
        [trace, ...trace.alternatives].some((one) => one.route === route && one.response.backend)
      );
    });
  const top = (route: Route): Route => (route.parent ? top(route.parent) : route);
  return routesOf(snapshot).filter(
    (route) =>
      route.protocol === 'http' &&
      !route.dropped &&
      !route.replacedBy &&
      route.backends.some(({ name }) => name !== 'noop@internal') &&
      [route, top(route)].every(({ matcher }) => matchesHost(matcher.host, host)) &&
      !upgrades(route) &&
      (route.host === host || top(route).host === host || wins(route)),
  );
}

export function authenticationFailure(
  snapshot: Snapshot,
  host: string,
  isExpected: boolean,
): Failure | undefined {
  const routes = forwardingRoutes(snapshot, host);
  const wanted = `${host} should ${isExpected ? '' : 'not '}be behind authentication`;
  if (routes.length === 0) {
    const guess = nearestHost(host, routesOf(snapshot));
    const fix = guess ? `Did you mean "${guess}"?` : 'Give it a route, or remove the expectation.';
    return { message: `${wanted}, but no route serves it`, fix };
  }
  const wrong = routes.filter(
    (route) => protectionOf(route).authentication.length > 0 !== isExpected,
  );
  const whyNotChecked = (route: Route): string | undefined => {
    if (!route.traefik && isExpected)
      return `class ${route.className} is not Traefik's, so its authentication is not seen`;
    const [step] = protectionOf(route).unknown;
    return isExpected && step
      ? `${step.reference} may authenticate, and is not simulated`
      : undefined;
  };
  const route = wrong.find((one) => !whyNotChecked(one)) ?? wrong[0];
  return (
    route && {
      message: `${wanted}, but ${describeRoute(route)} ${isExpected ? 'is open' : 'has it'}`,
      fix: `${isExpected ? "Give that route the host's" : 'Take away its'} authentication Middleware, or change the expectation.`,
      doubt: whyNotChecked(route),
    }
  );
}
