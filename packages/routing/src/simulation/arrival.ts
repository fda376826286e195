// Which Traefik and entrypoint a request arrives on.
import { entrypointParts, knownEntrypoints } from '../readers/bindings.js';
import { contextsOf, routesOf } from '../readers/index.js';
import type { Route } from '../route.js';
import { traefiksOf } from '../settings/traefiks.js';
import type { Snapshot } from '../snapshot/index.js';
import { entrypointNamed, entrypointsOf, usualEntrypoint } from '../traefik/entrypoints.js';
import type { Traefik } from '../traefik/traefik.js';
import { arriving, coursesOf } from './course.js';
import { bindingOn, decideOn, hostPrecision } from './decision.js';
import { type Request } from './request.js';
import type { Course, Decision } from './trace.js';

/** Every entrypoint that a request can be said to arrive on. */
export function entrypointNames(snapshot: Snapshot): string[] {
  const contexts = contextsOf(snapshot);
  const known = traefiksOf(snapshot).flatMap((traefik) => knownEntrypoints(contexts(traefik)));
  return [
    ...new Set([
      ...known,
      ...routesOf(snapshot).flatMap(({ bindings }) => bindings.map((one) => one.entrypoint)),
    ]),
  ];
}

/**
 * A URL does not say which entrypoint its host's address leads to. This gives the decision of each
 * one that can carry it, the likeliest first: where the host is named most precisely.
 */
export function decideOnEach(
  snapshot: Snapshot,
  candidates: readonly Route[],
  request: Request,
  asked?: string,
): Decision[] {
  const traefiks = traefiksOf(snapshot);
  const decide = (traefik: Traefik, name: string): Decision =>
    decideOn(traefik, name, candidates, arriving(request, traefik, name));
  const has = (traefik: Traefik, name: string): boolean =>
    knownEntrypoints(contextsOf(snapshot)(traefik)).includes(name) ||
    candidates.some((route) => route.traefik === traefik && bindingOn(route, name));
  const decisions = traefiks.flatMap((traefik) => {
    if (asked !== undefined)
      return has(traefik, asked) || !traefiks.some((one) => has(one, asked))
        ? decide(traefik, asked)
        : [];
    const entrypoints = Object.entries(traefik.entrypoints).filter(
      ([, own]) => request.port !== undefined && !own.isUdp,
    );
    const [onPort] =
      entrypoints.find(([, own]) => own.exposedPort === request.port) ??
      entrypoints.find(([, own]) => own.port === request.port) ??
      [];
    const usual =
      onPort ??
      usualEntrypoint(traefik, request.scheme) ??
      Object.keys(traefik.entrypoints)[0] ??
      'web';
    const otherScheme = usualEntrypoint(traefik, request.scheme === 'http' ? 'https' : 'http');
    const named = new Set(
      candidates.filter((route) => route.traefik === traefik && !onPort).flatMap(entrypointsOf),
    );
    const others = [...named]
      .filter((name) => name !== usual && name !== otherScheme)
      .map((name) => decide(traefik, name));
    const isNamedBy = ({ winners, entrypoint = '' }: Decision): boolean =>
      winners.some((route) => entrypointsOf(route).includes(entrypoint));
    return [decide(traefik, usual), ...others.filter(isNamedBy)];
  });
  const own = ({ traefik }: Decision): Route[] =>
    candidates.filter((route) => route.traefik === traefik);
  // An entrypoint's redirect answers every host, so it counts as much as the routes behind it.
  const behind = (decision: Decision): Route[] =>
    own(decision).filter((route) =>
      bindingOn(route, decision.traefik && usualEntrypoint(decision.traefik, 'https')),
    );
  const precision = (routes: readonly Route[]): number =>
    routes.reduce((most, route) => Math.max(most, hostPrecision(route)), 0);
  const score = (decision: Decision): number =>
    4 * precision(decision.isRedirected ? behind(decision) : decision.winners) +
    precision(own(decision));
  return decisions.sort((a, b) => score(b) - score(a));
}

/** The ways that follow from a decision of Traefik's. */
export function coursesAfter(
  snapshot: Snapshot,
  decision: Decision,
  candidates: readonly Route[],
  request: Request,
): [Course, ...Course[]] {
  const { traefik, entrypoint = '' } = decision;
  const [deployed] =
    candidates.length > 0 ? candidates.map((route) => route.deployed) : snapshot.resources;
  const hasOwn =
    decision.isRedirected && traefik && entrypointNamed(traefik, entrypoint)?.middlewares?.length;
  const parts =
    hasOwn && deployed
      ? entrypointParts(contextsOf(snapshot)(traefik), entrypoint, {
          subject: deployed,
          path: ['metadata', 'name'],
        })
      : undefined;
  // The redirect is a router too, and is dropped like the others.
  const isBroken = parts?.middlewares.some((one) => one.fault);
  return coursesOf(
    isBroken ? { ...decision, isRedirected: undefined } : decision,
    candidates,
    request,
    parts?.middlewares,
  );
}
