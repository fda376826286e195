// What the readers share: the cluster, the Traefik that reads it, and the way to follow a reference.
import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId, type Resource } from '@ws-shared/manifests';
import { ignoredRules } from '../ignored.js';
import { apiGroup, OLD_TRAEFIK_GROUP, TRAEFIK_GROUP } from '../kinds.js';
import type { Fault, FaultCode, Place, RouteReference } from '../route.js';
import {
  describeAbsence,
  lookUp,
  objectsOfKind,
  type Deployed,
  type Reference,
  type Snapshot,
} from '../snapshot/index.js';
import {
  isAssumed,
  since,
  type ProviderName,
  type SettingName,
  type Traefik,
} from '../traefik/traefik.js';
import { writtenNamespace, type Fields } from './fields.js';
import { matchesSelectorText } from './selector.js';

export interface Context {
  /**
   * The backend reader is passed in to avoid a cycle: an `errors` Middleware names a backend, and a
   * backend may list Middlewares.
   */
  readBackend: (context: Context, trail: Trail, item: Fields, place: Place) => { fault?: Fault };
  snapshot: Snapshot;
  /** Missing for another controller's routes, which get only the checks that hold for any. */
  traefik?: Traefik;
  /** An object that is merely not here is taken to exist. */
  isTrusting: boolean;
}

/** Collects what lies on a route's way. */
export class Trail {
  readonly references = new Set<RouteReference>();
  readonly faults = new Set<Fault>();

  constructor(...earlier: Trail[]) {
    for (const trail of earlier) this.include(trail);
  }

  include({ references, faults }: Trail): void {
    for (const reference of references) this.references.add(reference);
    for (const fault of faults) this.faults.add(fault);
  }

  note<Noted extends Fault | undefined>(fault: Noted): Noted {
    if (fault) this.faults.add(fault);
    return fault;
  }
}

export function at({ subject, path }: Place, ...steps: (string | number)[]): Place {
  return { subject, path: [...path, ...steps] };
}

export function fault(code: FaultCode, place: Place, message: string, fix: string): Fault {
  return { code, ...place, message, fix };
}

/** A fault that follows from a setting is proven only if the setting is known. */
export function restingOn(traefik: Traefik, setting: SettingName, given: Fault): Fault {
  if (!isAssumed(traefik, setting)) return given;
  const fix = `${given.fix} If Traefik runs otherwise than is assumed, state its ${setting} in ws-shared.yaml.`;
  return { ...given, fix, isUnproven: true };
}

const MISSING: Record<string, [code: FaultCode, rule: string] | undefined> = {
  Service: ['missing-service', 'backend-not-found'],
  TraefikService: ['missing-service', 'backend-not-found'],
  Middleware: ['missing-middleware', 'middleware-not-found'],
  MiddlewareTCP: ['missing-middleware', 'middleware-not-found'],
  Secret: ['missing-secret', 'invalid-middleware'],
  TLSOption: ['missing-tls-option', 'traefik-object-not-found'],
  IngressRoute: ['missing-parent', 'traefik-object-not-found'],
  ServersTransport: ['missing-transport', 'traefik-object-not-found'],
  Gateway: ['missing-gateway', 'route-not-admitted'],
  ListenerSet: ['missing-gateway', 'route-not-admitted'],
};

/** Whoever silences the finding about an absent object says that the cluster has it. */
export function silences({ resource }: Deployed, rule: string): boolean {
  return ignoredRules(resource).has(rule);
}

export interface Target {
  object?: Deployed;
  fault?: Fault;
}

/**
 * Looks an object up. There is a fault only where the object is absent, and none where that could
 * not be checked.
 */
export function follow(
  { snapshot, isTrusting }: Context,
  trail: Trail,
  sought: Omit<Reference, 'from'>,
  place: Place,
): Target {
  const asked = { ...sought, from: place.subject };
  const reference = { ...asked, ...place, lookup: lookUp(snapshot, asked) };
  trail.references.add(reference);
  const { lookup } = reference;
  const [code, rule = ''] = MISSING[sought.kind] ?? [];
  if (lookup.state === 'found') return { object: lookup.object };
  if (lookup.state === 'unseen' || code === undefined) return {};

  const isUnproven = lookup.evidence === 'others';
  if (silences(place.subject, rule) || (isTrusting && isUnproven)) return {};
  const fix = `Add the ${sought.kind} or correct the reference. If the cluster gets it from elsewhere, list it under "provided" in ws-shared.yaml.`;
  const missing = fault(code, place, describeAbsence(asked, lookup), fix);
  return { fault: trail.note({ ...missing, reference, ...(isUnproven && { isUnproven }) }) };
}

/** Why a provider of this Traefik passes over an object, apart from its class. */
export function whyUnwatched(
  traefik: Traefik,
  name: ProviderName,
  resource: Resource,
): string | undefined {
  const provider = traefik.providers[name];
  if (provider === undefined) return `its ${name} provider is off`;
  const namespace = writtenNamespace(resource);
  if (namespace && provider.namespaces?.length && !provider.namespaces.includes(namespace)) {
    return `its ${name} provider watches only the namespaces ${provider.namespaces.join(', ')}`;
  }
  // The Gateway provider's selector is for GatewayClasses.
  const selector = name === 'kubernetesGateway' ? undefined : provider.labelSelector;
  const isSelected = !selector || matchesSelectorText(selector, resource);
  return isSelected ? undefined : `its ${name} provider takes only objects labelled ${selector}`;
}

export function unwatched(traefik: Traefik, place: Place, reason: string): Fault {
  const message = `Traefik does not read ${resourceId(place.subject.resource)}: ${reason}`;
  const fix = "Change Traefik's settings, or the object.";
  return restingOn(traefik, 'providers', fault('not-watched', place, message, fix));
}

const groupFaults = memoized((traefik: Traefik) =>
  memoized((deployed: Deployed): Fault => {
    const message = `Traefik ${traefik.version} does not read the API group ${OLD_TRAEFIK_GROUP}`;
    const fix = `Write "apiVersion: ${TRAEFIK_GROUP}/v1alpha1".`;
    const place = { subject: deployed, path: ['apiVersion'] };
    return restingOn(traefik, 'version', fault('old-api-group', place, message, fix));
  }),
);

export function oldGroupFault(traefik: Traefik, deployed: Deployed): Fault | undefined {
  const isUnread = apiGroup(deployed.resource) === OLD_TRAEFIK_GROUP && since(traefik, '3.0');
  return isUnread ? groupFaults(traefik)(deployed) : undefined;
}

const byId = memoized((objects: readonly Deployed[]) =>
  groupBy(objects, ({ resource }) => resourceId(resource)),
);

/**
 * Looks up one of Traefik's own objects as `follow` does, and also checks that this Traefik reads
 * it.
 */
export function followToTraefik(
  context: Context,
  trail: Trail,
  sought: Omit<Reference, 'from'>,
  place: Place,
): Target {
  const { traefik, snapshot } = context;
  const target = follow(context, trail, sought, place);
  if (traefik === undefined) return target;
  if (
    sought.name.endsWith('@file') &&
    !traefik.providers.file &&
    !isAssumed(traefik, 'providers')
  ) {
    const message = `${sought.name} does not exist, because Traefik's file provider is off`;
    const off = fault('not-watched', place, message, `Switch it on, or use a ${sought.kind}.`);
    return { fault: trail.note({ ...off, isUnproven: true }) };
  }
  if (target.object === undefined) return target;
  // During a move to the new API group, an object exists in both.
  const twins = byId(objectsOfKind(snapshot, sought.kind)).get(resourceId(target.object.resource));
  const object = [target.object, ...(twins ?? [])].find((one) => !oldGroupFault(traefik, one));
  if (object === undefined) return { fault: trail.note(oldGroupFault(traefik, target.object)) };
  const reason = whyUnwatched(traefik, 'kubernetesCRD', object.resource);
  if (reason === undefined) return { object };
  return { fault: trail.note(unwatched(traefik, { subject: object, path: ['kind'] }, reason)) };
}

/** Traefik's own objects may refer into another namespace, or to another provider, only if it is allowed. */
export function crossingFault(
  { traefik }: Context,
  { kind, name, namespace }: Omit<Reference, 'from'>,
  place: Place,
  provider: ProviderName = 'kubernetesCRD',
): Fault | undefined {
  const own = writtenNamespace(place.subject.resource);
  const settings = traefik?.providers[provider];
  if (traefik === undefined || settings === undefined) return undefined;
  if (name.includes('@') && own && settings.crossProviderNamespaces?.includes(own) === false) {
    const message = `namespace ${own} may not refer to ${name}: it is not in Traefik's crossProviderNamespaces`;
    return fault('cross-namespace', place, message, `Add it there, in the ${provider} provider.`);
  }
  const crosses = name.includes('@')
    ? name.endsWith('@kubernetescrd') && kind !== 'TraefikService'
    : own !== undefined && namespace !== own;
  if (!crosses || provider !== 'kubernetesCRD' || settings.allowCrossNamespace) return undefined;
  const target = name.includes('@')
    ? `a ${kind} as ${name}`
    : `${kind} ${namespace}/${name} from namespace ${own}`;
  const message = `Traefik refuses to use ${target}, because allowCrossNamespace is off`;
  const fix = `Use a ${kind} of the same namespace by its plain name, or switch on providers.kubernetesCRD.allowCrossNamespace.`;
  return restingOn(traefik, 'allowCrossNamespace', fault('cross-namespace', place, message, fix));
}

/** Chains and TraefikServices are followed this deep. What lies deeper is not simulated. */
export const MAX_NESTING = 100;

/** Reads each object once for a Traefik. Meeting one again while it is being read is a cycle. */
export function readOnce<Result>(
  read: (context: Context, deployed: Deployed) => Result,
): (context: Context, deployed: Deployed) => Result | 'cycle' | 'too deep' {
  type State = { results: Map<Deployed, Result | 'cycle'>; depth: number };
  const states = memoized<Context, State>(() => ({ results: new Map(), depth: 0 }));
  return (context, deployed) => {
    const state = states(context);
    const known = state.results.get(deployed);
    if (known !== undefined) return known;
    if (state.depth >= MAX_NESTING) return 'too deep';
    state.results.set(deployed, 'cycle');
    state.depth++;
    const result = read(context, deployed);
    state.depth--;
    state.results.set(deployed, result);
    return result;
  };
}
