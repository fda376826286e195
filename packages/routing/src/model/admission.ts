import type { Resource } from '@ws-shared/manifests';
import {
  mapOf,
  mapsOf,
  namespaceOf,
  numberOf,
  textOf,
  textsOf,
  wordOf,
  type Fields,
} from './fields.js';
import { matchesManyLabels } from './hosts.js';
import { GATEWAY_GROUP, type Inventory } from './inventory.js';
import { mayMatchSelector } from './selector.js';
import type { Fault, Route, Scheme } from './route.js';

/** Where an HTTPRoute is served, and for which hosts. */
export interface Seat extends Pick<
  Route,
  'gateway' | 'className' | 'controller' | 'scheme' | 'tls' | 'dropped'
> {
  /** `''` stands for every host. */
  hosts: string[];
}

type Objection = Pick<Fault, 'message' | 'fix'>;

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

function hostsOf(route: Resource): string[] {
  const hosts = textsOf(mapOf(route.spec).hostnames).map((host) => host.toLowerCase());
  return hosts.length > 0 ? hosts : [''];
}

/** Of each pair that overlaps, the narrower. */
function sharedHosts(route: Resource, listener: Fields): string[] {
  const limit = textOf(listener.hostname) ?? '';
  const hosts = hostsOf(route).flatMap((host) => {
    if (matchesManyLabels(limit, host)) return [host];
    return matchesManyLabels(host, limit) ? [limit] : [];
  });
  return [...new Set(hosts)];
}

function allowsNamespace(
  route: Resource,
  gateway: Resource,
  listener: Fields,
  inventory: Inventory,
): boolean {
  const { from = 'Same', selector } = mapOf(mapOf(listener.allowedRoutes).namespaces);
  // Without a namespace in the manifests, whoever applies them chooses one.
  if (from === 'All' || !route.metadata?.namespace) return true;
  const namespace = namespaceOf(route);
  if (from === 'Selector') {
    return mayMatchSelector(selector, namespace, inventory.find('Namespace', namespace));
  }
  return from === 'Same' && (!gateway.metadata?.namespace || namespace === namespaceOf(gateway));
}

function objectionOf(
  route: Resource,
  gateway: Resource,
  listener: Fields,
  inventory: Inventory,
): Objection | undefined {
  const subject = `listener "${wordOf(listener.name)}"`;
  const kinds = mapsOf(mapOf(listener.allowedRoutes).kinds).map(({ kind }) => kind);
  if (!SCHEMES.has(listener.protocol) || (kinds.length > 0 && !kinds.includes('HTTPRoute'))) {
    const fix = 'Attach the route to an HTTP or HTTPS listener that allows HTTPRoutes.';
    return { message: `${subject} takes no HTTPRoutes`, fix };
  }
  if (!allowsNamespace(route, gateway, listener, inventory)) {
    const message = `${subject} does not allow routes from namespace ${namespaceOf(route)}`;
    return { message, fix: "Ask the Gateway's operator to allow the namespace." };
  }
  if (sharedHosts(route, listener).length > 0) return undefined;
  const fix = `Use a host that matches ${wordOf(listener.hostname)}, or another Gateway.`;
  return { message: `${subject} serves only ${wordOf(listener.hostname)}`, fix };
}

function classOf(gateway: Resource, inventory: Inventory): Pick<Seat, 'className' | 'controller'> {
  const className = textOf(mapOf(gateway.spec).gatewayClassName) ?? '';
  const gatewayClass = inventory.find('GatewayClass', className);
  if (gatewayClass === undefined) {
    return { className, controller: className.includes('traefik') ? 'traefik' : 'unknown' };
  }
  const isTraefik = mapOf(gatewayClass.spec).controllerName === 'traefik.io/gateway-controller';
  return { className, controller: isTraefik ? 'traefik' : 'other' };
}

function seatsOn(route: Resource, parent: Fields, index: number, inventory: Inventory): Seat[] {
  const name = textOf(parent.name) ?? '';
  const namespace = textOf(parent.namespace) ?? namespaceOf(route);
  const section = textOf(parent.sectionName);
  const asked = { gateway: { namespace, name, listener: section }, hosts: hostsOf(route) };
  const gateway = inventory.find('Gateway', `${namespace}/${name}`);
  if (gateway === undefined) {
    const scheme = USUAL_LISTENERS.get(section);
    return [{ ...asked, controller: 'traefik', scheme, tls: scheme === 'https' ? {} : undefined }];
  }

  const listeners = mapsOf(mapOf(gateway.spec).listeners);
  const chosen = listeners.filter(
    (listener) =>
      (section ?? listener.name) === listener.name &&
      (parent.port ?? listener.port) === listener.port,
  );
  const objections = chosen.map((listener) => objectionOf(route, gateway, listener, inventory));
  const seats = chosen
    .filter((_, position) => objections[position] === undefined)
    .map((listener): Seat => {
      const scheme = SCHEMES.get(listener.protocol);
      const [secret] = mapsOf(mapOf(listener.tls).certificateRefs);
      const tls = {
        secretName: textOf(secret?.name),
        secretNamespace: textOf(secret?.namespace) ?? namespace,
      };
      const [port, hostname] = [numberOf(listener.port), textOf(listener.hostname)];
      return {
        ...classOf(gateway, inventory),
        gateway: { namespace, name, listener: textOf(listener.name), port, hostname },
        hosts: sharedHosts(route, listener),
        scheme,
        tls: scheme === 'https' ? tls : undefined,
      };
    });
  if (seats.length > 0) return seats;

  const wanted = [section && ` "${section}"`, parent.port && ` on port ${wordOf(parent.port)}`];
  const reasons = objections.map((objection) => objection?.message).join('; ');
  const dropped: Fault = {
    code: 'not-admitted',
    field: ['spec', 'parentRefs', index],
    message: `Gateway ${namespace}/${name} does not admit the route: ${
      reasons || `it has no listener${wanted.filter(Boolean).join('')}`
    }`,
    fix:
      objections[0]?.fix ??
      `Use one of its listeners (${listeners.map(({ name }) => wordOf(name)).join(', ')}), or have one added.`,
  };
  const scheme = chosen.length === 1 ? SCHEMES.get(chosen[0]?.protocol) : undefined;
  return [{ ...asked, ...classOf(gateway, inventory), scheme, dropped }];
}

/** One seat for each listener that admits the route, and a dropped one for each Gateway that does not. */
export function seatsOf(route: Resource, inventory: Inventory): Seat[] {
  const parents = mapsOf(mapOf(route.spec).parentRefs);
  if (parents.length === 0) {
    const dropped: Fault = {
      code: 'not-admitted',
      field: ['spec'],
      message: 'the route names no Gateway, so none serves it',
      fix: 'Add a Gateway to spec.parentRefs.',
    };
    return [{ hosts: hostsOf(route), controller: 'traefik', dropped }];
  }
  // Other parents, such as a mesh's Services, carry no traffic from outside.
  return parents.flatMap((parent, index) =>
    (parent.kind ?? 'Gateway') === 'Gateway' && (parent.group ?? GATEWAY_GROUP) === GATEWAY_GROUP
      ? seatsOn(route, parent, index, inventory)
      : [],
  );
}
