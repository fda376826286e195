import { didYouMean, UsageError } from '@ws-shared/problems';
import type { Route } from '../model/route.js';
import { knownEntrypoints, listensOn } from '../traefik/entrypoints.js';
import type { TraefikSettings } from '../traefik/settings.js';
import { describeOutcome, type Decision } from './decision.js';
import type { Request } from './request.js';
import { decideBySpecification } from './specification.js';
import { decideOn, decideOnEach } from './traefik.js';

export const SEMANTICS = ['traefik', 'spec'] as const;
export type Semantics = (typeof SEMANTICS)[number];

export interface Question {
  request: Request;
  /** Default `traefik`. */
  semantics?: Semantics;
  /** Default: the one that serves the request's host. */
  entrypoint?: string;
  /** Leaves out the routes of other classes, and takes this one for Traefik's unless it is known not to be. */
  className?: string;
}

export interface Answer extends Decision {
  /** What the other semantics decide, when that is something else. */
  otherwise?: Decision;
  /** Other entrypoints that serve the same URL from somewhere else. */
  elsewhere: Decision[];
}

/** Where a request goes. Throws a `UsageError` for an entrypoint that nothing names. */
export function answer(
  all: readonly Route[],
  { request, semantics = 'traefik', entrypoint, className }: Question,
  environment: TraefikSettings = {},
): Answer {
  const routes = className ? all.filter((one) => (one.className ?? className) === className) : all;
  const settings = className ? { ...environment, traefikClasses: [className] } : environment;
  const known = knownEntrypoints(all, settings);
  if (entrypoint !== undefined && !known.includes(entrypoint)) {
    const message = `there is no entrypoint "${entrypoint}"`;
    throw new UsageError({ message, fix: didYouMean(entrypoint, known) });
  }
  const [traefik, ...others] =
    entrypoint === undefined
      ? decideOnEach(routes, request, settings)
      : [decideOn(entrypoint, routes, request, settings)];
  const reachable = routes.filter((route) => !entrypoint || listensOn(route, entrypoint, settings));
  const spec = decideBySpecification(reachable, request);

  const [chosen, other] = semantics === 'traefik' ? [traefik, spec] : [spec, traefik];
  const differs = (decision: Decision): boolean =>
    describeOutcome(decision) !== describeOutcome(chosen);
  const serves = ({ winners }: Decision): boolean => winners.length > 0;
  return {
    ...chosen,
    otherwise: differs(other) ? other : undefined,
    elsewhere: semantics === 'traefik' ? others.filter(serves).filter(differs) : [],
  };
}
