// Joins IngressRoutes by their `parentRefs`. A child becomes one route under each route of its parents.
import { groupBy } from '@ws-shared/collections';
import { field as fieldAt, resourceId } from '@ws-shared/manifests';
import type { Fault, Route } from '../route.js';
import type { Deployed } from '../snapshot/index.js';
import { at, crossingFault, fault, follow, Trail, type Context } from './context.js';
import { mapOf, mapsOf, textOf, writtenNamespace } from './fields.js';
import { hasParents } from './ingress-route.js';

/** Routes multiply with each level. Those past either limit are reported as not read. */
const MAX_LEVELS = 16;
const MAX_ROUTES_OF_A_CHILD = 5000;

function drop(route: Route, cause: Fault | undefined): Route {
  if (cause === undefined || (route.dropped && !isLoaded(route))) return route;
  const references = [...new Set([...route.references, cause.reference ?? []].flat())];
  return Object.assign(route, { dropped: cause, faults: [...route.faults, cause], references });
}

/** A rule that no request meets is still a router to Traefik. */
function isLoaded({ dropped, replacedBy }: Route): boolean {
  return (dropped === undefined || dropped.code === 'unmet-rule') && replacedBy === undefined;
}

function rootOnlySetting({ deployed, field, resource }: Route): Fault | undefined {
  const paths = [
    ['spec', 'tls'],
    ['spec', 'entryPoints', 0],
    [...field, 'observability'],
  ];
  const path = paths.find((one) => fieldAt(resource, ...one));
  if (path === undefined) return undefined;
  const message = `a route with parentRefs may not have ${path.findLast((step) => typeof step === 'string')}, so Traefik drops it`;
  return fault('invalid-route', { subject: deployed, path }, message, 'Set that on the parent.');
}

/** `routes` are one Traefik's IngressRoutes. Returns what each of them becomes. */
export function joinParents(context: Context, routes: readonly Route[]): Map<Route, Route[]> {
  const { traefik } = context;
  const byObject = groupBy(routes, ({ deployed }) => deployed);
  const byId = new Map(
    [...byObject.keys()].map((deployed) => [resourceId(deployed.resource), deployed]),
  );
  const joined = new Map<Route, Route[]>();
  const open = new Set<Deployed>();

  function routesUnderParents(deployed: Deployed): Route[] {
    const own = byObject.get(deployed) ?? [];
    if (traefik === undefined || !hasParents(deployed, traefik)) return own;
    if (!own.every((route) => joined.has(route))) {
      // In a cycle, no route of the object is reached this way.
      if (open.has(deployed)) return [];
      open.add(deployed);
      join(deployed, own);
      open.delete(deployed);
    }
    return own.flatMap((route) => joined.get(route) ?? []);
  }

  function join(deployed: Deployed, own: Route[]): void {
    const trail = new Trail();
    const list = { subject: deployed, path: ['spec', 'parentRefs'] };
    const targets = mapsOf(mapOf(deployed.resource.spec).parentRefs).map((item, index) => {
      const sought = {
        kind: 'IngressRoute',
        name: textOf(item.name) ?? '',
        namespace: textOf(item.namespace) ?? writtenNamespace(deployed.resource),
      };
      const place = at(list, index, 'name');
      const target = follow(context, trail, sought, place);
      return {
        ...target,
        fault: trail.note(crossingFault(context, sought, place)) ?? target.fault,
      };
    });
    const isTooDeep = open.size > MAX_LEVELS;
    const objects = new Set(
      targets.flatMap(({ object }) => (object && byId.get(resourceId(object.resource))) ?? []),
    );
    const all = isTooDeep
      ? []
      : [...objects].flatMap(routesUnderParents).filter(({ replacedBy }) => !replacedBy);
    const parents = all.length * own.length > MAX_ROUTES_OF_A_CHILD ? [] : all;

    let cause = targets.find((target) => target.fault)?.fault;
    if (cause === undefined && parents.length === 0) {
      const isUnread = isTooDeep || all.length > 0 || targets.some(({ object }) => !object);
      const why = targets.every(({ object }) => object)
        ? 'are too many or too deep'
        : 'are not in these manifests';
      cause = isUnread
        ? {
            ...fault(
              'unread-rule',
              list,
              `its parents ${why}, so the route was not read`,
              'Check it by hand.',
            ),
            isUnproven: true,
          }
        : fault(
            'invalid-route',
            list,
            'no entrypoint leads to the route through its parents',
            'Name a parent that the same Traefik serves, and break any cycle.',
          );
    }
    for (const route of own) {
      const child = { ...route, references: [...route.references, ...trail.references] };
      drop(child, cause ?? rootOnlySetting(route));
      joined.set(route, cause ? [child] : parents.map((parent) => under(parent, child)));
    }
  }

  for (const deployed of byObject.keys()) routesUnderParents(deployed);
  const all = routes.flatMap((route) => joined.get(route) ?? route);
  for (const route of all) if (!route.parent) settle(route);
  return joined;
}

function under(parent: Route, child: Route): Route {
  const { bindings, entrypoints, scheme, tls } = parent;
  const route = {
    ...child,
    parent,
    children: [],
    host: child.host || parent.host,
    bindings,
    entrypoints,
    scheme,
    tls,
  };
  // A child that its provider skips leaves the parent to its own services.
  if (route.hasRouter) parent.children.push(route);
  return route.hasRouter && parent.hasRouter ? route : drop(route, parent.dropped);
}

/** A route with children sends its requests only to them, so it needs one child that works. */
function settle(route: Route): void {
  const { children, deployed, field, parent } = route;
  drop(route, parent?.dropped);
  if (parent && children.length > 0 && route.backends.length > 0) {
    const message =
      'a route with both a parent and children may not have services, so Traefik drops it';
    drop(
      route,
      fault(
        'invalid-route',
        { subject: deployed, path: [...field, 'services'] },
        message,
        'Remove them.',
      ),
    );
  }
  children.forEach(settle);
  if (children.length === 0) {
    const message = 'the route has neither services nor children, so Traefik drops it';
    const isBare = route.backends.length === 0 && !route.failing;
    if (isBare)
      drop(
        route,
        fault('no-backend', { subject: deployed, path: field }, message, 'Add a service.'),
      );
    return;
  }
  Object.assign(route, { backends: [], failing: undefined });
  if (!children.some(isLoaded)) drop(route, children.find((child) => child.dropped)?.dropped);
}
