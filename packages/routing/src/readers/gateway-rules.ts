// What a rule of a Gateway API route does with the requests that it matches.
import { AUTHENTICATING_FILTERS } from '../guards/controllers.js';
import { TRAEFIK_GROUP } from '../kinds.js';
import type { Backend, Fault, Middleware, Place, Route } from '../route.js';
import { normalised } from '../snapshot/names.js';
import { since } from '../traefik/traefik.js';
import { at, fault, Trail, type Context } from './context.js';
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
import { missingGrant } from './listeners.js';
import { followMiddleware } from './middlewares.js';
import { notAService, readService } from './services.js';
import { followTraefikService } from './traefik-services.js';

/** The filters that Traefik has, with the key of each one's settings. */
const FILTERS = new Map<unknown, string>([
  ['RequestRedirect', 'requestRedirect'],
  ['RequestHeaderModifier', 'requestHeaderModifier'],
  ['ResponseHeaderModifier', 'responseHeaderModifier'],
  ['URLRewrite', 'urlRewrite'],
]);

export function isFilter({ type }: Middleware): boolean {
  return FILTERS.has(type);
}

function readExtension(
  context: Context,
  trail: Trail,
  name: string,
  namespace: string | undefined,
  place: Place,
): Middleware {
  const middleware = followMiddleware(context, trail, { name, namespace }, place);
  const joined = `${namespace ?? 'default'}-${name}`;
  if (context.traefik === undefined || /[@$]/.test(name) || normalised(joined) === joined)
    return middleware;
  const message = `Traefik calls this Middleware ${normalised(joined)}, but for a filter it looks for ${joined}, so it drops the route`;
  const missed = fault(
    'invalid-middleware',
    place,
    message,
    'Give the Middleware a name without dots or double hyphens.',
  );
  return { ...middleware, fault: middleware.fault ?? trail.note(missed) };
}

/** Reads a rule's filters. An `unsupported` one makes Traefik answer 500 in place of the backends. */
function readFilters(
  context: Context,
  trail: Trail,
  holder: Fields,
  place: Place,
  namespace?: string,
): { steps: Middleware[]; unsupported?: Fault } {
  let unsupported: Fault | undefined;
  const steps = mapsOf(holder.filters).flatMap((filter, index): Middleware | [] => {
    const own = at(place, 'filters', index);
    const { group, kind, name } = mapOf(filter.extensionRef);
    if (filter.type === 'ExtensionRef' && group === TRAEFIK_GROUP && kind === 'Middleware') {
      return readExtension(
        context,
        trail,
        textOf(name) ?? '',
        namespace,
        at(own, 'extensionRef', 'name'),
      );
    }
    const [type, key] = [wordOf(filter.type), FILTERS.get(filter.type)];
    const settings = mapOf(filter[key ?? '']);
    const step = { reference: type, place: own, type, settings, links: [], unresolved: [] };
    if (context.traefik === undefined) {
      const reference = textOf(name) ?? type;
      if (AUTHENTICATING_FILTERS.includes(kind ?? type))
        return { ...step, reference, type: wordOf(kind ?? type), role: 'authentication' };
      // Only an extension may do more than its type says.
      return type === 'ExtensionRef' ? { ...step, type: undefined, reference } : step;
    }
    if (key === undefined || (type === 'URLRewrite' && !settings.path && !settings.hostname)) {
      const message = `Traefik does not support this ${type} filter`;
      unsupported ??= trail.note(
        fault(
          'unsupported-filter',
          own,
          message,
          'Remove it, or use a Traefik Middleware in its place.',
        ),
      );
      return [];
    }
    if (![301, 302, undefined].includes(numberOf(settings.statusCode))) {
      const message = `Traefik redirects only with 301 or 302 in a filter, so it drops the route`;
      const refused = fault(
        'invalid-middleware',
        at(own, key, 'statusCode'),
        message,
        'Use one of those, or a Middleware.',
      );
      return { ...step, fault: trail.note(refused) };
    }
    return step;
  });
  return { steps, unsupported };
}

/**
 * Reads one backend of a rule. `dropped` is a fault that Traefik finds only as it builds the
 * router.
 */
function readBackend(
  context: Context,
  trail: Trail,
  reference: Fields,
  place: Place,
): { backends: Backend[]; dropped?: Fault } {
  const { resource } = place.subject;
  const [kind, name] = [textOf(reference.kind) ?? 'Service', textOf(reference.name) ?? ''];
  const namespace = textOf(reference.namespace) ?? writtenNamespace(resource);
  const [port, weight] = [
    numberOf(reference.port) ?? textOf(reference.port),
    numberOf(reference.weight) ?? 1,
  ];
  const refused = missingGrant(context.snapshot, trail, { kind, name, namespace }, place);
  const plain = {
    kind,
    name,
    namespace: namespace ?? namespaceOf(resource),
    port,
    weight,
    place,
    middlewares: [],
  };
  if (kind === 'TraefikService' && !refused) {
    const spread = followTraefikService(context, trail, { name, namespace }, place);
    return {
      backends: spread.backends.map((one) => ({ ...one, weight: one.weight * weight })),
      dropped: spread.fault,
    };
  }
  if (kind !== 'Service' || !['core', undefined].includes(textOf(reference.group))) {
    return {
      backends: [
        { ...plain, fault: refused ?? trail.note(context.traefik && notAService(plain, place)) },
      ],
    };
  }
  const isStream = resource.kind !== 'HTTPRoute';
  const backend = readService(context, trail, {
    provider: 'kubernetesGateway',
    name,
    namespace,
    port,
    place,
    isStream,
  });
  const hasOwnSteps = context.traefik === undefined || since(context.traefik, '3.7');
  const { steps, unsupported } = readFilters(
    context,
    trail,
    hasOwnSteps ? reference : {},
    place,
    namespace,
  );
  const failure = refused ?? unsupported ?? backend.fault;
  return {
    backends: [{ ...backend, weight, middlewares: steps, fault: failure }],
    dropped: failure ? undefined : steps.find((step) => step.fault)?.fault,
  };
}

export type Action = Pick<
  Route,
  'steps' | 'middlewares' | 'backends' | 'redirect' | 'failing' | 'dropped'
> & { trail: Trail };

export function readAction(context: Context, rule: Fields, place: Place): Action {
  const trail = new Trail();
  const { steps, unsupported } = readFilters(
    context,
    trail,
    rule,
    place,
    writtenNamespace(place.subject.resource),
  );
  const read = mapsOf(rule.backendRefs).map((one, index) =>
    readBackend(context, trail, one, at(place, 'backendRefs', index)),
  );
  const backends = read.flatMap((one) => one.backends).filter(({ weight }) => weight > 0);
  const filter = steps.find(({ type }) => type === 'RequestRedirect')?.settings;
  const redirect = filter && {
    status: numberOf(filter.statusCode) ?? 302,
    scheme: textOf(filter.scheme),
    hostname: textOf(filter.hostname),
    port: numberOf(filter.port),
  };
  const action = {
    steps,
    middlewares: steps.filter((step) => !isFilter(step)),
    backends,
    redirect,
    trail,
  };
  if (unsupported) return { ...action, steps: [], failing: { status: 500, fault: unsupported } };

  const dropped =
    steps.find((step) => step.fault)?.fault ?? read.find((one) => one.dropped)?.dropped;
  const [first] = backends;
  // A Middleware may answer every request itself, as a redirect does.
  const isAnswered = redirect !== undefined || (first === undefined && steps.some(mayAnswer));
  if (isAnswered) return { ...action, dropped };
  if (first === undefined) {
    const message = 'the rule has no backend with a weight above 0, and no redirect';
    return {
      ...action,
      dropped,
      failing: context.traefik && {
        status: 503,
        fault: fault('no-backend', place, message, 'Add a backend.'),
      },
    };
  }
  const failing =
    first.fault && backends.every((one) => one.fault)
      ? { status: 500, fault: first.fault }
      : undefined;
  return { ...action, dropped, failing };
}

function mayAnswer({ type }: Middleware): boolean {
  return (
    type === undefined || ['redirectScheme', 'redirectRegex', 'chain', 'plugin'].includes(type)
  );
}
