import { groupBy } from '@ws-shared/collections';
import { counted, firstFew, formatProblem } from '@ws-shared/problems';
import type { RouteSummary } from '@ws-shared/validate';
import type { Deletion, Diff, OverlayChange, RouteChange } from '@ws-shared/validate/diff';
import { ROUTE_TRAITS } from '@ws-shared/validate/answer';

export const SIGNS = { added: '+', removed: '-', changed: '~' } as const;

export interface RouteLine {
  heading: 'Broken' | 'Lose protection' | 'Made public' | 'Removed' | 'Added' | 'Changed';
  url: string;
  backend: string;
  /** Its environment, or else its overlay. */
  place: string;
  details: string[];
  /** Each with its place. */
  causes: string[];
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
  return routes.flatMap((one) => {
    const { change, broken, lostProtection, madePublic, environment, before, after } = one;
    const route = after ?? before;
    if (route === null) return [];
    const details = before && after ? differences(before, after) : features(route);
    return {
      heading: broken
        ? 'Broken'
        : lostProtection
          ? 'Lose protection'
          : madePublic
            ? 'Made public'
            : HEADINGS[change],
      url: route.url,
      backend: route.backend,
      place: `${environment ?? route.overlay}${one.undeployed ? ', not deployed from here' : ''}`,
      // The heading or the cause says these already.
      details: details.filter(
        (detail) =>
          !(madePublic && !lostProtection && detail === 'public') &&
          !(broken && detail.startsWith('not served')),
      ),
      causes: one.causes.map(({ file, line, message }) => `${file}:${line}: ${message}`),
    };
  });
}

/** The resources below show every removal, but not what becomes of data or of an object that moves. */
export function notableDeletions({ deletions }: Diff): Deletion[] {
  return deletions.filter(({ holdsData, movedTo, isPruned }) => (movedTo ? isPruned : holdsData));
}

export function overlayTitle({ path, unit, undeployed }: OverlayChange): string {
  return `${unit ?? path}${undeployed ? ' (not deployed from here)' : ''}`;
}

function isUncompared({ status }: OverlayChange): boolean {
  return status === 'broken' || status === 'not-compared';
}

/** Overlays with the same obstacle share an entry, since a broken parent may hide a hundred. */
export function obstacles({
  overlays,
}: Diff): { title: string; isBroken: boolean; text: string }[] {
  const entries = overlays.filter(isUncompared).map((overlay) => ({
    title: overlayTitle(overlay),
    isBroken: overlay.status === 'broken',
    text: overlay.problems.map(formatProblem).join('\n'),
  }));
  return [...groupBy(entries, ({ isBroken, text }) => `${isBroken}${text}`).values()]
    .map((group) => ({ ...group[0], title: firstFew(group.map(({ title }) => title)) }))
    .sort((a, b) => Number(a.isBroken) - Number(b.isBroken));
}

export function hasChanges({ routes, declared, overlays }: Diff): boolean {
  return (
    routes.length + declared.length > 0 || overlays.some(({ resources }) => resources.length > 0)
  );
}

/** Such as `Routes: 1 made public, 2 removed. Resources: 4 changed, in 2 of 3 units compared.` */
export function diffSummary(diff: Diff): string {
  const { routes, declared, overlays, ignored } = diff;
  if (overlays.length === 0) return 'No unit is affected.';
  const headings = routeLines(routes).map(({ heading }) => heading);
  const tally = [...new Set(headings)].map(
    (heading) =>
      `${headings.filter((one) => one === heading).length} ${heading.toLowerCase().replace('lose', 'losing')}`,
  );
  const hosts = [...groupBy(declared, ({ change }) => change)].map(
    ([change, { length }]) => `${length} ${change}`,
  );
  const changed = overlays.filter(({ resources }) => resources.length > 0);
  const resources = changed.reduce((sum, overlay) => sum + overlay.resources.length, 0);
  const compared = counted(overlays.filter((one) => !isUncompared(one)).length, 'unit');
  const count = (status: OverlayChange['status']): number =>
    overlays.filter((overlay) => overlay.status === status).length;
  return [
    count('broken') > 0 && `${counted(count('broken'), 'unit')} would not build.`,
    count('not-compared') > 0 && `${counted(count('not-compared'), 'unit')} could not be checked.`,
    routes.length > 0 && `Routes: ${tally.join(', ')}.`,
    hosts.length > 0 && `Declared hosts: ${hosts.join(', ')}.`,
    !overlays.every(isUncompared) && [
      routes.length + hosts.length === 0 && 'No route changes.',
      resources > 0
        ? `Resources: ${resources} changed, in ${changed.length} of ${compared} compared.`
        : `The output is ${ignored > 0 ? 'otherwise ' : ''}the same for the ${compared} compared.`,
    ],
    ignored > 0 && `diff.ignore hides ${counted(ignored, 'change')}.`,
  ]
    .flat()
    .filter(Boolean)
    .join(' ');
}
