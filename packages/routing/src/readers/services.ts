// A backend that is a Kubernetes Service, as each of Traefik's providers loads it.
import { memoized } from '@ws-shared/collections';
import { traefikAnnotations } from '../annotations.js';
import type { Backend, Fault, Middleware, Place } from '../route.js';
import { holdsVariable, type Deployed } from '../snapshot/index.js';
import { normalised } from '../snapshot/names.js';
import { since, type ProviderName } from '../traefik/traefik.js';
import { at, fault, follow, restingOn, Trail, type Context } from './context.js';
import { mapOf, mapsOf, textOf, type Fields } from './fields.js';
import { annotatedMiddlewares } from './middlewares.js';

export interface ServiceUse {
  provider: ProviderName;
  name: string;
  /** Missing when it is decided as the route is applied. */
  namespace?: string;
  port?: number | string;
  /** The map that has its name and port. */
  place: Place;
  /** TCP and UDP routes take any port, whatever it speaks. */
  isStream?: boolean;
}

const APP_PROTOCOLS = [
  'http',
  'https',
  'kubernetes.io/h2c',
  'kubernetes.io/ws',
  'kubernetes.io/wss',
];

export function notAService({ kind, name }: Pick<Backend, 'kind' | 'name'>, place: Place): Fault {
  const message = `Traefik does not serve ${kind} "${name}": it takes only Services as backends`;
  const fix = 'Put a Service in front of it, or use a class whose controller serves it.';
  return fault('resource-backend', place, message, fix);
}

function noSuchPort({ namespace = 'default', name, port, place }: ServiceUse): Fault {
  const fix = "Use one of the Service's ports.";
  return port === undefined
    ? fault('no-such-port', place, `no port of Service ${namespace}/${name} is given`, fix)
    : fault(
        'no-such-port',
        at(place, 'port'),
        `Service ${namespace}/${name} has no port ${port}`,
        fix,
      );
}

function externalName(
  { traefik }: Context,
  { provider, name, place }: ServiceUse,
): Fault | undefined {
  if (traefik === undefined || provider === 'kubernetesIngressNGINX') return undefined;
  const subject = `Service ${name} is an ExternalName`;
  const instead = 'a Service without a selector and an EndpointSlice';
  if (provider === 'kubernetesGateway') {
    const message = `${subject}, which Traefik never takes as a backend in Gateway API`;
    return fault(
      'external-name',
      at(place, 'name'),
      message,
      `Use ${instead}, or an IngressRoute.`,
    );
  }
  if (traefik.providers[provider]?.allowExternalNameServices) return undefined;
  const message = `${subject}, which Traefik refuses because allowExternalNameServices is off`;
  const fix = `Switch on providers.${provider}.allowExternalNameServices, or use ${instead}.`;
  return restingOn(
    traefik,
    'allowExternalNameServices',
    fault('external-name', at(place, 'name'), message, fix),
  );
}

function unspokenProtocol({ traefik }: Context, use: ServiceUse, port: Fields): Fault | undefined {
  if (use.provider !== 'kubernetesGateway' || use.isStream || !traefik || !since(traefik, '3.2'))
    return undefined;
  const appProtocol = textOf(port.appProtocol) ?? 'http';
  if (APP_PROTOCOLS.includes(appProtocol.toLowerCase())) return undefined;
  const message = `port ${use.port} of Service ${use.name} has the appProtocol ${appProtocol}, which Traefik does not speak`;
  return fault(
    'unsupported-backend',
    at(use.place, 'port'),
    message,
    `Make it one of ${APP_PROTOCOLS.join(', ')}.`,
  );
}

function serviceFault(
  context: Context,
  use: ServiceUse,
  { resource, hasVariables }: Deployed,
): Fault | undefined {
  const { port, provider } = use;
  const spec = mapOf(resource.spec);
  const ports = mapsOf(spec.ports);
  const isAlias = spec.type === 'ExternalName';
  const refused = isAlias ? externalName(context, use) : undefined;
  if (refused) return refused;
  const offered = ports.find((one) => (typeof port === 'number' ? one.port : one.name) === port);
  if (offered && port !== undefined) return unspokenProtocol(context, use, offered);
  const isUnknown =
    holdsVariable(String(port)) || (hasVariables && holdsVariable(JSON.stringify(ports)));
  // The AWS load balancer controller reads this port name as a pointer to an annotation.
  const isOthers =
    !context.traefik && (port === 'use-annotation' || (isAlias && ports.length === 0));
  const takesAny =
    isAlias &&
    (provider === 'kubernetesCRD' || provider === 'kubernetesIngressNGINX') &&
    typeof port === 'number';
  return isUnknown || isOthers || takesAny ? undefined : noSuchPort(use);
}

/** Only the Ingress provider reads a Service's annotations. */
const annotationsIn = memoized((context: Context) =>
  memoized((deployed: Deployed): { middlewares: Middleware[]; fault?: Fault; trail: Trail } => {
    const trail = new Trail();
    const { values } = traefikAnnotations(deployed.resource, context.traefik);
    const unreadable = trail.note(unreadableAnnotation(context, deployed));
    const given = unreadable ? undefined : values.get('service.middlewares');
    const middlewares = annotatedMiddlewares(context, trail, deployed, given);
    return { middlewares, trail, fault: unreadable ?? middlewares.find((one) => one.fault)?.fault };
  }),
);

export function unreadableAnnotation({ traefik }: Context, deployed: Deployed): Fault | undefined {
  const { resource, hasVariables } = deployed;
  const isKnown = (key: string): boolean =>
    !hasVariables || !holdsVariable(textOf(resource.metadata?.annotations?.[key]));
  const problem = traefikAnnotations(resource, traefik).problems.find(
    ({ effect, annotation }) => effect === 'drops' && isKnown(annotation),
  );
  if (traefik === undefined || problem === undefined) return undefined;
  const place = { subject: deployed, path: ['metadata', 'annotations', problem.annotation] };
  const message = `Traefik cannot read the annotation ${problem.annotation}, so it ignores the whole ${resource.kind}`;
  return fault(
    'unreadable-annotation',
    place,
    message,
    problem.fix ?? 'Correct or remove the annotation.',
  );
}

/**
 * Reads a Service as a backend. The `fault` says why Traefik cannot load it, and what follows from
 * that is up to the route's kind.
 */
export function readService(context: Context, trail: Trail, use: ServiceUse): Backend {
  const { provider, name, namespace, port, place } = use;
  const target = follow(context, trail, { kind: 'Service', name, namespace }, at(place, 'name'));
  const service = target.object;
  const portless = port === undefined ? noSuchPort(use) : undefined;
  const own = target.fault ?? trail.note(service ? serviceFault(context, use, service) : portless);
  const annotated =
    service && context.traefik && provider === 'kubernetesIngress'
      ? annotationsIn(context)(service)
      : undefined;
  if (annotated) trail.include(annotated.trail);
  const infix = provider === 'kubernetesGateway' ? '-http' : '';
  return {
    kind: 'Service',
    name,
    namespace: namespace ?? 'default',
    port,
    weight: 1,
    place,
    service,
    middlewares: annotated?.middlewares ?? [],
    traefikName:
      namespace && !use.isStream
        ? `${normalised(`${namespace}-${name}${infix}-${port}`)}@${provider === 'kubernetesIngress' ? 'kubernetes' : provider.toLowerCase()}`
        : undefined,
    fault: own ?? annotated?.fault,
  };
}
