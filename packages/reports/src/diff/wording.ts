import { counted } from '@ws-shared/problems';
import type { RouteSummary } from '@ws-shared/validate';
import {
  type Diff,
  type OverlayChange,
  type RouteChange,
  ROUTE_TRAITS,
} from '@ws-shared/validate/diff';

export const SIGNS = { added: '+', removed: '-', changed: '~' } as const;

export interface RouteLine {
  heading: 'Made public' | 'Removed' | 'Added' | 'Changed';
  url: string;
  backend: string;
  /** Its environment, or else its overlay. */
  place: string;
  details: string[];
}

const HEADINGS = { added: 'Added', removed: 'Removed', changed: 'Changed' } as const;

function traitText(value: RouteSummary[keyof typeof ROUTE_TRAITS]): string {
  return [value ?? []].flat().join(', ') || 'none';
}

function differences(before: RouteSummary, after: RouteSummary): string[] {
  const traits = Object.keys(ROUTE_TRAITS) as (keyof typeof ROUTE_TRAITS)[];
  return traits.flatMap((trait) => {
    const [old, now] = [traitText(before[trait]), traitText(after[trait])];
    // Any change matters more on a public route.
    if (trait === 'exposure' && old === 'public' && now === 'public') return now;
    if (old === now) return [];
    if (trait === 'fault') return after.fault === null ? 'served again' : `not served: ${now}`;
    return `${ROUTE_TRAITS[trait]}: ${old} → ${now}`;
  });
}

/** What sets a route apart from a plain prefix. */
function features({ exposure, match, path, middlewares, fault }: RouteSummary): string[] {
  return [
    exposure !== 'unknown' && exposure,
    match !== `Prefix ${path}` && match,
    middlewares.length > 0 && `through ${middlewares.join(', ')}`,
    fault !== null && `not served: ${fault}`,
  ].filter((feature) => feature !== false);
}

export function routeLines(routes: readonly RouteChange[]): RouteLine[] {
  return routes.flatMap(({ change, madePublic, environment, before, after }) => {
    const route = after ?? before;
    if (route === null) return [];
    const details = before && after ? differences(before, after) : features(route);
    return {
      heading: madePublic ? 'Made public' : HEADINGS[change],
      url: route.url,
      backend: route.backend,
      place: environment ?? route.overlay,
      details: madePublic ? details.filter((detail) => detail !== 'public') : details,
    };
  });
}

export function isUncompared({ status }: OverlayChange): boolean {
  return status === 'broken' || status === 'not-compared';
}

export function hasChanges({ routes, overlays }: Diff): boolean {
  return routes.length > 0 || overlays.some(({ resources }) => resources.length > 0);
}

/** Such as `Routes: 1 made public, 2 removed. Resources: 4 changed, in 2 of 3 overlays compared.` */
export function diffSummary(diff: Diff): string {
  const { routes, overlays } = diff;
  if (overlays.length === 0) return 'No overlay is affected.';
  const headings = routeLines(routes).map(({ heading }) => heading);
  const tally = [...new Set(headings)].map(
    (heading) => `${headings.filter((one) => one === heading).length} ${heading.toLowerCase()}`,
  );
  const changed = overlays.filter(({ resources }) => resources.length > 0);
  const resources = changed.reduce((sum, overlay) => sum + overlay.resources.length, 0);
  const compared = counted(overlays.filter((one) => !isUncompared(one)).length, 'overlay');
  const count = (status: OverlayChange['status']): number =>
    overlays.filter((overlay) => overlay.status === status).length;
  return [
    count('broken') > 0 && `${counted(count('broken'), 'overlay')} would not build.`,
    count('not-compared') > 0 &&
      `${counted(count('not-compared'), 'overlay')} could not be compared.`,
    !overlays.every(isUncompared) && [
      routes.length > 0 ? `Routes: ${tally.join(', ')}.` : 'No route changes.',
      resources > 0
        ? `Resources: ${resources} changed, in ${changed.length} of ${compared} compared.`
        : `The output is the same for the ${compared} compared.`,
    ],
  ]
    .flat()
    .filter(Boolean)
    .join(' ');
}
