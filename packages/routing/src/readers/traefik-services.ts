// The `services` of Traefik's own objects: Services, and TraefikServices that spread requests over them.
import { isRecord, resourceId } from '@ws-shared/manifests';
import type { Backend, Fault, Place } from '../route.js';
import { since } from '../traefik/traefik.js';
import {
  at,
  crossingFault,
  fault,
  followToTraefik,
  readOnce,
  Trail,
  type Context,
} from './context.js';
import { mapOf, mapsOf, numberOf, textOf, writtenNamespace, type Fields } from './fields.js';
import { listedMiddlewares } from './middlewares.js';
import { readService } from './services.js';

/** Backends whose weights add up to 1, unless there are none. With a fault Traefik builds none of them. */
export interface Spread {
  backends: Backend[];
  fault?: Fault;
}

/** A backend that several members lead to is listed once, so that nesting cannot multiply the list. */
export function weighted(members: { spread: Spread; weight: number }[]): Spread {
  const live = members.filter(({ weight }) => weight > 0);
  const total = live.reduce((sum, { weight }) => sum + weight, 0);
  const merged = new Map<Place, Backend>();
  for (const { spread, weight } of live) {
    for (const backend of spread.backends) {
      const share = (backend.weight * weight) / total + (merged.get(backend.place)?.weight ?? 0);
      merged.set(backend.place, { ...backend, weight: share });
    }
  }
  return {
    backends: [...merged.values()],
    fault: members.find(({ spread }) => spread.fault)?.spread.fault,
  };
}

/** The `services` list of the map at `place`. */
export function readTraefikBackends(
  context: Context,
  trail: Trail,
  holder: Fields,
  place: Place,
): Spread {
  const items = mapsOf(holder.services);
  const isList = items.length > 1 || place.subject.resource.kind === 'TraefikService';
  return weighted(
    items.map((item, index) => {
      const own = at(place, 'services', index);
      const spread = readTraefikBackend(context, trail, item, own);
      const refused = trail.note(isList ? internalMember(context, item, own) : undefined);
      return {
        spread: { ...spread, fault: spread.fault ?? refused },
        weight: numberOf(item.weight) ?? 1,
      };
    }),
  );
}

function internalMember({ traefik }: Context, { name }: Fields, place: Place): Fault | undefined {
  if (!traefik || !textOf(name)?.endsWith('@internal') || since(traefik, '2.11.14', '3.2.1'))
    return undefined;
  const message = `Traefik ${traefik.version} takes ${textOf(name)} only as a route's one service`;
  return fault('invalid-route', at(place, 'name'), message, 'Give it a route of its own.');
}

const TYPES = { weighted: '2.0', mirroring: '2.0', highestRandomWeight: '3.6', failover: '3.7' };

const readTraefikService = readOnce((context, deployed): Spread & { trail: Trail } => {
  const trail = new Trail();
  const spec = mapOf(deployed.resource.spec);
  const known = Object.entries(TYPES).filter(
    ([, release]) => !context.traefik || since(context.traefik, release),
  );
  const [type] = known.find(([key]) => isRecord(spec[key])) ?? [];
  if (type === undefined) {
    const message = `${resourceId(deployed.resource)} has no type that Traefik knows`;
    const fix = `Give it one of ${known.map(([key]) => key).join(', ')}.`;
    return {
      backends: [],
      trail,
      fault: trail.note(
        fault('invalid-route', { subject: deployed, path: ['spec'] }, message, fix),
      ),
    };
  }
  const [settings, place] = [mapOf(spec[type]), { subject: deployed, path: ['spec', type] }];
  // Mirrors and fallbacks answer no ordinary request, but Traefik must be able to build them.
  const member = (
    weight: number,
    item: unknown,
    ...steps: (string | number)[]
  ): Parameters<typeof weighted>[0][number] => ({
    spread: readTraefikBackend(context, trail, mapOf(item), at(place, ...steps)),
    weight,
  });
  if (type === 'mirroring') {
    const mirrors = mapsOf(settings.mirrors).map((item, index) =>
      member(0, item, 'mirrors', index),
    );
    return { ...weighted([member(1, settings), ...mirrors]), trail };
  }
  if (type === 'failover') {
    return {
      ...weighted([
        member(1, settings.service, 'service'),
        member(0, settings.fallback, 'fallback'),
      ]),
      trail,
    };
  }
  return { ...readTraefikBackends(context, trail, settings, place), trail };
});

/**
 * Reads the TraefikService that the map at `place` names. One that is not here, or is another
 * provider's, counts as a single backend.
 */
export function followTraefikService(
  context: Context,
  trail: Trail,
  { name, namespace }: { name: string; namespace?: string },
  place: Place,
): Spread {
  const kind = 'TraefikService';
  const self = [
    { kind, name, namespace: namespace ?? 'default', weight: 1, place, middlewares: [] },
  ];
  if (name.endsWith('@internal')) return { backends: self };
  const sought = { kind, name, namespace: name.includes('@') ? undefined : namespace };
  const target = followToTraefik(context, trail, sought, at(place, 'name'));
  const spread = target.object && readTraefikService(context, target.object);
  if (spread === undefined || spread === 'too deep') return { backends: self, fault: target.fault };
  if (spread === 'cycle') {
    const message = `Traefik cannot build a TraefikService that contains itself, as this does through ${name}`;
    return {
      backends: self,
      fault: trail.note(fault('invalid-route', at(place, 'name'), message, 'Remove that member.')),
    };
  }
  trail.include(spread.trail);
  return spread.fault && spread.backends.length === 0 ? { ...spread, backends: self } : spread;
}

/** What Traefik refuses in the entry itself. */
function entryFault(
  item: Fields,
  name: string,
  place: Place,
  service?: Backend['service'],
): Fault | undefined {
  if (name.includes('@')) {
    const message = `${name} is looked for as a Kubernetes Service, which it cannot be`;
    return fault('invalid-route', at(place, 'name'), message, 'Add "kind: TraefikService".');
  }
  if (!['http', 'https', 'h2c', undefined].includes(textOf(item.scheme))) {
    const message = `Traefik does not speak ${textOf(item.scheme)} to a backend`;
    return fault('invalid-route', at(place, 'scheme'), message, 'Use http, https or h2c.');
  }
  if (!item.healthCheck || !service || mapOf(service.resource.spec).type === 'ExternalName')
    return undefined;
  const message = `Traefik takes a healthCheck only for an ExternalName Service, which ${name} is not`;
  return fault(
    'invalid-route',
    at(place, 'healthCheck'),
    message,
    'Remove it: the readiness of the pods does that job.',
  );
}

/** Reads one entry of a `services` list, or another map that names a backend. */
export function readTraefikBackend(
  context: Context,
  trail: Trail,
  item: Fields,
  place: Place,
): Spread {
  const kind = textOf(item.kind) ?? 'Service';
  const name = textOf(item.name) ?? '';
  const namespace = textOf(item.namespace) ?? writtenNamespace(place.subject.resource);
  const forbidden = trail.note(
    crossingFault(context, { kind, name, namespace }, at(place, 'name')),
  );
  if (kind === 'TraefikService') {
    const spread = followTraefikService(context, trail, { name, namespace }, place);
    return { backends: spread.backends, fault: forbidden ?? spread.fault };
  }

  const port = numberOf(item.port) ?? textOf(item.port);
  const isStream = /TCP$|UDP$/.test(place.subject.resource.kind);
  const use = { provider: 'kubernetesCRD' as const, name, namespace, port, place, isStream };
  // A name with a provider has a fault of its own, which says more than a missing port.
  const { fault: unloaded, ...backend } = readService(
    context,
    name.includes('@') ? new Trail() : trail,
    use,
  );
  const hasOwnSteps = context.traefik !== undefined && since(context.traefik, '3.7');
  const middlewares = hasOwnSteps
    ? listedMiddlewares(context, trail, item, place, { namespace })
    : [];
  const transport = isStream ? undefined : textOf(item.serversTransport);
  const sought = {
    kind: 'ServersTransport',
    name: transport ?? '',
    namespace: transport?.includes('@') ? undefined : namespace,
  };
  const faults = [
    forbidden,
    trail.note(entryFault(item, name, place, backend.service)),
    unloaded,
    transport?.includes('@')
      ? trail.note(crossingFault(context, sought, at(place, 'serversTransport')))
      : undefined,
    transport
      ? followToTraefik(context, trail, sought, at(place, 'serversTransport')).fault
      : undefined,
    ...middlewares.map((one) => one.fault),
  ];
  return { backends: [{ ...backend, middlewares }], fault: faults.find(Boolean) };
}
