import { describeTarget, treatsAlike } from '../describe.js';
import type { Route } from '../model/route.js';

export interface Loser {
  route: Route;
  reason: string;
}

export interface Decision {
  /** None when nothing matches. Several when chance picks one and the choice matters. */
  winners: Route[];
  /** The other routes for the request's host. */
  losers: Loser[];
  /** Where the request arrives. Only Traefik has entrypoints. */
  entrypoint?: string;
  /** Traefik's priority of the winners. */
  priority?: number;
}

/** Of routes that rank the same, those that would treat the request differently. */
export function distinctWinners(best: readonly Route[]): Route[] {
  return best.filter((route, index) => best.findIndex((one) => treatsAlike(one, route)) === index);
}

/** One entry of an object can be several routes (a listener and host each). It is told once. */
export function distinctLosers(losers: readonly Loser[], winners: readonly Route[]): Loser[] {
  const told = new Map<Route['resource'], Set<string>>();
  const isNew = ({ resource, field }: Route): boolean => {
    const fields = told.get(resource) ?? new Set();
    const before = fields.size;
    told.set(resource, fields.add(field.join()));
    return fields.size > before;
  };
  winners.forEach(isNew);
  return losers.filter(({ route }) => isNew(route));
}

/** Such as `shop/api:8080`, `404`, or `a tie between shop/a:80 and shop/b:80`. */
export function describeOutcome({ winners }: Decision): string {
  const outcomes = winners.map((route) =>
    route.failing ? `an error ${route.failing.status}` : describeTarget(route),
  );
  return outcomes.length > 1 ? `a tie between ${outcomes.join(' and ')}` : (outcomes[0] ?? '404');
}

/** 3 for a named host, 2 for a wildcard, 1 for any host. */
export function hostPrecision({ host }: Route): number {
  if (host === '') return 1;
  return host.startsWith('*') ? 2 : 3;
}
