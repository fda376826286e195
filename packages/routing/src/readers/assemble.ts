// What is the same for every kind of route, once its reader has found the parts.
import { foreignGuards } from '../guards/foreign.js';
import { hostInPattern } from '../matchers/hosts.js';
import type { Fault, FaultCode, PathType, Route } from '../route.js';
import type { Ownership } from './classes.js';
import type { Context, Trail } from './context.js';
import { namespaceOf } from './fields.js';

/** Gives the context of a Traefik, or of another controller. */
export type Contexts = (traefik?: Context['traefik']) => Context;

type Parts = Pick<Route, 'deployed' | 'field' | 'matcher' | 'rank'> & Partial<Route>;

/** A provider skips a route for these faults, if they are in the route's own object. */
const SKIPPED_FOR = new Set<FaultCode>([
  'no-such-port',
  'external-name',
  'cross-namespace',
  'resource-backend',
  'default-backend-ignored',
  'old-api-group',
  'not-watched',
  'missing-parent',
]);

function isSkippedFor(fault: Fault, route: Parts): boolean {
  if (fault.code === 'unreadable-annotation') return true;
  const isServiceMissing = fault.code === 'missing-service' && fault.reference?.kind === 'Service';
  return fault.subject === route.deployed && (SKIPPED_FOR.has(fault.code) || isServiceMissing);
}

const PATH_TYPES: Record<Route['matcher']['path']['by'], PathType> = {
  whole: 'Exact',
  text: 'Prefix',
  segments: 'Prefix',
  pattern: 'RegularExpression',
};

export function assemble(
  { traefik, snapshot }: Context,
  owner: Ownership,
  trail: Trail,
  parts: Parts,
): Route {
  const { deployed, matcher, field, steps = [] } = parts;
  const { host, path } = matcher;
  const faults = [
    ...new Set(
      [owner.fault ?? [], ...trail.faults, parts.dropped ?? [], parts.failing?.fault ?? []].flat(),
    ),
  ];
  return {
    kind: deployed.resource.kind,
    protocol: 'http',
    resource: deployed.resource,
    namespace: namespaceOf(deployed.resource),
    hostField: field,
    host: host?.by === 'pattern' ? hostInPattern(host.value) : (host?.value ?? ''),
    path: path.value,
    pathType: PATH_TYPES[path.by],
    isDefaultBackend: false,
    children: [],
    className: owner.className,
    controller: owner.controller,
    traefik,
    entrypoints: [],
    bindings: [],
    middlewares: steps,
    steps,
    guards: traefik ? [] : foreignGuards(snapshot, { ...parts, className: owner.className }),
    backends: [],
    ...parts,
    references: [...trail.references],
    // If Traefik does not read the object, none of its other faults matters yet.
    faults: owner.fault ? [owner.fault] : faults,
    dropped: owner.fault ?? parts.dropped,
    hasRouter: !faults.some((fault) => isSkippedFor(fault, parts)) && !owner.fault,
  };
}

/** Reads an object for each Traefik that takes it, or once for another controller. */
export function readForEach(
  contexts: Contexts,
  owner: Ownership,
  read: (context: Context) => Route[],
): Route[] {
  if (owner.traefiks.length === 0) return read(contexts());
  const readings = owner.traefiks.map((traefik) => read(contexts(traefik)));
  // Traefiks that watch the same objects are told apart by their entrypoints.
  const bound = readings.filter((routes) => routes.some(({ bindings }) => bindings.length > 0));
  return bound.length > 0 ? bound.flat() : (readings[0] ?? []);
}

/** Traefik names a router after its rule, so of two entries with one rule only the later remains. */
export function markReplaced(entries: readonly { rule: string; routes: Route[] }[]): Route[] {
  const loaded = entries.filter(({ routes }) => routes[0]?.hasRouter);
  const last = new Map(loaded.map(({ rule, routes }) => [rule, routes]));
  for (const { rule, routes } of loaded) {
    const kept = last.get(rule);
    if (kept !== routes)
      routes.forEach((route, index) => (route.replacedBy = kept?.[index] ?? kept?.[0]));
  }
  return entries.flatMap(({ routes }) => routes);
}
