import { memoized } from '@ws-shared/collections';
import type { Snapshot, Unseen } from '../snapshot/snapshot.js';
import { ASSUMED_TRAEFIK, type Traefik } from '../traefik/traefik.js';
import { chartInstallation, traefikReleases } from './charts.js';
import { readTraefik } from './installation.js';
import { withStated, type TraefikSettings } from './stated.js';
import { workloadInstallations } from './workloads.js';

const fullName = ({ namespace, name }: Pick<Traefik, 'name' | 'namespace'>): string =>
  namespace ? `${namespace}/${name}` : name;

const installedIn = memoized((part: Pick<Snapshot, 'resources' | 'unseen'>): Traefik[] => {
  const all = [...traefikReleases(part).map(chartInstallation), ...workloadInstallations(part)];
  // A rendered workload comes last, and so takes the place of values that describe the same one.
  const distinct = [...new Map(all.map((item) => [fullName(item), item])).values()];
  return distinct.map((item) => {
    const isAmbiguous = distinct.some((other) => other !== item && other.name === item.name);
    return readTraefik(isAmbiguous ? { ...item, name: fullName(item) } : item);
  });
});

const installedElsewhere = memoized(
  ({ installations = [], unseen }: NonNullable<Snapshot['elsewhere']>): Traefik[] =>
    installedIn({ resources: installations, unseen }),
);

/** Without a deployer, the repository's only Traefik is likely the one that serves an overlay. */
function borrowed({ isDeployed, elsewhere }: Snapshot): Traefik[] {
  const [only, another] = !isDeployed && elsewhere ? installedElsewhere(elsewhere) : [];
  if (!only || another) return [];
  return [{ ...only, origin: { ...only.origin, from: 'assumed' }, origins: {} }];
}

/** A unit that was not built, and whose Traefik may take any route with any settings. */
export const hiddenTraefik = memoized((snapshot: Snapshot): Unseen | null => {
  const isRead = ({ unit }: Unseen): boolean =>
    snapshot.unseen.some((other) => other.unit === unit && other.release?.chart === 'traefik');
  return snapshot.unseen.find((one) => one.hidesTraefik && !isRead(one)) ?? null;
});

/** The repository runs Traefik, but nothing says which of its settings hold for these overlays. */
export function isTraefikOpen(snapshot: Snapshot): boolean {
  const { isDeployed, elsewhere } = snapshot;
  if (isDeployed || !elsewhere || installedIn(snapshot).length > 0) return false;
  return (
    installedElsewhere(elsewhere).length > 1 || elsewhere.unseen.some((one) => one.hidesTraefik)
  );
}

function withEnvironment(read: Traefik[], settings: TraefikSettings): Traefik[] {
  const named = Object.entries(settings.traefiks ?? {});
  const isNamed = (traefik: Traefik, name: string): boolean =>
    name === traefik.name || name === fullName(traefik);
  const all = [
    ...read,
    ...named
      .filter(([name]) => !read.some((traefik) => isNamed(traefik, name)))
      .map(([name]) => ({ ...ASSUMED_TRAEFIK, name })),
  ];
  if (all.length === 0) all.push(ASSUMED_TRAEFIK);

  return all.map((traefik) => {
    // An entrypoint that only another Traefik has is not stated for this one.
    const entrypoints = Object.entries(settings.entrypoints ?? {}).filter(
      ([name]) => name in traefik.entrypoints || !all.some((other) => name in other.entrypoints),
    );
    // The class that our chart writes is meant for Traefik, unless Traefik is known to want another.
    const takesAnyClass = all.length === 1 && !traefik.providers.kubernetesIngress?.ingressClass;
    const className = takesAnyClass ? settings.values?.defaultIngress?.className : undefined;
    const common = withStated(traefik, {
      ...settings.traefik,
      strictPrefixMatching: settings.strictPrefixMatching,
      entrypoints: Object.fromEntries(entrypoints),
      classes: [...(settings.traefikClasses ?? []), ...(className ? [className] : [])],
    });
    return withStated(common, named.find(([name]) => isNamed(traefik, name))?.[1] ?? null);
  });
}

/**
 * The cluster's Traefiks: those that its units run, with what `ws-shared.yaml` states on top. Where
 * none is known, one is assumed.
 */
export const traefiksOf = memoized((snapshot: Snapshot): readonly Traefik[] => {
  if (snapshot.controllers?.length) return snapshot.controllers;
  const own = installedIn(snapshot);
  return withEnvironment(own.length > 0 ? own : borrowed(snapshot), snapshot.environment ?? {});
});
