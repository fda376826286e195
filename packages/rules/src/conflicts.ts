// Finds the routes and other claims that compete with each other.
import { resourceId } from '@ws-shared/manifests';
import { entrypointsOf, isAssumed, type Route } from '@ws-shared/routing';
import type { Deployed } from '@ws-shared/routing/snapshot';

/** One object's hold on something that only one may have, such as a URL or a Secret. */
export interface Claim {
  key: string;
  /** Claims of one owner do not conflict. */
  owner: string;
  /** The entrypoints on which it holds. Empty for all of them. */
  entrypoints: readonly string[];
}

/** Finds a conflicting claim in constant time, however many share a key. */
export class ClaimIndex<Kind extends Claim> {
  /** Two claims with different owners are enough: whoever asks conflicts with one of them. */
  private readonly firstTwo = new Map<string, Kind[]>();

  constructor(claims: Iterable<Kind>) {
    for (const claim of claims) {
      const entrypoints =
        claim.entrypoints.length === 0
          ? ['every']
          : claim.entrypoints.map((entrypoint) => `=${entrypoint}`);
      for (const entrypoint of ['any', ...entrypoints]) {
        const slot = `${claim.key}\n${entrypoint}`;
        const [first, second] = this.firstTwo.get(slot) ?? [];
        if (first === undefined) this.firstTwo.set(slot, [claim]);
        else if (!second && first.owner !== claim.owner) this.firstTwo.set(slot, [first, claim]);
      }
    }
  }

  conflictWith({ key, owner, entrypoints }: Claim): Kind | undefined {
    const asked =
      entrypoints.length === 0
        ? ['any']
        : [...entrypoints.map((entrypoint) => `=${entrypoint}`), 'every'];
    return asked
      .flatMap((entrypoint) => this.firstTwo.get(`${key}\n${entrypoint}`) ?? [])
      .find((claim) => claim.owner !== owner);
  }
}

/** Names the other object, with its unit if that is a different one. */
export function describeOther(other: Deployed, own: Deployed): string {
  const id = resourceId(other.resource);
  return other.unit === own.unit ? id : `${id} in ${other.unit}`;
}

/**
 * Whether the route's entrypoints are known. They are not for another controller, or under a
 * Gateway that is not here.
 */
function isBound({ traefik, gateway }: Route): boolean {
  return traefik !== undefined && (gateway === undefined || gateway.port !== undefined);
}

/**
 * Names the proxy that serves a route. Routes can meet only in one Traefik, or else behind one
 * class or Gateway.
 */
export function proxyOf(route: Route): string {
  const { gateway, className, traefik } = route;
  if (isBound(route)) return `Traefik ${traefik?.name}`;
  return gateway ? `Gateway ${gateway.namespace}/${gateway.name}` : `class ${className}`;
}

/** The route's entrypoints, or its listener. Empty for all of them. */
export function entrypointsOrListener(route: Route): string[] {
  if (isBound(route)) return route.bindings.map(({ entrypoint }) => entrypoint);
  return route.gateway?.listener === undefined ? route.entrypoints : [route.gateway.listener];
}

/**
 * The route's entrypoints, each with its scheme, because plain and TLS routers of one entrypoint
 * never compete.
 */
export function routerLists(route: Route): string[] {
  if (!isBound(route)) return entrypointsOrListener(route);
  return route.bindings.map(({ entrypoint, scheme }) => `${entrypoint} ${scheme}`);
}

/** Where two routes meet, such as `entrypoint web`. */
export function describeSharedEntrypoint(route: Route, other: Route): string {
  const { gateway } = route;
  const [own, others] = [entrypointsOrListener(route), entrypointsOrListener(other)];
  const shared = own.find((name) => others.includes(name)) ?? own[0] ?? others[0];
  if (
    gateway &&
    gateway.name === other.gateway?.name &&
    gateway.namespace === other.gateway.namespace
  ) {
    const listener = gateway.listener ?? other.gateway.listener;
    return `${listener === undefined ? 'every listener' : `listener ${listener}`} of Gateway ${gateway.namespace}/${gateway.name}`;
  }
  const isEverywhere = [route, other].every((one) => entrypointsOf(one).length === 0);
  return isEverywhere || shared === undefined ? 'every entrypoint' : `entrypoint ${shared}`;
}

/**
 * Whether different Traefiks may serve the two routes. Unless its settings are known, it is only
 * assumed that one Traefik takes both classes.
 */
export function mayBeApart(a: Route, b: Route): boolean {
  const [one, other] = [a, b].map(({ className = 'traefik' }) => className);
  return one !== other && a.traefik !== undefined && isAssumed(a.traefik, 'providers');
}
