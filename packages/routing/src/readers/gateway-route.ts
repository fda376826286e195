// HTTPRoute, and Gateway API's routes for gRPC, TLS, TCP and UDP.
import { resourceId } from '@ws-shared/manifests';
import { GATEWAY_GROUP } from '../kinds.js';
import { type HostMatcher } from '../matchers/matcher.js';
import type { Fault, Place, Route, Scheme } from '../route.js';
import type { Deployed } from '../snapshot/index.js';
import { since } from '../traefik/traefik.js';
import { assemble, readForEach, type Contexts } from './assemble.js';
import { bindTo } from './bindings.js';
import { gatewayOwnership } from './classes.js';
import { at, fault, follow, restingOn, Trail, type Context } from './context.js';
import {
  mapOf,
  mapsOf,
  namespaceOf,
  numberOf,
  textOf,
  wordOf,
  writtenNamespace,
  type Fields,
} from './fields.js';
import {
  allowsNamespace,
  gatewaysByPort,
  listenersOf,
  objectionOf,
  sharedHosts,
  writtenHosts,
} from './listeners.js';
import { matchesOf } from './gateway-matches.js';

const PROTOCOLS: Record<string, Route['protocol'] | undefined> = {
  GRPCRoute: 'grpc',
  TLSRoute: 'tls',
  TCPRoute: 'tcp',
  UDPRoute: 'udp',
};
const SCHEMES = new Map<unknown, Scheme>([
  ['HTTP', 'http'],
  ['HTTPS', 'https'],
]);
/** For a Gateway that is defined elsewhere, the usual listener names are the only clue. */
const USUAL_LISTENERS = new Map<unknown, Scheme>([
  ['http', 'http'],
  ['web', 'http'],
  ['https', 'https'],
  ['websecure', 'https'],
]);

/** Where a route is served, and for which hosts. */
interface Placement extends Pick<Route, 'gateway' | 'scheme' | 'tls' | 'dropped'> {
  hosts: string[];
  entrypoint?: string;
  trail?: Trail;
}

function placementsUnder(
  context: Context,
  parent: Fields,
  place: Place,
  gateway: Deployed,
): Placement[] {
  const { resource } = place.subject;
  const id = {
    namespace: textOf(parent.namespace) ?? namespaceOf(resource),
    name: wordOf(parent.name),
  };
  const section = textOf(parent.sectionName);
  const listeners = listenersOf(context)(gateway);
  const chosen = listeners.filter(
    ({ fields }) =>
      (section ?? fields.name) === fields.name && (parent.port ?? fields.port) === fields.port,
  );
  const objections = chosen.map(({ fields }) =>
    objectionOf(context.snapshot, resource, gateway.resource, fields),
  );
  const admitting = chosen.filter((_, position) => objections[position] === undefined);
  if (admitting.length > 0) {
    return admitting.map(({ fields, entrypoint, tls, fault: dropped, trail }) => ({
      gateway: {
        ...id,
        listener: textOf(fields.name),
        port: numberOf(fields.port),
        hostname: textOf(fields.hostname),
        sharesPortWith: gatewaysByPort(context).get(fields.port),
      },
      hosts: sharedHosts(resource, fields),
      scheme: SCHEMES.get(fields.protocol),
      ...{ entrypoint, tls, dropped, trail },
    }));
  }

  const wanted = [section && ` "${section}"`, parent.port && ` on port ${wordOf(parent.port)}`];
  const reasons =
    objections.map((objection) => objection?.message).join('; ') ||
    `it has no listener${wanted.filter(Boolean).join('')}`;
  const fix =
    objections[0]?.fix ??
    `Use one of its listeners (${listeners.map(({ fields }) => wordOf(fields.name)).join(', ')}), or have one added.`;
  const dropped = fault(
    'not-admitted',
    place,
    `${gateway.resource.kind} ${id.namespace}/${id.name} does not admit the route: ${reasons}`,
    fix,
  );
  const scheme = chosen.length === 1 ? SCHEMES.get(chosen[0]?.fields.protocol) : undefined;
  return [
    { gateway: { ...id, listener: section }, hosts: writtenHosts(resource), scheme, dropped },
  ];
}

/** A Gateway that is not here is taken to admit the route, on an entrypoint of its own. */
function presumedPlacement(parent: Fields, { resource }: Deployed, dropped?: Fault): Placement {
  const listener = textOf(parent.sectionName);
  const gateway = {
    namespace: textOf(parent.namespace) ?? namespaceOf(resource),
    name: wordOf(parent.name),
    listener,
  };
  const scheme = USUAL_LISTENERS.get(listener);
  const entrypoint = `${gateway.namespace}/${gateway.name}`;
  return {
    gateway,
    hosts: writtenHosts(resource),
    scheme,
    tls: scheme === 'https' ? {} : undefined,
    entrypoint,
    dropped,
  };
}

function routesUnder(
  contexts: Contexts,
  deployed: Deployed,
  common: Trail,
  gateway: Deployed | undefined,
  place: (context: Context) => Placement[],
): Route[] {
  const owner = gatewayOwnership(contexts().snapshot, deployed, gateway);
  const written = writtenHosts(deployed.resource);
  const protocol = PROTOCOLS[deployed.resource.kind] ?? 'http';
  return readForEach(contexts, owner, (context) =>
    place(context).flatMap(({ hosts, entrypoint, trail: own, ...placement }) => {
      const shared = new Trail(common, own ?? new Trail());
      const wish = {
        place: { subject: deployed, path: ['metadata', 'name'] },
        hasTls: placement.scheme === 'https',
        likelyScheme: placement.scheme,
      };
      const bindings =
        entrypoint && context.traefik ? [bindTo(context, shared, entrypoint, wish)] : [];
      const hostPoints = Math.max(...hosts.map((host) => host.length));
      return hosts.flatMap((host) =>
        matchesOf(context)(deployed).map(
          ({ test, conditions, points, action: { trail, ...action }, invalid, ...match }) => {
            const hostMatcher: HostMatcher = {
              on: 'host',
              by: host.startsWith('*.') ? 'labels' : 'whole',
              value: host,
            };
            const index = host === '' ? -1 : written.indexOf(host);
            return assemble(context, owner, new Trail(shared, trail), {
              ...placement,
              ...action,
              ...match,
              deployed,
              protocol,
              bindings,
              hostField: index < 0 ? match.field : ['spec', 'hostnames', index],
              matcher: { host: host ? hostMatcher : undefined, path: test, conditions },
              priority: points + hostPoints,
              rank: points + hostPoints,
              dropped: placement.dropped ?? invalid ?? action.dropped ?? bindings[0]?.dropped,
            });
          },
        ),
      );
    }),
  );
}

/** Why the Gateway does not take a ListenerSet's listeners. */
function refusalOfSet(
  { snapshot, traefik }: Context,
  set: Deployed,
  gateway: Deployed | undefined,
  place: Place,
): Fault | undefined {
  if (traefik && !since(traefik, '3.8')) {
    const message = `Traefik ${traefik.version} does not read ListenerSets`;
    const fix = 'Move the listener to the Gateway, and attach the route to that.';
    return restingOn(traefik, 'version', fault('not-admitted', place, message, fix));
  }
  if (gateway === undefined) return undefined;
  const allowed = mapOf(mapOf(gateway.resource.spec).allowedListeners);
  const isOpen = mapOf(allowed.namespaces).from !== undefined;
  if (isOpen && allowsNamespace(snapshot, set.resource, gateway.resource, allowed))
    return undefined;
  const message = `${resourceId(gateway.resource)} does not allow ${resourceId(set.resource)}`;
  return fault(
    'not-admitted',
    place,
    message,
    "Allow its namespace in the Gateway's allowedListeners.",
  );
}

/** A ListenerSet's listeners count as those of its Gateway. */
function routesUnderSet(
  contexts: Contexts,
  trail: Trail,
  parent: Fields,
  place: Place,
  set: Deployed,
): Route[] {
  const reference = mapOf(mapOf(set.resource.spec).parentRef);
  const name = wordOf(reference.name);
  const namespace = textOf(reference.namespace) ?? writtenNamespace(set.resource);
  const named = { subject: set, path: ['spec', 'parentRef', 'name'] };
  const target = follow(contexts(), trail, { kind: 'Gateway', name, namespace }, named);
  return routesUnder(contexts, place.subject, trail, target.object, (context) => {
    const refusal = target.fault ?? refusalOfSet(context, set, target.object, place);
    return placementsUnder(context, parent, place, set).map((one) => ({
      ...one,
      gateway: { ...one.gateway, name, namespace: namespace ?? 'default' },
      dropped: refusal ?? one.dropped,
    }));
  });
}

export function readGatewayRoute(contexts: Contexts, deployed: Deployed): Route[] {
  const { resource } = deployed;
  const parents = mapsOf(mapOf(resource.spec).parentRefs);
  if (parents.length === 0) {
    const message = 'the route names no Gateway, so none serves it';
    const dropped = fault(
      'not-admitted',
      { subject: deployed, path: ['spec'] },
      message,
      'Add a Gateway to spec.parentRefs.',
    );
    return routesUnder(contexts, deployed, new Trail(), undefined, () => [
      { hosts: writtenHosts(resource), dropped },
    ]);
  }
  return parents.flatMap((parent, index) => {
    // Other parents, such as a mesh's Services, carry no traffic from outside.
    const kind = textOf(parent.kind) ?? 'Gateway';
    if (
      (kind !== 'Gateway' && kind !== 'ListenerSet') ||
      (parent.group ?? GATEWAY_GROUP) !== GATEWAY_GROUP
    )
      return [];
    const [trail, place] = [
      new Trail(),
      { subject: deployed, path: ['spec', 'parentRefs', index] },
    ];
    const sought = {
      kind,
      name: wordOf(parent.name),
      namespace: textOf(parent.namespace) ?? writtenNamespace(resource),
    };
    const { object, fault: missing } = follow(contexts(), trail, sought, at(place, 'name'));
    if (object && kind === 'ListenerSet')
      return routesUnderSet(contexts, trail, parent, place, object);
    return routesUnder(contexts, deployed, trail, object, (context) =>
      object
        ? placementsUnder(context, parent, place, object)
        : [presumedPlacement(parent, deployed, missing)],
    );
  });
}
