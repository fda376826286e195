import { summarizeRoutes, type RouteSummary } from '../route-summary.js';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { compareText } from '@ws-shared/collections';

export interface ListedRoute extends RouteSummary {
  environment: string | null;
}

/** Named environments first; in each, by host and path. */
export function listRoutes(snapshots: readonly Snapshot[]): ListedRoute[] {
  return snapshots
    .flatMap((snapshot) =>
      summarizeRoutes(snapshot).map((one) => ({ environment: snapshot.cluster, ...one })),
    )
    .sort(
      (a, b) =>
        Number(a.environment === null) - Number(b.environment === null) ||
        compareText(a.environment ?? a.overlay, b.environment ?? b.overlay) ||
        compareText(a.host, b.host) ||
        compareText(a.path, b.path) ||
        compareText(b.url, a.url),
    );
}

/** A host in the values of a chart that was not rendered. */
export interface DeclaredHost {
  host: string;
  file: string;
  line: number;
  environment: string | null;
}

export function listDeclared(snapshots: readonly Snapshot[]): DeclaredHost[] {
  return snapshots.flatMap(({ cluster: environment, unseen }) => {
    const hosts = unseen.flatMap(({ declared = [] }) => declared);
    const firsts = new Map(hosts.toReversed().map((one) => [one.host, one]));
    return [...firsts.values()]
      .map(({ host, file, line }) => ({ host, file, line, environment }))
      .sort((a, b) => compareText(a.host, b.host));
  });
}
