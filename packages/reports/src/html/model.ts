import { cached, groupBy } from '@ws-shared/collections';
import type { Exposure } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { hideSecrets } from '@ws-shared/system/secrets';
import {
  routeSummaries,
  type Gate,
  type Outcome,
  type OverlayResult,
  type Report,
} from '@ws-shared/validate';
import { decide, unitName } from '@ws-shared/validate/answer';
import type { FormatContext } from '../formats/context.js';
import { caveatsOf, type Caveat } from '../formats/not-checked.js';
import { linkFindings, type PageFinding } from './finding-links.js';
import { onlyUpgrades, routeFacts, type RouteFacts } from './route-facts.js';

/** No environment can have these names, since they have a space. */
export const NO_ENVIRONMENT = 'no environment';
export const NOT_DEPLOYED = 'not deployed';

/** From the most exposed to the least, which is also their order on the page. */
export const EXPOSURES: Record<Exposure, { label: string; meaning: string }> = {
  public: { label: 'Public', meaning: 'Under the public domain, or open to every host name.' },
  unknown: {
    label: 'Unclassified',
    meaning: 'Under no domain that ws-shared.yaml gives for the environment. It may be public.',
  },
  internal: {
    label: 'Internal',
    meaning: 'Internal by name only: it answers whoever can reach its entrypoint.',
  },
  confined: {
    label: 'Confined',
    meaning: 'An allow-list, an internal entrypoint or the internal Gateway keeps outsiders out.',
  },
};

export const EXPOSURE_ORDER = Object.keys(EXPOSURES) as Exposure[];

export interface PageRoute extends RouteFacts {
  environment: string;
  /** Equal for the routes of one host that are deployed together. */
  site: string;
  /** The gravest first. */
  findings: Pick<PageFinding, 'id' | 'severity' | 'rule'>[];
}

export type Routes = [PageRoute, ...PageRoute[]];

/** A host in the values of a chart that was not rendered. */
export interface PageDeclaredHost {
  host: string;
  environment: string;
  overlay: string;
  place: string;
  reason: string;
}

export interface Page {
  report: Report;
  gate: Gate;
  caveats: Caveat[];
  outcome: Outcome;
  environments: string[];
  /** By overlay name. */
  environmentOf: ReadonlyMap<string, string>;
  findings: PageFinding[];
  routes: PageRoute[];
  /** The routes that the map draws, for each host in each exposure. Every count of hosts is of these. */
  hosts: Routes[];
  declared: PageDeclaredHost[];
}

/** Overlays that nothing deploys are kept apart from their environment, so as not to colour it. */
function environmentLabel({
  environment,
  undeployed,
}: Pick<OverlayResult, 'environment'> & { undeployed?: boolean }): string {
  if (!undeployed) return environment ?? NO_ENVIRONMENT;
  return environment === null ? NOT_DEPLOYED : `${environment}, ${NOT_DEPLOYED}`;
}

export function isUndeployed(environment: string): boolean {
  return environment.endsWith(NOT_DEPLOYED);
}

/** A deployed route that neither authentication nor an allow-list is known to protect. */
export function isOpen({ access, environment }: PageRoute): boolean {
  return access.level === 'open' && !isUndeployed(environment);
}

function hostsOf(routes: readonly PageRoute[]): Routes[] {
  const sites = groupBy(routes, ({ site }) => site);
  // A redirect to HTTPS is a fact of its host, and needs a row only if there is more to say.
  const drawn = routes.filter(
    (route) =>
      !onlyUpgrades(route) ||
      route.findings.length > 0 ||
      sites.get(route.site)?.every(onlyUpgrades),
  );
  return [...groupBy(drawn, ({ exposure, site }) => `${exposure} ${site}`).values()];
}

const { compare } = new Intl.Collator('en', { numeric: true });

function compareEnvironments(a: string, b: string): number {
  const rank = (name: string): number => (isUndeployed(name) ? 2 : Number(name === NO_ENVIRONMENT));
  return rank(a) - rank(b) || compare(a, b);
}

function compareRoutes(a: PageRoute, b: PageRoute): number {
  return (
    Number(isUndeployed(a.environment)) - Number(isUndeployed(b.environment)) ||
    EXPOSURE_ORDER.indexOf(a.exposure) - EXPOSURE_ORDER.indexOf(b.exposure) ||
    compareEnvironments(a.environment, b.environment) ||
    compare(a.host, b.host) ||
    compare(a.path, b.path)
  );
}

export function buildPage(report: Report, context: FormatContext): Page {
  const { snapshots, places = [], strict, newOnly } = context;
  const gate = { strict, newOnly };
  const outcome = decide(report, gate);
  const environmentOf = new Map(
    report.overlays.map((one) => [unitName(one), environmentLabel(one)]),
  );
  const hasDeployers = snapshots.some(({ isDeployed }) => isDeployed);
  // A snapshot also has units that the run only compared with, which the report does not list.
  const environmentIn = ({ cluster, isDeployed }: Snapshot, unit: string): string =>
    cached(environmentOf, unit, () =>
      environmentLabel({ environment: cluster, undeployed: hasDeployers && !isDeployed }),
    );
  const described = snapshots.flatMap((snapshot, index) =>
    [...routeSummaries(snapshot)].map(([route, summary]) => ({
      route,
      snapshot,
      shown: {
        ...routeFacts(snapshot, route, summary),
        environment: environmentIn(snapshot, summary.overlay),
        site: `${index} ${summary.host}`,
      },
    })),
  );
  const declared = snapshots.flatMap((snapshot) => {
    const hosts = snapshot.unseen.flatMap(({ declared = [], unit, reason }) =>
      declared.map(({ host, file, line }) => {
        const environment = environmentIn(snapshot, unit);
        return { host, environment, overlay: unit, place: `${file}:${line}`, reason };
      }),
    );
    return [...groupBy(hosts, ({ host }) => host).values()].map(([first]) => first);
  });
  const { findings, findingsOn } = linkFindings(report.findings, places, {
    routes: new Map(described.map(({ route, snapshot }) => [route, snapshot])),
    hosts: new Set([...described.map(({ shown }) => shown), ...declared].map(({ host }) => host)),
    environmentOf,
  });
  const routes = described.map(({ route, shown }) => ({
    ...shown,
    findings: (findingsOn.get(route) ?? []).map(({ id, severity, rule }) => ({
      id,
      severity,
      rule,
    })),
  }));
  declared.sort(
    (a, b) => compareEnvironments(a.environment, b.environment) || compare(a.host, b.host),
  );
  const shown = hideSecrets({ routes: routes.sort(compareRoutes), declared }, context.secrets);
  return {
    report,
    gate,
    outcome,
    caveats: caveatsOf(report, outcome, context.verbose),
    environments: [...new Set(environmentOf.values())].sort(compareEnvironments),
    environmentOf,
    findings,
    ...shown,
    hosts: hostsOf(shown.routes),
  };
}
