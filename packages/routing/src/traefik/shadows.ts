import { resourceId } from '@ws-shared/manifests';
import { describeMatch, describeTarget, treatsAlike } from '../describe.js';
import type { Route } from '../model/route.js';
import { entrypointsOf, listensOn, schemeOn, USUAL_ENTRYPOINT } from './entrypoints.js';
import {
  compareRouters,
  matchesHost,
  matchesLiterally,
  routersOf,
  type PathTest,
  type Router,
} from './router.js';
import type { TraefikSettings } from './settings.js';

export interface Shadow<R extends Route = Route> {
  /** It never wins, or only by chance. */
  hidden: Router<R>;
  by: Router;
  isTie: boolean;
}

function coversPath(wide: PathTest, narrow: PathTest): boolean {
  if (wide.by === 'text' && wide.path.length <= 1) return true;
  if (wide.by === 'pattern' || narrow.by === 'pattern') return false;
  if (wide.by === 'whole' && narrow.by !== 'whole') return false;
  // Text prefix `/api` also takes `/apiary`, which the segments `/api` do not.
  if (wide.by === 'segments' && narrow.by === 'text')
    return narrow.path.startsWith(`${wide.path}/`);
  return matchesLiterally(wide, narrow.path);
}

function coversHost(wide: Route, narrow: Route): boolean {
  const isNarrowDeeper = narrow.kind === 'HTTPRoute' && wide.kind === 'Ingress';
  if (isNarrowDeeper && narrow.host.startsWith('*')) return wide.host === '';
  return matchesHost(wide, narrow.host);
}

function covers(wide: Router, narrow: Router): boolean {
  const [a, b] = [wide.route, narrow.route];
  if (!coversPath(wide.pathTest, narrow.pathTest) || !coversHost(a, b)) return false;
  // Two classes may be two Traefiks, and two versions of one object never meet in a cluster.
  if (a.kind === b.kind && a.className && b.className && a.className !== b.className) return false;
  const isNamesake =
    a.kind === b.kind &&
    a.namespace === b.namespace &&
    a.resource.metadata?.name === b.resource.metadata?.name;
  if (isNamesake && a.resource !== b.resource) return false;
  const asked = b.conditions.map((condition) => JSON.stringify(condition));
  return a.conditions.every((condition) => asked.includes(JSON.stringify(condition)));
}

/** The host itself, the wildcards above it, and "any host". */
function widerHosts(host: string): Set<string> {
  const labels = host.split('.');
  const wildcards = labels.slice(1).map((_, index) => `*.${labels.slice(index + 1).join('.')}`);
  return new Set([host, ...wildcards, '']);
}

/** Finds the routers that may cover another without comparing each with each. */
function rivalFinder(routers: readonly Router[]): (hidden: Router) => Router[][] {
  const hosts = new Map<string, { byPath: Map<string, Router[]>; lengths: Set<number> }>();
  for (const router of routers.filter(({ replacedBy }) => !replacedBy)) {
    const { path } = router.pathTest;
    const index = hosts.get(router.route.host) ?? { byPath: new Map(), lengths: new Set() };
    if (index.byPath.get(path)?.push(router) === undefined) index.byPath.set(path, [router]);
    index.lengths.add(path.length);
    hosts.set(router.route.host, index);
  }
  return ({ route, pathTest }) =>
    [...widerHosts(route.host)].flatMap((host) => {
      const { byPath, lengths = [] } = hosts.get(host) ?? {};
      const starts = new Set(['/', ...[...lengths].map((end) => pathTest.path.slice(0, end))]);
      return [...starts].map((start) => byPath?.get(start) ?? []);
    });
}

/** Each list of `rivals` has its highest priority first. */
function shadowOf<R extends Route>(
  hidden: Router<R>,
  rivals: Router[][],
  settings: TraefikSettings,
): Shadow<R> | undefined {
  const { route } = hidden;
  const winnerOn = (entrypoint: string): Router | undefined => {
    const takesOver = (rival: Router): boolean =>
      rival !== hidden &&
      compareRouters(rival, hidden) <= 0 &&
      listensOn(rival.route, entrypoint, settings) &&
      schemeOn(rival.route, entrypoint, settings) === schemeOn(route, entrypoint, settings) &&
      covers(rival, hidden);
    return rivals.flatMap((list) => list.find(takesOver) ?? []).sort(compareRouters)[0];
  };
  const own = entrypointsOf(route, settings);
  const usual = route.scheme ? [USUAL_ENTRYPOINT[route.scheme]] : Object.values(USUAL_ENTRYPOINT);
  const winners = (own.length > 0 ? own : usual).map(winnerOn);
  const misroutes = (one?: Router): one is Router => !!one && !treatsAlike(one.route, route);
  // The weakest tells whether the route ever has a chance.
  const by = winners.every(misroutes) ? winners.sort(compareRouters).at(-1) : undefined;
  return by && { hidden, by, isTie: compareRouters(by, hidden) === 0 };
}

/** The routes whose every request one other route takes, and treats differently. */
export function shadowsOf<R extends Route>(
  routes: readonly R[],
  settings: TraefikSettings = {},
): Shadow<R>[] {
  const routers = routersOf(routes, settings).filter(({ route }) => !route.isDefaultBackend);
  const rivalsOf = rivalFinder(routers);
  return routers.flatMap((router) => shadowOf(router, rivalsOf(router), settings) ?? []);
}

/** Says what happens to the hidden route, which is the sentence's subject and is left out. */
export function describeShadow({ hidden, by, isTie }: Shadow): string {
  const { resource, host } = by.route;
  const owner = resource === hidden.route.resource ? '' : ` of ${resourceId(resource)}`;
  const rival = `${describeMatch(by.route)} on ${host || 'any host'}${owner}`;
  const effect = `and sends its requests to ${describeTarget(by.route)}`;
  return isTie
    ? `wins only by chance: ${rival} has the same priority (${by.priority}) ${effect}`
    : `can never win: ${rival} comes first in Traefik (priority ${by.priority} against ${hidden.priority}) ${effect}`;
}
