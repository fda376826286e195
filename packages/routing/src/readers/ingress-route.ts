// Reads the routes of an IngressRoute, IngressRouteTCP or IngressRouteUDP.
import { isRecord } from '@ws-shared/manifests';
import { MAX_PRIORITY } from '../annotations.js';
import type { RuleError } from '../matchers/grammar.js';
import { ANY_PATH } from '../matchers/matcher.js';
import { parseRule, parseTcpRule, type ParsedRule } from '../matchers/rules.js';
import type { Fault, Middleware, Place, Route, TlsOptions } from '../route.js';
import { holdsVariable, type Deployed } from '../snapshot/index.js';
import { ASSUMED_TRAEFIK, ruleSyntax, since, type Traefik } from '../traefik/traefik.js';
import { assemble, markReplaced, readForEach, type Contexts } from './assemble.js';
import { bind, followTlsOptions, unknownResolver } from './bindings.js';
import { traefikOwnership, type Ownership } from './classes.js';
import {
  at,
  crossingFault,
  fault,
  followToTraefik,
  restingOn,
  Trail,
  type Context,
} from './context.js';
import {
  mapOf,
  mapsOf,
  numberOf,
  textOf,
  textsOf,
  writtenNamespace,
  type Fields,
} from './fields.js';
import { listedMiddlewares } from './middlewares.js';
import { readTraefikBackends, type Spread } from './traefik-services.js';

type Protocol = 'tcp' | 'udp' | undefined;

/** Before Traefik 3.6 the field does not exist, and the routes stand by themselves. */
export function hasParents({ resource }: Deployed, traefik: Traefik): boolean {
  return (
    resource.kind === 'IngressRoute' &&
    mapsOf(mapOf(resource.spec).parentRefs).length > 0 &&
    since(traefik, '3.6')
  );
}

function readTlsOptions(
  context: Context,
  trail: Trail,
  tls: Fields,
  place: Place,
): TlsOptions | undefined {
  const { name, namespace } = mapOf(tls.options);
  if (!textOf(name)) return undefined;
  const sought = {
    kind: 'TLSOption',
    name: textOf(name) ?? '',
    namespace: textOf(namespace) ?? writtenNamespace(place.subject.resource),
  };
  const named = at(place, 'options', 'name');
  const forbidden = trail.note(crossingFault(context, sought, named));
  const options = followTlsOptions(context, trail, sought, named);
  return { ...options, fault: forbidden ?? options.fault };
}

function ruleFault(
  traefik: Traefik,
  error: RuleError,
  place: Place,
  rule: string,
  isRefused: boolean,
): Fault {
  const fix = error.fix ?? 'Correct the rule.';
  if (error.isOverLimit || (place.subject.hasVariables && holdsVariable(rule))) {
    const why = error.isOverLimit ? error.message : 'has a variable that Flux fills in';
    return {
      ...fault('unread-rule', place, `the rule ${why}, so it was not read`, fix),
      isUnproven: true,
    };
  }
  const effect = isRefused ? 'Traefik drops the route' : 'it matches no request';
  const made = fault(
    isRefused ? 'invalid-rule' : 'unmet-rule',
    place,
    `the rule ${error.message}, so ${effect}`,
    fix,
  );
  const isWrongInEither = isRefused && !error.message.startsWith('is in Traefik');
  return isWrongInEither ? made : restingOn(traefik, 'version', made);
}

function entryFault(
  traefik: Traefik,
  entry: Fields,
  place: Place,
  rule: ParsedRule,
  protocol: Protocol,
  hasTls: boolean,
): Fault | undefined {
  if (rule.error)
    return ruleFault(traefik, rule.error, at(place, 'match'), textOf(entry.match) ?? '', true);
  if (protocol === 'tcp' && !hasTls && rule.alternatives[0]?.host) {
    const message = 'HostSNI can name a host only with TLS, so Traefik drops the route';
    return fault(
      'invalid-rule',
      at(place, 'match'),
      message,
      'Add spec.tls, or write HostSNI(`*`).',
    );
  }
  if ((numberOf(entry.priority) ?? 0) > Number(MAX_PRIORITY)) {
    const message =
      'the priority is among those that Traefik keeps for itself, so it drops the route';
    return fault('invalid-route', at(place, 'priority'), message, 'Lower it.');
  }
  return undefined;
}

function tcpMiddlewares(context: Context, trail: Trail, entry: Fields, place: Place): Middleware[] {
  return mapsOf(entry.middlewares).map((item, index) => {
    const name = textOf(item.name) ?? '';
    const sought = {
      kind: 'MiddlewareTCP',
      name,
      namespace: textOf(item.namespace) ?? writtenNamespace(place.subject.resource),
    };
    const named = at(place, 'middlewares', index, 'name');
    const forbidden = trail.note(crossingFault(context, sought, named));
    const { object, fault: missing } = followToTraefik(context, trail, sought, named);
    const [type, settings] = Object.entries(mapOf(object?.resource.spec))[0] ?? [];
    const { sourceRange } = mapOf(settings);
    const allowList = sourceRange === undefined ? undefined : textsOf(sourceRange);
    return {
      reference: name,
      place: named,
      deployed: object,
      type,
      settings: mapOf(settings),
      links: [],
      allowList,
      unresolved: object ? [] : [name],
      fault: forbidden ?? missing,
    };
  });
}

/** One service gets every request whatever its weight, and under the router's own name. */
function readServices(context: Context, trail: Trail, entry: Fields, place: Place): Spread {
  const [only, second] = mapsOf(entry.services);
  if (only === undefined || second !== undefined)
    return readTraefikBackends(context, trail, entry, place);
  const spread = readTraefikBackends(context, trail, { services: [{ ...only, weight: 1 }] }, place);
  const isOwn = only.kind !== 'TraefikService';
  return isOwn
    ? { ...spread, backends: spread.backends.map((one) => ({ ...one, traefikName: undefined })) }
    : spread;
}

function read(context: Context, owner: Ownership, deployed: Deployed): Route[] {
  const traefik = context.traefik ?? ASSUMED_TRAEFIK;
  const protocol = ({ IngressRouteTCP: 'tcp', IngressRouteUDP: 'udp' } as const)[
    deployed.resource.kind
  ];
  const spec = mapOf(deployed.resource.spec);
  const top = { subject: deployed, path: ['spec'] };
  const common = new Trail();
  const [tls, hasTls] = [mapOf(spec.tls), isRecord(spec.tls)];
  const certResolver = textOf(tls.certResolver);
  const entrypoints = textsOf(spec.entryPoints);
  const isChild = hasParents(deployed, traefik);
  common.note(unknownResolver(context, certResolver, at(top, 'tls', 'certResolver')));
  const tlsOptions = readTlsOptions(context, common, tls, at(top, 'tls'));
  const named = entrypoints.map((name, index) => ({ name, place: at(top, 'entryPoints', index) }));
  const { bindings, dropped } = isChild
    ? { bindings: [], dropped: undefined }
    : bind(context, common, {
        entrypoints: named,
        place: { subject: deployed, path: ['metadata', 'name'] },
        hasTls,
        tlsOptions,
        likelyScheme: 'http',
        protocol,
      });
  const certificate = {
    secretName: textOf(tls.secretName),
    place: at(top, 'tls', 'secretName'),
    certResolver,
    isPassthrough: tls.passthrough === true,
  };

  const entries = mapsOf(spec.routes).map((entry, index) => {
    const place = at(top, 'routes', index);
    const trail = new Trail(common);
    const text = textOf(entry.match) ?? '';
    // Traefik gives its default syntax only to routers without a parent.
    const syntax = ruleSyntax(traefik, textOf(entry.syntax) ?? (isChild ? 'v3' : undefined));
    const rule: ParsedRule =
      protocol === 'udp'
        ? { alternatives: [{ path: ANY_PATH, conditions: [] }] }
        : (protocol ? parseTcpRule : parseRule)(text, syntax);
    const refused = trail.note(entryFault(traefik, entry, place, rule, protocol, hasTls));
    const steps = (protocol ? tcpMiddlewares : listedMiddlewares)(context, trail, entry, place);
    const { backends, fault: unloaded } = readServices(context, trail, entry, place);
    const priority = numberOf(entry.priority) || undefined;
    const message = 'every service of the route has the weight 0';
    const isEmpty = backends.length === 0 && mapsOf(entry.services).length > 0 && !unloaded;
    const failing = isEmpty
      ? { status: 503, fault: fault('no-backend', place, message, 'Give one a weight.') }
      : undefined;
    const routes = rule.alternatives.map(({ neverMet, ...matcher }) =>
      assemble(context, owner, trail, {
        deployed,
        protocol: protocol === 'tcp' && hasTls ? 'tls' : (protocol ?? 'http'),
        field: place.path,
        hostField: protocol === 'udp' ? place.path : at(place, 'match').path,
        matcher,
        ...(rule.isMalformed && {
          host: matcher.host?.value ?? '',
          matcher: { ...matcher, host: undefined },
        }),
        priority,
        rank: priority ?? Buffer.byteLength(text),
        entrypoints,
        bindings,
        scheme: hasTls && !protocol ? 'https' : undefined,
        tls: hasTls ? certificate : undefined,
        steps,
        backends,
        failing,
        dropped:
          refused ??
          steps.find((step) => step.fault)?.fault ??
          unloaded ??
          tlsOptions?.fault ??
          dropped ??
          (neverMet && ruleFault(traefik, neverMet, at(place, 'match'), text, false)),
      }),
    );
    return { rule: protocol === 'udp' ? String(index) : text, routes };
  });
  return markReplaced(entries);
}

export function readIngressRoute(contexts: Contexts, deployed: Deployed): Route[] {
  const owner = traefikOwnership(contexts().snapshot, deployed);
  return readForEach(contexts, owner, (context) => read(context, owner, deployed));
}
