import { memoized } from '@ws-shared/collections';
import type { Route } from '../model/route.js';
import type { Snapshot } from '../snapshot/snapshot.js';
import { ASSUMED_TRAEFIK, type Entrypoint, type Origin, type Traefik } from './traefik.js';

export interface EntrypointSettings {
  port?: number | null;
  tls?: boolean | null;
  asDefault?: boolean | null;
}

/** How an environment's Traefik is run, which no Ingress or route tells. */
export interface TraefikSettings {
  strictPrefixMatching?: boolean | null;
  entrypoints?: Record<string, EntrypointSettings | null> | null;
  /** Ingress and Gateway classes that are Traefik's although their names do not say so. */
  traefikClasses?: string[] | null;
  values?: { defaultIngress?: { className?: string | null } | null };
}

export function isTraefiks({ controller, className }: Route, settings: TraefikSettings): boolean {
  if (controller !== 'unknown') return controller === 'traefik';
  const known = [...(settings.traefikClasses ?? []), settings.values?.defaultIngress?.className];
  return known.includes(className);
}

const STATED: Origin = { from: 'stated', source: 'ws-shared.yaml' };

/** The assumed Traefik, with what an environment states. */
function statedTraefik(settings: TraefikSettings): Traefik {
  const entrypoints: Record<string, Entrypoint> = { ...ASSUMED_TRAEFIK.entrypoints };
  for (const [name, stated] of Object.entries(settings.entrypoints ?? {})) {
    const given = Object.entries(stated ?? {}).filter(([, value]) => (value ?? null) !== null);
    entrypoints[name] = { ...entrypoints[name], ...Object.fromEntries(given), origin: STATED };
  }
  const strictPrefixMatching = settings.strictPrefixMatching ?? undefined;
  return {
    ...ASSUMED_TRAEFIK,
    providers: { ...ASSUMED_TRAEFIK.providers, kubernetesIngress: { strictPrefixMatching } },
    classes: [
      ...(settings.traefikClasses ?? []),
      settings.values?.defaultIngress?.className ?? [],
    ].flat(),
    entrypoints,
    origins: strictPrefixMatching === undefined ? {} : { strictPrefixMatching: STATED },
  };
}

/** The cluster's Traefiks. Where none is known, one is assumed. */
export const traefiksOf = memoized(({ controllers, environment }: Snapshot): readonly Traefik[] =>
  controllers?.length ? controllers : [statedTraefik(environment ?? {})],
);
