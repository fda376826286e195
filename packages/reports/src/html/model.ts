import type { Exposure } from '@ws-shared/routing';
import {
  type Report,
  summarizeRoutes,
  type RouteSummary,
  mergeFindings,
  type MergedFinding,
} from '@ws-shared/validate';
import type { FormatContext } from '../formats/context.js';
import { overlayName } from '../formats/summary.js';

/** No environment can have this name, since it has a space. */
export const NO_ENVIRONMENT = 'no environment';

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

export interface PageFinding extends MergedFinding {
  id: string;
  environments: string[];
}

export interface PageRoute extends RouteSummary {
  environment: string;
  /** The gravest finding about its resource. */
  finding?: PageFinding;
}

export type Routes = [PageRoute, ...PageRoute[]];

export interface Page {
  report: Report;
  environments: string[];
  findings: PageFinding[];
  routes: PageRoute[];
}

const { compare } = new Intl.Collator('en', { numeric: true });

function compareRoutes(a: PageRoute, b: PageRoute): number {
  return (
    EXPOSURE_ORDER.indexOf(a.exposure) - EXPOSURE_ORDER.indexOf(b.exposure) ||
    compare(a.environment, b.environment) ||
    compare(a.host, b.host) ||
    compare(a.path, b.path)
  );
}

export function buildPage(report: Report, { snapshots }: FormatContext): Page {
  const environmentOf = new Map(
    report.overlays.map((one) => [overlayName(one), one.environment ?? NO_ENVIRONMENT]),
  );
  const findings = mergeFindings(report.findings).map((finding, index) => ({
    ...finding,
    id: `finding-${index + 1}`,
    environments: [...new Set(finding.overlays.flatMap((path) => environmentOf.get(path) ?? []))],
  }));
  const gravest = new Map(
    findings
      .toReversed()
      .flatMap((one) => one.overlays.map((overlay) => [`${overlay}\n${one.resource}`, one])),
  );
  const routes = snapshots.flatMap((snapshot) =>
    summarizeRoutes(snapshot).map((route) => ({
      ...route,
      environment: snapshot.cluster ?? NO_ENVIRONMENT,
      finding: gravest.get(`${route.overlay}\n${route.resource}`),
    })),
  );
  const names = new Set([...environmentOf.values(), ...routes.map((one) => one.environment)]);
  const environments = [...names].sort(
    (a, b) => Number(a === NO_ENVIRONMENT) - Number(b === NO_ENVIRONMENT) || compare(a, b),
  );
  return { report, environments, findings, routes: routes.sort(compareRoutes) };
}
