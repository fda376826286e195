// Which listeners of a Gateway admit a route, and which of them Traefik can open.
import { groupBy, memoized } from '@ws-shared/collections';
import type { Resource } from '@ws-shared/manifests';
import { GATEWAY_GROUP } from '../kinds.js';
import { lowerCaseHost, matchesManyLabels } from '../matchers/hosts.js';
import type { Fault, Place, Route } from '../route.js';
import {
  holdsVariable,
  lookUp,
  objectsOfKind,
  unseenHolding,
  type Deployed,
  type Snapshot,
} from '../snapshot/index.js';
import { entrypointNamed } from '../traefik/entrypoints.js';
import { since, type Traefik } from '../traefik/traefik.js';
import { entrypointOnPort } from './bindings.js';
import { gatewayOwnership } from './classes.js';
import { at, fault, follow, restingOn, Trail, type Context } from './context.js';
import {
  mapOf,
  mapsOf,
  nameOf,
  namespaceOf,
  numberOf,
  textOf,
  textsOf,
  wordOf,
  writtenNamespace,
  type Fields,
} from './fields.js';
import { mayMatchSelector } from './selector.js';

const PROTOCOLS: Record<string, string[] | undefined> = {
  HTTPRoute: ['HTTP', 'HTTPS'],
  GRPCRoute: ['HTTP', 'HTTPS'],
  TLSRoute: ['TLS'],
  TCPRoute: ['TCP', 'TLS'],
  UDPRoute: ['UDP'],
};

const grantsByNamespace = memoized((snapshot: Snapshot) =>
  groupBy(objectsOfKind(snapshot, 'ReferenceGrant'), ({ resource }) => namespaceOf(resource)),
);

/** The fault of a Gateway API object that refers into another namespace without its consent. */
export function missingGrant(
  snapshot: Snapshot,
  trail: Trail,
  to: { kind: string; name: string; namespace?: string },
  place: Place,
): Fault | undefined {
  const { resource } = place.subject;
  const [from, { kind, name, namespace }] = [writtenNamespace(resource), to];
  if (!from || !namespace || namespace === from) return undefined;
  const isGranted = grantsByNamespace(snapshot)
    .get(namespace)
    ?.some((grant) => {
      const spec = mapOf(grant.resource.spec);
      return (
        mapsOf(spec.from).some(
          (one) =>
            one.group === GATEWAY_GROUP && one.kind === resource.kind && one.namespace === from,
        ) && mapsOf(spec.to).some((one) => one.kind === kind && (one.name ?? name) === name)
      );
    });
  const isProvided = snapshot.provided?.some(
    (one) => one.kind === 'ReferenceGrant' && (one.namespace ?? namespace) === namespace,
  );
  if (isGranted || isProvided) return undefined;
  const message = `no ReferenceGrant lets ${resource.kind}s of namespace ${from} use ${kind} ${namespace}/${name}`;
  const fix = `Add a ReferenceGrant to namespace ${namespace}, from ${resource.kind} in ${from} to ${kind} ${name}.`;
  const missing = trail.note(fault('no-reference-grant', at(place, 'namespace'), message, fix));
  // Where a part that was not checked may hold the grant, the fault is recorded but the route still
  // works.
  return unseenHolding(snapshot, 'ReferenceGrant', namespace) ? undefined : missing;
}

/** `''` stands for every host. */
export function writtenHosts(route: Resource): string[] {
  const hosts = textsOf(mapOf(route.spec).hostnames).map(lowerCaseHost);
  return hosts.length > 0 ? hosts : [''];
}

/**
 * The hosts that a route and a listener share. Of two hosts that overlap, the narrower one is
 * taken.
 */
export function sharedHosts(route: Resource, listener: Fields): string[] {
  const limit = textOf(listener.hostname) ?? '';
  const hosts = writtenHosts(route).flatMap((host) => {
    if (matchesManyLabels(limit, host)) return [host];
    if (matchesManyLabels(host, limit)) return [limit];
    return holdsVariable(host) || holdsVariable(limit) ? [host] : [];
  });
  return [...new Set(hosts)];
}

/** `allowed` is a listener's `allowedRoutes`, or a Gateway's `allowedListeners`. */
export function allowsNamespace(
  snapshot: Snapshot,
  route: Resource,
  gateway: Resource,
  allowed: unknown,
): boolean {
  const { from = 'Same', selector } = mapOf(mapOf(allowed).namespaces);
  const name = writtenNamespace(route);
  // Without a namespace in the manifests, whoever applies them chooses one.
  if (from === 'All' || name === undefined) return true;
  if (from !== 'Selector') return from === 'Same' && name === (writtenNamespace(gateway) ?? name);
  const lookup = lookUp(snapshot, { kind: 'Namespace', name });
  return mayMatchSelector(
    selector,
    name,
    lookup.state === 'found' ? lookup.object?.resource : undefined,
  );
}

export function objectionOf(
  snapshot: Snapshot,
  route: Resource,
  gateway: Resource,
  listener: Fields,
): Pick<Fault, 'message' | 'fix'> | undefined {
  const subject = `listener "${wordOf(listener.name)}"`;
  const kinds = mapsOf(mapOf(listener.allowedRoutes).kinds).map(({ kind }) => kind);
  const protocols = PROTOCOLS[route.kind] ?? [];
  if (
    !protocols.includes(wordOf(listener.protocol)) ||
    (kinds.length > 0 && !kinds.includes(route.kind))
  ) {
    const fix = `Attach the route to an ${protocols.join(' or ')} listener that allows ${route.kind}s.`;
    return { message: `${subject} takes no ${route.kind}s`, fix };
  }
  if (!allowsNamespace(snapshot, route, gateway, listener.allowedRoutes)) {
    const message = `${subject} does not allow routes from namespace ${namespaceOf(route)}`;
    return { message, fix: "Ask the Gateway's operator to allow the namespace." };
  }
  if (sharedHosts(route, listener).length > 0) return undefined;
  const fix = `Use a host that matches ${wordOf(listener.hostname)}, or another Gateway.`;
  return { message: `${subject} serves only ${wordOf(listener.hostname)}`, fix };
}

export interface Listener {
  fields: Fields;
  entrypoint?: string;
  tls?: Route['tls'];
  /** Why Traefik does not open the listener. */
  fault?: Fault;
  trail: Trail;
}

function portFault(
  traefik: Traefik,
  listener: Fields,
  entrypoint: string | undefined,
  place: Place,
): Fault | undefined {
  const subject = `listener "${wordOf(listener.name)}"`;
  const own = entrypoint === undefined ? undefined : entrypointNamed(traefik, entrypoint);
  const isKnown = (own?.origin ?? traefik.origin).from !== 'assumed';
  if (entrypoint !== undefined) {
    if (listener.protocol !== 'HTTP' || !own?.tls || !isKnown) return undefined;
    const message = `${subject} speaks HTTP, but entrypoint ${entrypoint} on its port terminates TLS, so Traefik does not open it`;
    return fault(
      'listener-port',
      at(place, 'protocol'),
      message,
      'Make it HTTPS, or use the port of a plain entrypoint.',
    );
  }
  const all = Object.entries(traefik.entrypoints).filter(([, { port }]) => port !== undefined);
  const [meant] = all.filter(([, { exposedPort }]) => exposedPort === listener.port);
  const fix = meant
    ? `That is the port of Traefik's Service. Use ${meant[1].port}, on which entrypoint ${meant[0]} listens.`
    : `Use one of ${all.map(([name, { port }]) => `${port} (${name})`).join(', ')}, or add an entrypoint.`;
  const message = `${subject} is on port ${wordOf(listener.port)}, which no entrypoint of Traefik has, so it serves no route`;
  return fault('listener-port', at(place, 'port'), message, fix);
}

function channelFault(
  traefik: Traefik,
  { name, protocol }: Fields,
  place: Place,
): Fault | undefined {
  // TLSRoute joined the standard channel with Traefik 3.7. Nothing is known of later releases.
  const isExperimental =
    (protocol === 'TCP' && !since(traefik, '3.8')) ||
    (protocol === 'TLS' && !since(traefik, '3.7'));
  const isOff = traefik.providers.kubernetesGateway?.isStandardChannel && since(traefik, '3.1');
  if (!isExperimental || !isOff) return undefined;
  const message = `Traefik does not open listener "${wordOf(name)}", because ${wordOf(protocol)} needs its experimentalChannel`;
  const fix =
    'Switch on providers.kubernetesGateway.experimentalChannel, or use an IngressRouteTCP.';
  return restingOn(traefik, 'version', fault('not-watched', at(place, 'protocol'), message, fix));
}

/** Traefik on a host's network does listen on 80 and 443, so the listener is taken to work. */
function unprovenPortFault(
  traefik: Traefik,
  { port }: Fields,
  entrypoint: string | undefined,
  place: Place,
): Fault | undefined {
  const own = entrypoint === undefined ? undefined : entrypointNamed(traefik, entrypoint);
  if (own?.port === undefined || own.port === port) return undefined;
  const message = `the listener is on port ${wordOf(port)}, but Traefik's Helm chart has entrypoint ${entrypoint} listen on ${own.port}`;
  const fix = `Use ${own.port}. If Traefik does listen on ${wordOf(port)}, state that under the environment's entrypoints in ws-shared.yaml.`;
  return { ...fault('listener-port', at(place, 'port'), message, fix), isUnproven: true };
}

/** The Gateways of one Traefik by their listeners' ports. Those on one port share an entrypoint. */
export const gatewaysByPort = memoized(({ snapshot, traefik }: Context): Map<unknown, string[]> => {
  const own = objectsOfKind(snapshot, 'Gateway').filter(
    (gateway) => traefik && gatewayOwnership(snapshot, gateway, gateway).traefiks.includes(traefik),
  );
  const uses = own.flatMap(({ resource }) =>
    mapsOf(mapOf(resource.spec).listeners).map(({ port }) => ({
      port,
      id: `${namespaceOf(resource)}/${nameOf(resource)}`,
    })),
  );
  return new Map(
    [...groupBy(uses, ({ port }) => port)].map(([port, list]) => [
      port,
      [...new Set(list.map(({ id }) => id))],
    ]),
  );
});

export const listenersOf = memoized((context: Context) =>
  memoized((gateway: Deployed): Listener[] =>
    mapsOf(mapOf(gateway.resource.spec).listeners).map((fields, index) => {
      const { traefik, snapshot } = context;
      const place = { subject: gateway, path: ['spec', 'listeners', index] };
      const trail = new Trail();
      const port = numberOf(fields.port);
      const entrypoint =
        traefik &&
        (port === undefined
          ? `:${wordOf(fields.port)}`
          : entrypointOnPort(traefik, port, fields.protocol === 'UDP'));
      const isPassthrough = mapOf(fields.tls).mode === 'Passthrough';
      const secrets = mapsOf(isPassthrough ? [] : mapOf(fields.tls).certificateRefs).map(
        (reference, position) => {
          const named = at(place, 'tls', 'certificateRefs', position);
          const secret = {
            kind: textOf(reference.kind) ?? 'Secret',
            name: textOf(reference.name) ?? '',
            namespace: textOf(reference.namespace) ?? writtenNamespace(gateway.resource),
          };
          const refused = missingGrant(snapshot, trail, secret, named);
          return {
            ...secret,
            place: at(named, 'name'),
            // A ListenerSet may get its Secret from the issuer annotation of its Gateway.
            fault:
              refused ??
              (gateway.resource.kind === 'Gateway'
                ? follow(context, trail, secret, at(named, 'name')).fault
                : undefined),
          };
        },
      );
      trail.note(traefik && unprovenPortFault(traefik, fields, entrypoint, place));
      const [first] = secrets;
      const tls = {
        secretName: first?.name || undefined,
        secretNamespace: first?.namespace ?? namespaceOf(gateway.resource),
        place: first?.place,
        isPassthrough,
      };
      return {
        fields,
        entrypoint,
        tls: fields.protocol === 'HTTPS' || fields.protocol === 'TLS' ? tls : undefined,
        fault:
          trail.note(traefik && portFault(traefik, fields, entrypoint, place)) ??
          trail.note(traefik && channelFault(traefik, fields, place)) ??
          secrets.find((secret) => secret.fault)?.fault,
        trail,
      };
    }),
  ),
);
