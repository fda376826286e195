// Finds the routes whose redirects never end, by following a request to each route that redirects.
import { redirects, stepsOn } from '../protection.js';
import { isServed, routesAround } from '../ranking.js';
import { routesOf } from '../readers/index.js';
import type { Route } from '../route.js';
import type { Snapshot } from '../snapshot/index.js';
import { reachedBindings } from '../traefik/entrypoints.js';
import { concernsHost } from './decision.js';
import { requestUrl, type Request } from './request.js';
import { sampleRequest } from './samples.js';
import { coursesAfter, decideOnEach } from './arrival.js';
import { MAX_REDIRECTS, redirected } from './simulate.js';
import type { Course } from './trace.js';

export interface RedirectLoop {
  /** The first route that redirects within the loop. */
  route: Route;
  /** Each URL redirects to the next. The last is the first again, unless the URLs grow for ever. */
  urls: string[];
  /** A tie, a plugin or a gate lies on the way, so some requests may get out. */
  isUnsure: boolean;
}

function loopFrom(
  snapshot: Snapshot,
  first: Request,
  entrypoint: string,
): RedirectLoop | undefined {
  const hops: { url: string; course: Course; isUnsure: boolean }[] = [];
  for (let request: Request | undefined = first; request;) {
    const { host, path, scheme, authority } = request;
    const url = requestUrl(request);
    const start = hops.findIndex((hop) => hop.url === url);
    if (start >= 0 || hops.length > MAX_REDIRECTS) {
      const cycle = hops.slice(Math.max(start, 0));
      const route = cycle.find(({ course }) => course.route)?.course.route;
      const urls =
        start >= 0
          ? [...cycle.map((hop) => hop.url), url]
          : cycle.slice(0, 3).map((hop) => hop.url);
      return route && { route, urls, isUnsure: cycle.some(({ isUnsure }) => isUnsure) };
    }
    const candidates = routesAround(routesOf(snapshot), host, path)
      .flat()
      .filter((route) => !route.parent && concernsHost(route, host));
    // A catch-all would take a redirect to another site, but no client brings that here.
    if (host !== first.host && !candidates.some((route) => route.host !== '')) return undefined;
    const staysPut = scheme === first.scheme && authority === first.authority;
    const [decision] = decideOnEach(
      snapshot,
      candidates,
      request,
      staysPut ? entrypoint : undefined,
    );
    if (decision === undefined) return undefined;
    const [course, ...others] = coursesAfter(snapshot, decision, candidates, request);
    const isUnsure =
      others.length > 0 || course.steps.some((step) => step.isNotSimulated ?? step.gate);
    hops.push({ url, course, isUnsure });
    request = redirected(request, course);
  }
  return undefined;
}

export function redirectLoops(snapshot: Snapshot): RedirectLoop[] {
  const tried = new Set<string>();
  const loops = new Map<Route, RedirectLoop>();
  for (const route of routesOf(snapshot).filter(isServed)) {
    for (const binding of reachedBindings(route)) {
      if (!binding.scheme || !stepsOn(route, [binding]).some(redirects)) continue;
      const request = sampleRequest(route, binding.scheme);
      const key = `${binding.entrypoint} ${request && requestUrl(request)}`;
      if (!request || tried.has(key)) continue;
      tried.add(key);
      const loop = loopFrom(snapshot, request, binding.entrypoint);
      if (loop && !loops.has(loop.route)) loops.set(loop.route, loop);
    }
  }
  return [...loops.values()];
}
