// Puts a route on entrypoints, with what each adds: its scheme, middlewares and TLS options.
import { cached, memoized } from '@ws-shared/collections';
import { listAt, textAt } from '@ws-shared/manifests';
import { didYouMean, nearest } from '@ws-shared/problems';
import { ANNOTATIONS, middlewareReference } from '@ws-shared/core/naming';
import type { Binding, Fault, Middleware, Place, Scheme, TlsOptions } from '../route.js';
import { holdsVariable, objectsOfKind } from '../snapshot/index.js';
import { entrypointNamed } from '../traefik/entrypoints.js';
import { since, type Traefik } from '../traefik/traefik.js';
import { fault, followToTraefik, Trail, type Context } from './context.js';
import { mapOf, numberOf, textsOf } from './fields.js';
import { followMiddleware } from './middlewares.js';

/** The ports of the usual entrypoints, as a host network and `helm/traefik-gateway` number them. */
const USUAL_PORTS = new Map([
  [80, 'web'],
  [443, 'websecure'],
  [9080, 'internal'],
  [9443, 'internalsecure'],
]);

/**
 * The entrypoint on a port, or undefined where Traefik is known to have none. An entrypoint whose
 * name is unknown goes by its port.
 */
export function entrypointOnPort(
  traefik: Traefik,
  port: number,
  isUdp = false,
): string | undefined {
  const [name] =
    Object.entries(traefik.entrypoints).find(
      ([, own]) => own.port === port && !!own.isUdp === isUdp,
    ) ?? [];
  if (name !== undefined || traefik.hasEveryEntrypoint) return name;
  const usual = USUAL_PORTS.get(port);
  const own = usual === undefined ? undefined : entrypointNamed(traefik, usual);
  const isElsewhere = own?.port !== undefined && (own.origin ?? traefik.origin).from !== 'assumed';
  return isElsewhere ? undefined : (usual ?? `:${port}`);
}

/** Without a full list, only a misspelling of a known name is taken not to exist. */
function lacksEntrypoint(traefik: Traefik, name: string): boolean {
  if (entrypointNamed(traefik, name) || holdsVariable(name)) return false;
  if (traefik.hasEveryEntrypoint) return true;
  const guess = nearest(name, Object.keys(traefik.entrypoints));
  // `web2` is more likely a second entrypoint than a slip.
  const isSibling =
    guess !== undefined &&
    (name.startsWith(guess) || name.length < 3 || Math.abs(name.length - guess.length) > 1);
  return (
    name === '' ||
    (guess !== undefined && !isSibling && name.charAt(0).toLowerCase() === guess.charAt(0))
  );
}

/**
 * The entrypoints in Traefik's settings. Where that list may be incomplete, the ones that routes
 * and listeners name are added.
 */
export const knownEntrypoints = memoized(({ snapshot, traefik }: Context): string[] => {
  if (traefik === undefined) return [];
  const declared = Object.keys(traefik.entrypoints);
  if (traefik.hasEveryEntrypoint) return declared;
  const all = (kind: string, names: (resource: unknown) => string[]): string[] =>
    objectsOfKind(snapshot, kind).flatMap(({ resource }) => names(resource));
  const named = new Set([
    ...all(
      'Ingress',
      (one) => textAt(one, 'metadata', 'annotations', ANNOTATIONS.entrypoints)?.split(',') ?? [],
    ),
    ...all('IngressRoute', (one) => textsOf(listAt(one, 'spec', 'entryPoints'))),
    ...all('Gateway', (one) =>
      listAt(one, 'spec', 'listeners').flatMap((listener) => {
        const { port, protocol } = mapOf(listener);
        const isHttp = protocol === 'HTTP' || protocol === 'HTTPS';
        return (isHttp && entrypointOnPort(traefik, numberOf(port) ?? 0)) || [];
      }),
    ),
  ]);
  const others = [...named]
    .map((name) => name.trim())
    .filter((name) => !lacksEntrypoint(traefik, name));
  return [...new Set([...declared, ...others])];
});

const defaultEntrypoints = memoized((context: Context): string[] => {
  const { traefik } = context;
  if (traefik === undefined) return [];
  const known = knownEntrypoints(context).filter((name) => !entrypointNamed(traefik, name)?.isUdp);
  if (!since(traefik, '3.0')) return known;
  const chosen = known.filter((name) => entrypointNamed(traefik, name)?.asDefault);
  return chosen.length > 0 ? chosen : known.filter((name) => name !== 'traefik');
});

/** Finds a route's TLS options. `name` is an object's name, or Traefik's name for it. */
export function followTlsOptions(
  context: Context,
  trail: Trail,
  { name, namespace }: { name: string; namespace?: string },
  place: Place,
): TlsOptions {
  const isFull = name.includes('@');
  const sought = { kind: 'TLSOption', name, namespace: isFull ? undefined : namespace };
  const full = isFull ? name : middlewareReference(namespace ?? 'default', name);
  const target = followToTraefik(context, trail, sought, place);
  if (textAt(target.object?.resource, 'metadata', 'name') === 'default') {
    const message =
      'a TLSOption named default cannot be referred to, so Traefik refuses connections to the host';
    const fix = 'Remove the reference: that TLSOption applies wherever no other is named.';
    return {
      name: full,
      verifiesClient: false,
      fault: trail.note(fault('invalid-route', place, message, fix)),
    };
  }
  return {
    name: full,
    deployed: target.object,
    verifiesClient: verifiesClient(target.object?.resource),
    fault: target.fault,
  };
}

function verifiesClient(options: unknown): boolean {
  return textAt(options, 'spec', 'clientAuth', 'clientAuthType') === 'RequireAndVerifyClientCert';
}

/** The one TLSOption named `default`. If there are two, Traefik ignores both. */
const defaultTlsOptions = memoized(({ snapshot }: Context): TlsOptions | undefined => {
  const all = objectsOfKind(snapshot, 'TLSOption').filter(
    ({ resource }) => resource.metadata?.name === 'default',
  );
  const namespaces = new Set(all.map(({ resource }) => resource.metadata?.namespace));
  const [deployed] = all;
  return deployed && namespaces.size === 1
    ? { name: 'default', deployed, verifiesClient: verifiesClient(deployed.resource) }
    : undefined;
});

interface EntrypointParts {
  middlewares: Middleware[];
  tlsOptions?: TlsOptions;
  trail: Trail;
}

const partsByName = memoized<Context, Map<string, EntrypointParts>>(() => new Map());

/** Traefik's settings are no object of the cluster, so their faults are shown at `place`, the first route there. */
export function entrypointParts(
  context: Context,
  entrypoint: string,
  place: Place,
): EntrypointParts {
  return cached(partsByName(context), entrypoint, () => {
    const own = context.traefik && entrypointNamed(context.traefik, entrypoint);
    const trail = new Trail();
    const middlewares = (own?.middlewares ?? []).map((name) => ({
      ...followMiddleware(context, trail, { name }, place),
      place: undefined,
    }));
    const options = own?.tlsOptions === 'default' ? undefined : own?.tlsOptions;
    const tlsOptions = options
      ? followTlsOptions(context, trail, { name: options }, place)
      : undefined;
    for (const one of trail.faults) {
      if (one.path === place.path)
        one.message += `, which entrypoint ${entrypoint} needs for all its routes`;
    }
    return { middlewares, tlsOptions, trail };
  });
}

/** What an object asks for, for all its routes. */
export interface Wish {
  /**
   * The entrypoints that the object names, each with its place. An empty list asks for the default
   * ones.
   */
  entrypoints: { name: string; place: Place }[];
  place: Place;
  /** It has TLS settings of its own, so it takes none from the entrypoint. */
  hasTls: boolean;
  tlsOptions?: TlsOptions;
  /** The scheme on an entrypoint of which nothing is known. */
  likelyScheme?: Scheme;
  protocol?: 'tcp' | 'udp';
}

function unknownEntrypoint(
  traefik: Traefik,
  name: string,
  place: Place,
  isOnlyOne: boolean,
): Fault {
  const effect = isOnlyOne ? 'so it drops the route' : 'so the route is only on its others';
  const message = `Traefik has no entrypoint "${name}", ${effect}`;
  const fix = didYouMean(name, Object.keys(traefik.entrypoints));
  if (traefik.hasEveryEntrypoint) {
    return {
      ...fault('unknown-entrypoint', place, message, fix),
      ...(!isOnlyOne && { isUnproven: true }),
    };
  }
  const state = `${fix} If it does have it, list it under the environment's entrypoints in ws-shared.yaml.`;
  return { ...fault('unknown-entrypoint', place, message, state), isUnproven: true };
}

/** Puts a route on its entrypoints. `dropped` in the result says why it is on none at all. */
export function bind(
  context: Context,
  trail: Trail,
  wish: Wish,
): { bindings: Binding[]; dropped?: Fault } {
  const { traefik } = context;
  if (traefik === undefined) return { bindings: [] };
  const lacking = wish.entrypoints.filter(({ name }) => lacksEntrypoint(traefik, name));
  const had = wish.entrypoints.filter((one) => !lacking.includes(one)).map(({ name }) => name);
  const faults = lacking.map(({ name, place }) =>
    trail.note(unknownEntrypoint(traefik, name, place, had.length === 0)),
  );
  const defaults =
    wish.protocol === 'udp'
      ? Object.keys(traefik.entrypoints).filter((name) => entrypointNamed(traefik, name)?.isUdp)
      : defaultEntrypoints(context);
  const bindings = [...new Set(wish.entrypoints.length > 0 ? had : defaults)].map((name) =>
    wish.protocol ? { entrypoint: name, middlewares: [] } : bindTo(context, trail, name, wish),
  );
  if (bindings.length === 0) return { bindings, dropped: faults[0] };
  return {
    bindings,
    dropped: bindings.every((one: Binding) => one.dropped)
      ? (bindings[0] as Binding).dropped
      : undefined,
  };
}

export function bindTo(
  context: Context,
  trail: Trail,
  entrypoint: string,
  wish: Omit<Wish, 'entrypoints'>,
): Binding {
  const terminates = context.traefik && entrypointNamed(context.traefik, entrypoint)?.tls;
  const parts = entrypointParts(context, entrypoint, wish.place);
  trail.include(parts.trail);
  let scheme = wish.likelyScheme;
  if (wish.hasTls || terminates !== undefined)
    scheme = wish.hasTls || terminates ? 'https' : 'http';
  const named = wish.hasTls ? wish.tlsOptions : parts.tlsOptions;
  const tlsOptions = scheme === 'https' ? (named ?? defaultTlsOptions(context)) : undefined;
  const dropped = tlsOptions?.fault ?? parts.middlewares.find((one) => one.fault)?.fault;
  return { entrypoint, scheme, middlewares: parts.middlewares, tlsOptions, dropped };
}

/** A resolver that Traefik lacks costs the route its certificate, but it is still served. */
export function unknownResolver(
  { traefik }: Context,
  name: string | undefined,
  place: Place,
): Fault | undefined {
  const known = traefik?.certResolvers;
  if (
    !name ||
    !known ||
    holdsVariable(name) ||
    known.some((one) => one.toLowerCase() === name.toLowerCase())
  )
    return undefined;
  const message = `Traefik has no certificate resolver "${name}", so it gets no certificate for the route`;
  const fix =
    known.length > 0
      ? didYouMean(name, known)
      : "Add it to Traefik's certificatesResolvers, or remove the setting.";
  return fault('unknown-cert-resolver', place, message, fix);
}
