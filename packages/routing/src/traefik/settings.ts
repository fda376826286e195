import type { Route } from '../model/route.js';

export interface EntrypointSettings {
  port?: number | null;
  tls?: boolean | null;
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
