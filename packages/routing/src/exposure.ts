import type { EnvironmentValues } from '@ws-shared/core';
import { limitsAddresses } from './protection.js';
import type { Route } from './route.js';

/**
 * - `confined`: an allow-list, the internal entrypoints or the internal Gateway keep outsiders out.
 * - `internal`: only its name is internal. It answers whoever reaches its entrypoint.
 * - `public`: under the public suffix, or open to every host.
 * - `unknown`: under neither suffix.
 */
export type Exposure = 'public' | 'internal' | 'confined' | 'unknown';

function isConfined(route: Route, { confineInternal, gateway }: EnvironmentValues): boolean {
  if (limitsAddresses(route)) return true;
  if (route.gateway) {
    const internal = gateway?.internalName ?? 'internal';
    return (
      internal !== (gateway?.publicName ?? 'public') &&
      route.gateway.name === internal &&
      route.gateway.namespace === (gateway?.namespace ?? 'traefik') &&
      !route.gateway.sharesPortWith?.includes(
        `${route.gateway.namespace}/${gateway?.publicName ?? 'public'}`,
      )
    );
  }
  const internal = confineInternal?.entrypoints?.split(/, ?/) ?? [];
  return route.entrypoints.length > 0 && route.entrypoints.every((name) => internal.includes(name));
}

export function exposureOf(route: Route, values: EnvironmentValues = {}): Exposure {
  if (isConfined(route, values)) return 'confined';
  if (route.host === '') return 'public';
  // One suffix may end in the other, so the longer one decides.
  const fit = (suffix?: string | null): number =>
    suffix && `.${route.host}`.endsWith(`.${suffix}`) ? suffix.length : 0;
  const internalFit = fit(values.domains?.localDomainSuffix);
  const publicFit = fit(values.domains?.publicDomainSuffix);
  if (internalFit > publicFit) return 'internal';
  return publicFit > 0 ? 'public' : 'unknown';
}
