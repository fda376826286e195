import { cached, memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import { didYouMean, UsageError } from '@ws-shared/problems';
import { describeTarget } from '../describe.js';
import { matchesManyLabels } from '../matchers/hosts.js';
import { routesOf, trustedRoutesOf } from '../readers/index.js';
import type { FaultCode, Route } from '../route.js';
import { traefiksOf } from '../settings/traefiks.js';
import type { Snapshot } from '../snapshot/index.js';
import { entrypointsOf } from '../traefik/entrypoints.js';
import { bindingOn, concernsHost, describeOutcome, hostPrecision } from './decision.js';
import { beyondLimits } from './limits.js';
import { notesOn } from './notes.js';
import { parseUrl, requestUrl, type Request } from './request.js';
import { decideBySpecification } from './specification.js';
import type { Course, Decision, SimulationOptions, Trace } from './trace.js';
import { describeTrace } from './outcomes.js';
import { entrypointNames, decideOnEach, coursesAfter } from './arrival.js';

/** A browser follows this many redirects. */
export const MAX_REDIRECTS = 20;

/** Something that is not simulated may take the request before any route does. */
function whyUnknown(
  all: readonly Route[],
  { entrypoint, traefik, winners }: Decision,
  request: Request,
): string | undefined {
  const here = all.filter(
    (route) => route.traefik === traefik && matchesManyLabels(route.host, request.host),
  );
  const unread = here.find(
    ({ dropped, host }) => dropped?.code === 'unread-rule' && (host !== '' || winners.length === 0),
  );
  if (unread) return `${resourceId(unread.resource)} may take it: ${unread.dropped?.message}.`;
  const taking = here.find((route) => {
    if (route.dropped || !bindingOn(route, entrypoint)) return false;
    if (route.protocol === 'grpc') return winners.length === 0 && route.scheme === request.scheme;
    if (route.protocol === 'tcp')
      return route.host === '' && request.scheme === 'http' && entrypointsOf(route).length > 0;
    // A named HTTPS route comes before a TLS route, and that before any other HTTPS route.
    const isNamed = winners.some((winner) => winner.host === request.host);
    return (
      route.protocol === 'tls' &&
      request.scheme === 'https' &&
      !isNamed &&
      (route.host !== '' || winners.length === 0)
    );
  });
  return (
    taking &&
    `${resourceId(taking.resource)} takes it to ${describeTarget(taking)}, and ${taking.protocol.toUpperCase()} routes are not simulated.`
  );
}

/** No specification knows Middlewares, so it has no other answer for a route that lacks one. */
const MIDDLEWARE_FAULTS: readonly (FaultCode | undefined)[] = [
  'missing-middleware',
  'bare-middleware',
  'missing-file-middleware',
  'invalid-middleware',
];

function lacksMiddleware({ faults }: Route): boolean {
  return faults.some(({ code }) => MIDDLEWARE_FAULTS.includes(code));
}

function traceOnce(
  snapshot: Snapshot,
  routes: readonly Route[],
  request: Request,
  options: SimulationOptions,
): Trace {
  const { entrypoint, className } = options;
  const all = routes.filter(
    (route) => !route.parent && (!className || (route.className ?? className) === className),
  );
  const candidates = all.filter(
    (route) => route.protocol === 'http' && concernsHost(route, request.host),
  );
  const top = candidates.reduce((most, route) => Math.max(most, hostPrecision(route)), 0);
  const closest = candidates.filter((route) => hostPrecision(route) === top);
  const isForeign =
    options.semantics === undefined &&
    entrypoint === undefined &&
    closest.length > 0 &&
    closest.every((route) => !route.traefik);
  const semantics = isForeign ? 'spec' : (options.semantics ?? 'traefik');

  const [traefik = { winners: [], losers: [] }, ...others] = decideOnEach(
    snapshot,
    candidates,
    request,
    entrypoint,
  );
  const isReachable = (route: Route): boolean =>
    isForeign ? !route.traefik : !entrypoint || !route.traefik || !!bindingOn(route, entrypoint);
  const spec = decideBySpecification(candidates.filter(isReachable), request);
  const [chosen, other] = semantics === 'traefik' ? [traefik, spec] : [spec, traefik];
  const [course, ...alternatives] = coursesAfter(snapshot, chosen, candidates, request);
  const situation = { ...chosen, routes, request, courses: [course, ...alternatives] };
  const unknown =
    chosen.traefik &&
    (whyUnknown(all, chosen, request) ?? beyondLimits({ ...situation, traefik: chosen.traefik }));

  const differs = (decision: Decision): boolean =>
    describeOutcome(decision) !== describeOutcome(chosen);
  // No specification covers an IngressRoute or an entrypoint.
  const isComparable =
    !isForeign &&
    !traefik.isRedirected &&
    !traefik.winners.some(({ kind }) => kind === 'IngressRoute') &&
    !(semantics === 'traefik' && spec.winners.some(lacksMiddleware));
  const trace: Trace = {
    ...chosen,
    ...(unknown ? { steps: course.steps.slice(0, 1), response: { outcome: 'unknown' } } : course),
    request,
    semantics,
    alternatives: unknown ? [] : alternatives,
    otherwise: isComparable && differs(other) ? other : undefined,
    elsewhere:
      semantics === 'traefik'
        ? others.filter(({ winners }) => winners.length > 0).filter(differs)
        : [],
    notes: unknown ? [unknown] : [],
    followed: [],
    isLoop: false,
  };
  if (isForeign) {
    const classes = [...new Set(closest.map((route) => route.className ?? 'of its Gateway'))].join(
      ', ',
    );
    const unsure = closest.some(({ controller }) => controller === 'unknown')
      ? " If it is Traefik's after all, say so with --class or the environment's traefikClasses."
      : '';
    trace.notes.push(
      `Class ${classes} is not Traefik's, so this is the specification's answer. That controller's annotations are not simulated.${unsure}`,
    );
  }
  return { ...trace, notes: [...new Set([...trace.notes, ...notesOn(trace)])] };
}

/** The request that a client makes after a redirect. */
export function redirected(
  request: Request,
  { response: { location, status = 302 } }: Course,
): Request | undefined {
  const base = requestUrl(request);
  const parts =
    location !== undefined && URL.canParse(location, base)
      ? parseUrl(new URL(location, base).href)
      : undefined;
  const headers = new Map([...request.headers].filter(([name]) => name !== 'host'));
  const method = status < 307 && request.method === 'POST' ? 'GET' : request.method;
  return parts && { ...parts, method, headers, from: request.from };
}

const withClass = memoized<Snapshot, Map<string, Snapshot>>(() => new Map());

function takingClass(snapshot: Snapshot, className: string): Snapshot {
  const isTaken = routesOf(snapshot).some(
    (route) =>
      route.className === className && route.traefik && route.dropped?.code !== 'not-watched',
  );
  return cached(withClass(snapshot), className, () => {
    const controllers = traefiksOf(snapshot).map((one, index) =>
      index === 0 ? { ...one, classes: [...one.classes, className] } : one,
    );
    return isTaken ? snapshot : { ...snapshot, controllers };
  });
}

/** Where a request goes and what becomes of it. Throws a `UsageError` for an entrypoint that nothing names. */
export function simulate(
  given: Snapshot,
  request: Request,
  options: SimulationOptions = {},
): Trace {
  const { entrypoint, className } = options;
  const snapshot = className ? takingClass(given, className) : given;
  if (entrypoint !== undefined && !entrypointNames(snapshot).includes(entrypoint)) {
    throw new UsageError({
      message: `there is no entrypoint "${entrypoint}"`,
      fix: didYouMean(entrypoint, entrypointNames(snapshot)),
    });
  }
  const routes = routesOf(snapshot);
  const trace = traceOnce(snapshot, routes, request, options);

  // That an object is missing may be likely but not proven, so the other answer is given too.
  const concerned = [...trace.winners, ...trace.losers.map(({ route }) => route)];
  const unproven = concerned
    .flatMap(({ faults }) => faults)
    .find(({ isUnproven, reference }) => isUnproven && reference);
  const trusting =
    unproven && describeTrace(traceOnce(snapshot, trustedRoutesOf(snapshot), request, options));
  if (unproven && trusting !== describeTrace(trace)) {
    trace.notes.unshift(
      `If the cluster gets that ${unproven.reference?.kind} from elsewhere, the answer is ${trusting}. To say so, list it under "provided" in ws-shared.yaml.`,
    );
  }

  const seen = new Set([`${request.method} ${requestUrl(request)}`]);
  for (let last = trace; options.follow && !trace.isLoop;) {
    const next = redirected(last.request, last);
    if (next === undefined) break;
    const isHere =
      next.host === request.host ||
      routes.some((route) => hostPrecision(route) > 1 && concernsHost(route, next.host));
    if (!isHere) {
      trace.notes.push(
        `No route of this cluster names ${next.host}, so the redirect is not followed.`,
      );
      break;
    }
    const key = `${next.method} ${requestUrl(next)}`;
    trace.isLoop = seen.has(key) || trace.followed.length === MAX_REDIRECTS;
    if (trace.isLoop) break;
    seen.add(key);
    const staysPut = next.scheme === request.scheme && next.authority === request.authority;
    last = traceOnce(snapshot, routes, next, {
      ...options,
      entrypoint: staysPut ? entrypoint : undefined,
    });
    trace.followed.push(last);
  }
  return trace;
}
