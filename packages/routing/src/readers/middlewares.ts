import { middlewareReference } from '@ws-shared/core/naming';
import { field as fieldAt, resourceId, textAt } from '@ws-shared/manifests';
import type { TraefikAnnotations } from '../annotations.js';
import type { Role } from '../guards/plugins.js';
import type { Fault, Middleware, Place } from '../route.js';
import { holdsVariable, type Deployed } from '../snapshot/index.js';
import { since } from '../traefik/traefik.js';
import {
  at,
  crossingFault,
  fault,
  follow,
  followToTraefik,
  readOnce,
  silences,
  Trail,
  type Context,
} from './context.js';
import { mapOf, mapsOf, textOf, textsOf, writtenNamespace, type Fields } from './fields.js';
import { fileMiddleware } from './file-middlewares.js';
import { middlewareTypes, whyUnbuildable } from './middleware-types.js';

/** The file provider's chains are read anew for each route, so deep ones could multiply the work. */
const MAX_FILE_NESTING = 3;

type Definition = Omit<Middleware, 'reference' | 'place'> & { trail: Trail };

function unbuildable(context: Context, deployed: Deployed): Fault | undefined {
  const { resource, hasVariables } = deployed;
  const refusal = context.traefik && whyUnbuildable(mapOf(resource.spec), context.traefik);
  if (refusal === undefined) return undefined;
  const field = ['spec', ...refusal.field];
  if (hasVariables && holdsVariable(JSON.stringify(fieldAt(resource, ...field)))) return undefined;
  const message = `Traefik cannot build ${resourceId(resource)}: ${refusal.reason}`;
  return fault(
    'invalid-middleware',
    { subject: deployed, path: field },
    message,
    refusal.fix ?? 'Correct it.',
  );
}

/** Checks the Secrets and the Service without which Traefik does not build the Middleware. */
function missingPart(
  context: Context,
  trail: Trail,
  type: string,
  settings: Fields,
  place: Place,
): Fault | undefined {
  if (type === 'errors') {
    return context.readBackend(context, trail, mapOf(settings.service), at(place, 'service')).fault;
  }
  const paths =
    type === 'forwardAuth'
      ? [
          ['tls', 'caSecret'],
          ['tls', 'certSecret'],
        ]
      : [['secret']];
  const namespace = writtenNamespace(place.subject.resource);
  return (type.endsWith('Auth') ? paths : [])
    .map((path) => {
      const name = textOf(fieldAt(settings, ...path));
      return name
        ? follow(context, trail, { kind: 'Secret', name, namespace }, at(place, ...path)).fault
        : undefined;
    })
    .find(Boolean);
}

export const readMiddleware = readOnce((context, deployed): Definition => {
  const trail = new Trail();
  const spec = mapOf(deployed.resource.spec);
  const [type = Object.keys(spec)[0] ?? 'empty'] = middlewareTypes(spec);
  const settings = mapOf(spec[type]);
  const place = { subject: deployed, path: ['spec', type] };
  const isGuarded = context.traefik !== undefined && since(context.traefik, '2.11.43', '3.6.14');
  const links =
    type === 'chain' ? listedMiddlewares(context, trail, settings, place, { isGuarded }) : [];
  const faults = [
    trail.note(unbuildable(context, deployed)),
    missingPart(context, trail, type, settings, place),
    ...links.map((link) => link.fault),
  ];
  const isAllowList = type === 'ipAllowList' || type === 'ipWhiteList';
  return {
    deployed,
    type,
    settings,
    links,
    allowList: isAllowList
      ? textsOf(settings.sourceRange)
      : links.find((link) => link.allowList)?.allowList,
    unresolved: [...new Set(links.flatMap((link) => link.unresolved))],
    fault: faults.find(Boolean),
    trail,
  };
});

/** Finds and reads a Middleware. `name` is an object's name, or Traefik's name for it. */
export function followMiddleware(...asked: Parameters<typeof findMiddleware>): Middleware {
  const [{ traefik }] = asked;
  const middleware = findMiddleware(...asked);
  const { reference, type, settings } = middleware;
  // The role of one Middleware wins over the role of its plugin.
  const role = [reference, ...(type === 'plugin' ? Object.keys(settings) : [])]
    .map((name) => textAt(traefik?.roles, name.toLowerCase()) as Role | undefined)
    .find(Boolean);
  return role ? { ...middleware, role } : middleware;
}

function findMiddleware(
  context: Context,
  trail: Trail,
  { name, namespace }: { name: string; namespace?: string },
  place: Place,
  /** The chains of the file provider that lead here. */
  within: readonly string[] = [],
): Middleware {
  const isFull = name.includes('@');
  const reference = isFull ? name : middlewareReference(namespace ?? 'default', name);
  const unknown = { reference, place, settings: {}, links: [], unresolved: [reference] };
  // Another controller does nothing with Traefik's Middlewares.
  if (context.traefik === undefined) return { ...unknown, unresolved: [] };
  if (within.includes(name) || within.length > MAX_FILE_NESTING) return unknown;
  const inFile = fileMiddleware(context, trail, name, place, (link) =>
    followMiddleware(context, trail, { name: link }, place, [...within, name]),
  );
  if (inFile) return inFile;
  const sought = { kind: 'Middleware', name, namespace: isFull ? undefined : namespace };
  const target = followToTraefik(context, trail, sought, place);
  if (target.object === undefined) return { ...unknown, fault: target.fault };

  const definition = readMiddleware(context, target.object);
  if (definition === 'too deep') return unknown;
  if (definition === 'cycle') {
    const message = `Traefik cannot build a chain that contains itself, as this does through ${reference}`;
    const cycle = trail.note(fault('invalid-middleware', place, message, 'Remove that link.'));
    return { ...unknown, type: 'chain', unresolved: [], fault: cycle };
  }
  const { trail: own, ...rest } = definition;
  trail.include(own);
  const isExcused =
    rest.fault?.code === 'missing-middleware' && silences(place.subject, 'middleware-not-found');
  return { ...rest, reference, place, fault: isExcused ? undefined : rest.fault };
}

/** The `middlewares` list of one of Traefik's own objects. `place` is the map that holds it. */
export function listedMiddlewares(
  context: Context,
  trail: Trail,
  holder: Fields,
  place: Place,
  { isGuarded = true, namespace = writtenNamespace(place.subject.resource) } = {},
): Middleware[] {
  return mapsOf(holder.middlewares).map((item, index) => {
    const sought = {
      kind: 'Middleware',
      name: textOf(item.name) ?? '',
      namespace: textOf(item.namespace) ?? namespace,
    };
    const named = at(place, 'middlewares', index, 'name');
    const forbidden = trail.note(isGuarded ? crossingFault(context, sought, named) : undefined);
    const middleware = followMiddleware(context, trail, sought, named);
    return { ...middleware, fault: forbidden ?? middleware.fault };
  });
}

/** The Middlewares that an annotation of an Ingress or a Service lists. */
export function annotatedMiddlewares(
  context: Context,
  trail: Trail,
  deployed: Deployed,
  given: ReturnType<TraefikAnnotations['values']['get']>,
): Middleware[] {
  if (given === undefined || given.value === '') return [];
  const field = ['metadata', 'annotations', given.annotation];
  return given.value.split(',').map((item, part) => {
    const [name, place] = [item.trim(), { subject: deployed, path: field, part }];
    if (name.includes('@')) {
      const forbidden = trail.note(
        crossingFault(context, { kind: 'Middleware', name }, place, 'kubernetesIngress'),
      );
      const middleware = followMiddleware(context, trail, { name }, place);
      return { ...middleware, fault: forbidden ?? middleware.fault };
    }
    const bare = { reference: name, place, settings: {}, links: [], unresolved: [name] };
    if (context.traefik === undefined || (deployed.hasVariables && holdsVariable(name)))
      return bare;
    const [message, fix] =
      name === ''
        ? ['the list of middlewares has an empty item', 'Remove the extra comma.']
        : [
            `middleware "${name}" names no provider, so Traefik does not find it and drops the route`,
            'Write it as <namespace>-<name>@kubernetescrd.',
          ];
    return { ...bare, fault: trail.note(fault('bare-middleware', place, message, fix)) };
  });
}
