// Takes a request from its entrypoint, through the route that wins, to its end.
import { resourceId } from '@ws-shared/manifests';
import { describeBackend, describeMatch } from '../describe.js';
import { isEveryAddress, isInRanges } from '../matchers/addresses.js';
import { compareRoutes } from '../ranking.js';
import type { Backend, Middleware, Route } from '../route.js';
import { entrypointNamed } from '../traefik/entrypoints.js';
import { ASSUMED_TRAEFIK, since, type Traefik } from '../traefik/traefik.js';
import { bindingOn, decideOn, isWrongMethod } from './decision.js';
import { effectOf } from './effects.js';
import { cleanPath, decodePath, normalEscapes, routingPath } from './paths.js';
import { requestTarget, type Request } from './request.js';
import type { Course, Decision, Response, Step } from './trace.js';

/** Chains can repeat one another, and ties and weights branch. */
const MAX_STEPS = 500;
const MAX_COURSES = 100;

/** A course that has not ended yet. */
interface Underway {
  steps: Step[];
  request: Request;
  response?: Response;
}

/** The request as an entrypoint hands it to the routers. */
export function arriving(request: Request, traefik: Traefik, entrypoint: string): Request {
  const trusted = entrypointNamed(traefik, entrypoint)?.trustedIPs ?? [];
  const isTrusted =
    request.from === undefined ? trusted.some(isEveryAddress) : isInRanges(request.from, trusted);
  const headers = new Map(
    [...request.headers].filter(([name]) => isTrusted || !/^x-(?:forwarded-|real-ip)/.test(name)),
  );
  if (!headers.has('x-forwarded-proto')) headers.set('x-forwarded-proto', request.scheme);
  const keepsReserved = since(traefik, '2.11.25', '3.4.1');
  const normal = keepsReserved ? normalEscapes(request.escapedPath) : request.escapedPath;
  const escapedPath = since(traefik, '2.11.23', '3.3.6') ? cleanPath(normal) : normal;
  return {
    ...request,
    headers,
    escapedPath,
    path: (keepsReserved ? routingPath : decodePath)(escapedPath),
  };
}

function through(
  way: Underway,
  middlewares: readonly Middleware[],
  traefik: Traefik,
  route?: Route,
): Underway {
  let current = way;
  for (const middleware of middlewares) {
    if (current.response) break;
    if (current.steps.length > MAX_STEPS) return { ...current, response: { outcome: 'unknown' } };
    const { reference: name, type, deployed, links } = middleware;
    const place = deployed ? { subject: deployed, path: ['spec'] } : middleware.place;
    const isChain = type === 'chain';
    const {
      request = current.request,
      response,
      ...told
    } = isChain
      ? { effect: `runs ${links.map((link) => link.reference).join(', ') || 'nothing'}` }
      : effectOf(middleware, current.request, { traefik, route });
    current = {
      steps: [...current.steps, { kind: 'middleware', name, type, place, ...told }],
      request,
      response,
    };
    if (isChain) current = through(current, links, traefik, route);
  }
  return current;
}

function toBackend(way: Underway, backend: Backend, traefik: Traefik, route: Route): Course {
  const passed = backend.fault ? way : through(way, backend.middlewares, traefik, route);
  if (passed.response) return { steps: passed.steps, response: passed.response, route };
  const path = requestTarget(passed.request);
  let [effect, response]: [string, Response] = [
    `gets ${path}`,
    { outcome: 'forwarded', backend, path },
  ];
  if (backend.fault)
    [effect, response] = [
      `answers 500: ${backend.fault.message}`,
      { outcome: 'error', status: 500 },
    ];
  if (backend.name === 'noop@internal')
    [effect, response] = ['answers 418', { outcome: 'answered', status: 418 }];
  const place = backend.service ? { subject: backend.service, path: ['spec'] } : backend.place;
  return {
    steps: [...passed.steps, { kind: 'backend', name: describeBackend(backend), effect, place }],
    response,
    route,
  };
}

function alongRoute(
  way: Underway,
  route: Route,
  { traefik = ASSUMED_TRAEFIK, entrypoint }: Decision,
): Course[] {
  const { resource, deployed, field, failing, children, backends } = route;
  const rank = entrypoint === undefined ? '' : `, at priority ${route.rank}`;
  const router: Step = {
    kind: 'router',
    name: resourceId(resource),
    effect: `matches ${describeMatch(route)}${rank}`,
    place: { subject: deployed, path: field },
  };
  const shared = route.parent ? [] : (bindingOn(route, entrypoint)?.middlewares ?? []);
  const passed = through(
    { ...way, steps: [...way.steps, router] },
    [...shared, ...route.steps],
    traefik,
    route,
  );
  const end = (response: Response): Course[] => [{ steps: passed.steps, response, route }];
  if (passed.response) return end(passed.response);
  if (children.length > 0) {
    const { winners } = decideOn(traefik, entrypoint ?? '', children, passed.request);
    const courses = winners.flatMap((child) =>
      alongRoute(passed, child, { winners, losers: [], traefik, entrypoint }),
    );
    return winners.length > 0
      ? courses.slice(0, MAX_COURSES)
      : end({ outcome: 'none', status: 404 });
  }
  // The ingress-nginx provider puts `noop@internal` behind its redirect to HTTPS.
  if (route.provider && route.redirect) return end({ outcome: 'answered', status: 418 });
  if (failing || backends.length === 0)
    return end({ outcome: 'error', status: failing?.status ?? 503 });
  const targets = backends
    .toSorted((a, b) => b.weight - a.weight)
    .flatMap((backend) => [backend, ...(backend.namesakes ?? [])]);
  return targets.slice(0, MAX_COURSES).map((backend) => toBackend(passed, backend, traefik, route));
}

function entrypointRedirect(
  way: Underway,
  traefik: Traefik,
  entrypoint: string,
  shared: readonly Middleware[],
): Course {
  const {
    to = '',
    scheme = 'https',
    permanent = true,
  } = entrypointNamed(traefik, entrypoint)?.redirect ?? {};
  const port = to.startsWith(':') ? to.slice(1) : entrypointNamed(traefik, to)?.port;
  const redirect = {
    reference: `redirect of entrypoint ${entrypoint}`,
    type: 'redirectScheme',
    settings: { scheme, port, permanent },
    links: [],
    unresolved: [],
  };
  const { steps, response = { outcome: 'answered', status: 418 } } = through(
    way,
    [...shared, redirect],
    traefik,
  );
  return { steps, response };
}

/** The TLS options of a host are its routers'. If those differ, Traefik takes the default ones. */
function handshake(
  candidates: readonly Route[],
  { traefik, entrypoint }: Decision,
  { host }: Request,
): Course | Step | undefined {
  const routers = candidates.filter(
    (route) =>
      route.traefik === traefik &&
      route.hasRouter &&
      !route.replacedBy &&
      route.matcher.host?.by !== 'pattern' &&
      route.matcher.host?.by !== 'labels',
  );
  const secure = (own: readonly Route[]): Route[] =>
    own.filter((route) => bindingOn(route, entrypoint)?.scheme === 'https');
  const named = secure(routers.filter(({ matcher }) => matcher.host?.value === host));
  const hasWildcards = traefik !== undefined && since(traefik, '3.7');
  const deciding =
    named.length > 0 || !hasWildcards
      ? named
      : secure(
          routers.filter(({ matcher }) => matcher.host?.value === host.replace(/^[^.]+/, '*')),
        );
  const [options, ...others] = deciding
    .toSorted(compareRoutes)
    .map((route) => bindingOn(route, entrypoint)?.tlsOptions);
  if (options === undefined || others.some((other) => other?.name !== options.name))
    return undefined;
  const { name, deployed, fault, verifiesClient } = options;
  const step = {
    kind: 'entrypoint' as const,
    name: `TLS options ${name}`,
    place: deployed ? { subject: deployed, path: ['spec'] } : fault,
  };
  if (fault)
    return {
      steps: [{ ...step, effect: `end the handshake: ${fault.message}` }],
      response: { outcome: 'no-handshake' },
    };
  return verifiesClient
    ? { ...step, effect: 'ask for a client certificate', gate: { by: 'authentication' } }
    : undefined;
}

/** Every way that the request may take, the likeliest first. `shared` are the entrypoint's middlewares. */
export function coursesOf(
  decision: Decision,
  candidates: readonly Route[],
  given: Request,
  shared: readonly Middleware[] = [],
): [Course, ...Course[]] {
  const { traefik, entrypoint, winners } = decision;
  const way: Underway = { steps: [], request: given };
  if (traefik && entrypoint !== undefined) {
    way.request = arriving(given, traefik, entrypoint);
    const cleaned =
      way.request.escapedPath === given.escapedPath
        ? ''
        : `, and makes the path ${way.request.escapedPath}`;
    way.steps.push({
      kind: 'entrypoint',
      name: entrypoint,
      effect: `${given.scheme === 'https' ? 'terminates TLS' : 'takes plain HTTP'}${cleaned}`,
    });
    const tls = given.scheme === 'https' ? handshake(candidates, decision, given) : undefined;
    if (tls && 'response' in tls) return [tls];
    if (tls) way.steps.push(tls);
    if (decision.isRedirected) return [entrypointRedirect(way, traefik, entrypoint, shared)];
  }
  const [first, ...others] = winners
    .slice(0, MAX_COURSES)
    .flatMap((route) => alongRoute(way, route, decision));
  const status =
    traefik && isWrongMethod(traefik, entrypoint ?? '', candidates, way.request) ? 405 : 404;
  return [first ?? { steps: way.steps, response: { outcome: 'none', status } }, ...others];
}
