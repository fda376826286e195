import type { EnvironmentValues } from '@ws-shared/core';
import { UsageError } from '@ws-shared/problems';
import { routesOf } from '../readers/index.js';
import type { Snapshot } from '../snapshot/index.js';
import {
  authenticationFailure,
  describeRoute,
  exposureFailure,
  type Failure,
} from './host-expectations.js';
import { requestFor } from './request.js';
import { describeTrace } from './outcomes.js';
import { simulate } from './simulate.js';
import type { Course, Trace } from './trace.js';

/**
 * An expectation about a `url` or a `host`. The configuration's schema says which keys go with
 * each.
 */
export interface Expectation {
  url?: string | null;
  entrypoint?: string | null;
  from?: string | null;
  service?: string | null;
  namespace?: string | null;
  port?: number | string | null;
  served?: boolean | null;
  status?: number | null;
  redirect?: string | null;
  forwardedPath?: string | null;
  authenticated?: boolean | null;
  host?: string | null;
  public?: boolean | null;
}

type Environment = { name: string; values: EnvironmentValues };

/** One thing that every way of a request must meet. */
interface Demand {
  /** The demand in words that follow "should". */
  words: string;
  isMet: (course: Course) => boolean;
  /** The choice of a route decides it, whatever the middlewares do. */
  isAboutRoute?: true;
  /** What happens instead, where the response does not tell. */
  instead?: (course: Course) => string | undefined;
}

const hasAuthentication = ({ steps }: Course): boolean =>
  steps.some(({ gate }) => gate?.by === 'authentication');

/** A client without credentials gets the answer of the first gate. */
function statusOf({ steps, response }: Course): number | undefined {
  const gate = steps.find((step) => step.gate)?.gate;
  return gate ? gate.status : response.status;
}

function demandsOf(expectation: Expectation, trace: Trace): Demand[] {
  const { service, namespace, port, served, status, redirect, forwardedPath, authenticated } =
    expectation;
  const demands: [unknown, Demand][] = [
    [
      service,
      {
        words: `reach ${namespace ? `${namespace}/` : ''}${service}${port ? `:${port}` : ''}`,
        isAboutRoute: true,
        isMet: ({ response: { backend } }) =>
          backend !== undefined &&
          !backend.fault &&
          backend.name === service &&
          backend.namespace === (namespace ?? backend.namespace) &&
          `${backend.port}` === `${port ?? backend.port}`,
      },
    ],
    [
      served,
      {
        words: `${served ? '' : 'not '}be served`,
        isAboutRoute: true,
        isMet: ({ response }) =>
          served
            ? !['none', 'error', 'no-handshake', 'unknown'].includes(response.outcome)
            : trace.winners.length === 0,
      },
    ],
    [
      status,
      {
        words: `get ${status}`,
        isMet: (course) => statusOf(course) === status,
        instead: (course) =>
          course.steps.filter(({ gate }) => gate).map(({ name, effect }) => `${name} ${effect}`)[0],
      },
    ],
    [
      redirect,
      { words: `redirect to ${redirect}`, isMet: ({ response }) => response.location === redirect },
    ],
    [
      forwardedPath,
      {
        words: `be forwarded as ${forwardedPath}`,
        isMet: ({ response }) => response.path === forwardedPath,
        instead: ({ response: { path } }) => path && `its backend gets ${path}`,
      },
    ],
    [
      authenticated,
      {
        words: `${authenticated ? '' : 'not '}be behind authentication`,
        isMet: (course) =>
          authenticated
            ? hasAuthentication(course)
            : !hasAuthentication(course) && course.response.outcome !== 'none',
        instead: (course) => (hasAuthentication(course) ? 'it is' : undefined),
      },
    ],
  ];
  return demands.filter(([given]) => (given ?? null) !== null).map(([, demand]) => demand);
}

/** A step that is not simulated can do anything to a request but choose its backend. */
function whyNotChecked(
  { steps, response }: Course,
  trace: Trace,
  isAboutRoute: boolean,
): string | undefined {
  if (response.outcome === 'unknown') return 'something that is not simulated takes the request';
  if (isAboutRoute) return undefined;
  if (trace.semantics === 'spec')
    return "its class is not Traefik's, so that controller's annotations are not simulated";
  const step = steps.find(({ isNotSimulated }) => isNotSimulated);
  return step && `${step.name} is not simulated`;
}

function urlFailure(
  url: string,
  expectation: Expectation,
  snapshot: Snapshot,
  environment: string,
): Failure | undefined {
  const [entrypoint, from] = [expectation.entrypoint ?? undefined, expectation.from ?? undefined];
  const trace = simulate(snapshot, requestFor(url, { from }), { entrypoint });
  for (const { words, isMet, instead, isAboutRoute = false } of demandsOf(expectation, trace)) {
    const course = [trace, ...trace.alternatives].find((one) => !isMet(one));
    if (course === undefined) continue;
    const through =
      trace.winners.length > 0 ? ` (${trace.winners.map(describeRoute).join('; ')})` : '';
    const where = `${entrypoint ? ` on entrypoint ${entrypoint}` : ''}${from ? ` from ${from}` : ''}`;
    const flags = `${entrypoint ? ` --entrypoint ${entrypoint}` : ''}${from ? ` --from ${from}` : ''}`;
    return {
      message: `${url} should ${words}${where}, but ${instead?.(course) ?? `it gets ${describeTrace(trace)}`}${through}`,
      fix: `See why with "ws-shared route ${url} --env ${environment}${flags}", then change the routes or the expectation.`,
      doubt: whyNotChecked(course, trace, isAboutRoute),
    };
  }
  return undefined;
}

/** The expectations that do not hold. `index` is each one's place in the list. */
export function unmetExpectations(
  expectations: readonly Expectation[],
  snapshot: Snapshot,
  environment: Environment,
): (Failure & { index: number })[] {
  const failureOf = (expectation: Expectation): Failure | undefined => {
    const { url, host, authenticated, public: isPublic } = expectation;
    if (!url) {
      return (
        (typeof isPublic === 'boolean'
          ? exposureFailure(host ?? '', isPublic, routesOf(snapshot), environment.values)
          : undefined) ??
        (typeof authenticated === 'boolean'
          ? authenticationFailure(snapshot, host ?? '', authenticated)
          : undefined)
      );
    }
    try {
      return urlFailure(url, expectation, snapshot, environment.name);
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
