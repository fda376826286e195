import { resourceId } from '@ws-shared/manifests';
import { UsageError, type Problem } from '@ws-shared/problems';
import type { EnvironmentValues } from '@ws-shared/core';
import { describeMatch } from '../describe.js';
import { exposureOf, limitsAddresses } from '../exposure.js';
import type { Backend, Route } from '../model/route.js';
import { entrypointsOf, listensOn } from '../traefik/entrypoints.js';
import { matchesHost } from '../traefik/router.js';
import type { TraefikSettings } from '../traefik/settings.js';
import { answer } from './answer.js';
import { describeOutcome } from './decision.js';
import { nearestHost } from './nearest-host.js';
import { requestFor } from './request.js';

/** Either `url` with `service` or `served`, or `host` with `public`. */
export interface Expectation {
  url?: string | null;
  entrypoint?: string | null;
  service?: string | null;
  namespace?: string | null;
  port?: number | string | null;
  served?: boolean | null;
  host?: string | null;
  public?: boolean | null;
}

type Environment = TraefikSettings & { name: string; values: EnvironmentValues };
type Failure = Pick<Problem, 'message' | 'fix'>;

function describeRoute(route: Route): string {
  return `${resourceId(route.resource)}, ${describeMatch(route)}`;
}

function urlFailure(
  url: string,
  { entrypoint, service, namespace, port, served }: Expectation,
  routes: readonly Route[],
  environment: Environment,
): Failure | undefined {
  const question = { request: requestFor(url), entrypoint: entrypoint ?? undefined };
  const decision = answer(routes, question, environment);
  const { winners } = decision;
  const isExpected = (backend: Backend): boolean =>
    !backend.fault &&
    backend.name === service &&
    backend.namespace === (namespace ?? backend.namespace) &&
    `${backend.port}` === `${port ?? backend.port}`;
  const reaches = ({ failing, redirect, backends }: Route): boolean =>
    !failing && (!service || (!redirect && backends.every(isExpected)));
  const holds =
    served === false ? winners.length === 0 : winners.length > 0 && winners.every(reaches);
  if (holds) return undefined;

  const target = `${namespace ? `${namespace}/` : ''}${service}${port ? `:${port}` : ''}`;
  const wanted = service ? `reach ${target}` : `${served ? '' : 'not '}be served`;
  const through = winners.length > 0 ? ` (${winners.map(describeRoute).join('; ')})` : '';
  const where = entrypoint ? ` on entrypoint ${entrypoint}` : '';
  return {
    message: `${url} should ${wanted}${where}, but it gets ${describeOutcome(decision)}${through}`,
    fix: `See why with "ws-shared route ${url} --env ${environment.name}", then change the routes or the expectation.`,
  };
}

function hostFailure(
  host: string,
  shouldBePublic: boolean,
  routes: readonly Route[],
  environment: Environment,
): Failure | undefined {
  const live = routes.filter((route) => !route.dropped && !route.redirect);
  const exposure = (route: Route): string => exposureOf(route, environment.values);
  const meets = (a: Route, b: Route): boolean => {
    const own = entrypointsOf(a, environment);
    return own.length === 0 || own.some((entrypoint) => listensOn(b, entrypoint, environment));
  };
  const isOpen = (route: Route): boolean => {
    if (exposure(route) === 'public' || exposure(route) === 'unknown') return true;
    if (shouldBePublic || limitsAddresses(route)) return false;
    const neighbours = live.filter((other) => exposure(other) === 'public' && meets(route, other));
    // The internal Gateway confines nothing if it listens on the public one's port.
    return exposure(route) === 'internal'
      ? neighbours.length > 0
      : route.gateway !== undefined && neighbours.some((other) => other.gateway !== undefined);
  };
  const own = live.filter((route) => route.host !== '' && matchesHost(route, host));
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

/** The expectations that do not hold. `index` is each one's place in the list. */
export function unmetExpectations(
  expectations: readonly Expectation[],
  routes: readonly Route[],
  environment: Environment,
): (Failure & { index: number })[] {
  const failureOf = (expectation: Expectation): Failure | undefined => {
    const { url, host } = expectation;
    if (!url) return hostFailure(host ?? '', expectation.public === true, routes, environment);
    try {
      return urlFailure(url, expectation, routes, environment);
    } catch (error) {
      // A bad address or entrypoint is this expectation's fault, and the others still count.
      if (!(error instanceof UsageError)) throw error;
      return error.problems[0];
    }
  };
  return expectations.flatMap((expectation, index) => {
    const failure = failureOf(expectation);
    return failure ? { ...failure, index } : [];
  });
}
