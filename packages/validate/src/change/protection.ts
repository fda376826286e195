import {
  accessOf,
  placeOf,
  protectionOf,
  unknownBeyond,
  type Middleware,
  type Place,
  type Route,
} from '@ws-shared/routing';
import type { Workspace } from '@ws-shared/workspace';
import type { Cause } from './model.js';
import { causeAt } from './outages.js';
import type { RouteSummary } from '../route-summary.js';

interface Described {
  route: Route;
  summary: RouteSummary;
}

/** The route's Middlewares, with the links of its chains. */
function allMiddlewares(route: Route): Middleware[] {
  const withLinks = (one: Middleware): Middleware[] => [one, ...one.links.flatMap(withLinks)];
  const own = [
    ...route.bindings.flatMap(({ middlewares }) => middlewares),
    ...route.steps,
    ...route.guards,
  ];
  return [...own.flatMap(withLinks), ...(route.parent ? allMiddlewares(route.parent) : [])];
}

/** The edit lies in the Middleware if the route still uses it, else in its chain, else in the route. */
function explainLoss(lost: Middleware, what: string, before: Route, after: Route): [Place, string] {
  const kept = new Map(allMiddlewares(after).map((one) => [one.reference, one.deployed]));
  const name = `${lost.reference} (${lost.type ?? lost.role})`;
  const edited = kept.get(lost.reference);
  if (edited) return [{ subject: edited, path: ['spec'] }, `${lost.reference} no longer ${what}`];
  const chain = allMiddlewares(before).find(
    ({ reference, links }) =>
      kept.get(reference) && links.some((link) => link.reference === lost.reference),
  );
  const holder = chain && kept.get(chain.reference);
  if (holder) {
    const place = { subject: holder, path: ['spec', 'chain', 'middlewares'] };
    return [place, `the chain ${chain.reference} no longer has ${name}`];
  }
  const place = after.middlewares[0]?.place ?? placeOf(after);
  return [place, `requests no longer go through ${name}`];
}

/** Empty unless the requests that `before` took had to pass something that those of `after` need not. */
export async function whyUnprotected(
  workspace: Workspace,
  before: Described,
  after: Described,
): Promise<Cause[]> {
  const [old, now] = [protectionOf(before.route), protectionOf(after.route)];
  // A Middleware that we cannot see may have taken over. `doubtfulProtection` says so.
  if (unknownBeyond(now, old).length > 0 || accessOf(after.route).level === 'redirect') return [];

  const losses: [Place, string][] = [];
  const [[login], [allowList]] = [old.authentication, old.allowLists];
  if (login && now.authentication.length === 0) {
    losses.push(explainLoss(login, 'authenticates', before.route, after.route));
  }
  if (allowList && now.allowLists.length === 0) {
    losses.push(explainLoss(allowList, 'limits addresses', before.route, after.route));
  } else if (before.summary.exposure === 'confined' && after.summary.exposure !== 'confined') {
    const [from, to] = [before.summary.entry, after.summary.entry];
    if (from !== to)
      losses.push([placeOf(after.route), `it moves from ${from}, which is internal, to ${to}`]);
  }
  return Promise.all(losses.map(([place, message]) => causeAt(workspace, place, message)));
}

/** Warnings about Middlewares that come or go, and whose settings are not in the repository. */
export function doubtfulProtection(before: Described, after: Described): string[] {
  const [old, now] = [protectionOf(before.route), protectionOf(after.route)];
  const used = new Set(allMiddlewares(after.route).map(({ reference }) => reference));
  const guards = [
    ...(now.authentication.length === 0 ? old.authentication : []),
    ...(now.allowLists.length === 0 ? old.allowLists : []),
    ...old.unknown,
  ].filter(({ reference }) => !used.has(reference));
  if (guards.length === 0) return [];
  const names = [...new Set(guards.map(({ reference }) => reference))].join(', ');
  return [
    `${after.summary.host} no longer goes through ${names}, and may have lost its protection: not all of its Middlewares are in this repository`,
  ];
}
