// Finds the routes and other claims that compete with each other.
import { listAt, resourceId } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { Route } from '@ws-shared/routing';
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

/** Where the route's host is written, or the route itself if it names none. */
export function hostPathOf({ kind, resource, field, host }: Route): FieldPath {
  if (kind === 'Ingress') return host === '' ? field : [...field.slice(0, 3), 'host'];
  const index = listAt(resource, 'spec', 'hostnames').indexOf(host);
  return index < 0 ? field : ['spec', 'hostnames', index];
}

/** Routes can meet only behind one ingress class, or one Gateway. Traefik takes a classless Ingress. */
export function proxyOf({ gateway, className = 'traefik' }: Route): string {
  return gateway ? `Gateway ${gateway.namespace}/${gateway.name}` : `class ${className}`;
}

/** Its entrypoints or its listener. Empty for all of them. */
export function entrypointsOrListener({ gateway, entrypoints }: Route): string[] {
  return gateway?.listener === undefined ? entrypoints : [gateway.listener];
}

/** Where two routes meet, such as `entrypoint web`. */
export function describeSharedEntrypoint(route: Route, other: Route): string {
  const [own, others] = [entrypointsOrListener(route), entrypointsOrListener(other)];
  const entrypoint = own.find((name) => others.includes(name)) ?? own[0] ?? others[0];
  const noun = route.gateway ? 'listener' : 'entrypoint';
  const place = entrypoint === undefined ? `every ${noun}` : `${noun} ${entrypoint}`;
  return route.gateway ? `${place} of ${proxyOf(route)}` : place;
}
