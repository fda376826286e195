import { resourceId } from '@ws-shared/manifests';
import { UsageError, type Problem } from '@ws-shared/problems';
import type { EnvironmentValues } from '@ws-shared/core';
import { describeMatch } from '../describe.js';
import { exposureOf } from '../exposure.js';
import { matchesHost } from '../matchers/matcher.js';
import { limitsAddresses } from '../protection.js';
import { routesOf } from '../readers/index.js';
import type { Backend, Route } from '../route.js';
import type { Snapshot } from '../snapshot/index.js';
import { nearestHost } from './nearest-host.js';
import { requestFor } from './request.js';
import { describeTrace, simulate } from './simulate.js';
import type { Course } from './trace.js';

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

type Environment = { name: string; values: EnvironmentValues };
type Failure = Pick<Problem, 'message' | 'fix'>;

function describeRoute(route: Route): string {
  return `${resourceId(route.resource)}, ${describeMatch(route)}`;
}

function urlFailure(
  url: string,
  { entrypoint, service, namespace, port, served }: Expectation,
  snapshot: Snapshot,
  environment: Environment,
): Failure | undefined {
  const trace = simulate(snapshot, requestFor(url), { entrypoint: entrypoint ?? undefined });
  const { winners } = trace;
  const isExpected = (backend: Backend): boolean =>
    !backend.fault &&
    backend.name === service &&
    backend.namespace === (namespace ?? backend.namespace) &&
    `${backend.port}` === `${port ?? backend.port}`;
  const reaches = ({ response: { backend, outcome } }: Course): boolean =>
    service
      ? backend !== undefined && isExpected(backend)
      : !['none', 'error', 'no-handshake'].includes(outcome);
  const holds =
    served === false ? winners.length === 0 : [trace, ...trace.alternatives].every(reaches);
  if (holds) return undefined;

  const target = `${namespace ? `${namespace}/` : ''}${service}${port ? `:${port}` : ''}`;
  const wanted = service ? `reach ${target}` : `${served ? '' : 'not '}be served`;
  const through = winners.length > 0 ? ` (${winners.map(describeRoute).join('; ')})` : '';
  const where = entrypoint ? ` on entrypoint ${entrypoint}` : '';
  return {
    message: `${url} should ${wanted}${where}, but it gets ${describeTrace(trace)}${through}`,
    fix: `See why with "ws-shared route ${url} --env ${environment.name}", then change the routes or the expectation.`,
  };
}

function hostFailure(
  host: string,
  shouldBePublic: boolean,
  routes: readonly Route[],
  environment: Environment,
): Failure | undefined {
  const live = routes.filter((route) => !route.dropped && !route.redirect && !route.parent);
  const exposure = (route: Route): string => exposureOf(route, environment.values);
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

/** The expectations that do not hold. `index` is each one's place in the list. */
export function unmetExpectations(
  expectations: readonly Expectation[],
  snapshot: Snapshot,
  environment: Environment,
): (Failure & { index: number })[] {
  const failureOf = (expectation: Expectation): Failure | undefined => {
    const { url, host } = expectation;
    if (!url)
      return hostFailure(host ?? '', expectation.public === true, routesOf(snapshot), environment);
    try {
      return urlFailure(url, expectation, snapshot, environment);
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
