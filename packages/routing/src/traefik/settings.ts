import type { Route } from '../model/route.js';
import type { TraefikSettings } from '../settings/stated.js';

export type { TraefikSettings };
export { traefiksOf } from '../settings/traefiks.js';

export function isTraefiks({ controller, className }: Route, settings: TraefikSettings): boolean {
  if (controller !== 'unknown') return controller === 'traefik';
  const known = [...(settings.traefikClasses ?? []), settings.values?.defaultIngress?.className];
  return known.includes(className);
}
