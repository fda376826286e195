import { compareText, groupBy } from '@ws-shared/collections';
import { accessOf, protectionOf, type Access, type Route } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { routeSummaries, type RouteSummary } from '../route-summary.js';

export interface ListedRoute extends RouteSummary {
  environment: string | null;
  protocol: Route['protocol'];
  access: Access;
  /** What every client must pass. */
  authentication: { name: string; type: string | null }[];
  /** Plugins, Middlewares that are not here, and another controller's class. They may authenticate too. */
  notSimulated: string[];
  /** The repository has deployers, and none of them deploys it. */
  isUnused: boolean;
}

/** Named environments first; in each, by host and path. */
export function listRoutes(snapshots: readonly Snapshot[]): ListedRoute[] {
  const hasDeployers = snapshots.some(({ isDeployed }) => isDeployed);
  return snapshots
    .flatMap((snapshot) =>
      [...routeSummaries(snapshot)].map(([route, summary]): ListedRoute => {
        const { authentication, unknown } = protectionOf(route);
        return {
          environment: snapshot.cluster,
          ...summary,
          protocol: route.protocol,
          access: accessOf(route),
          authentication: authentication.map(({ reference, type }) => ({
            name: reference,
            type: type ?? null,
          })),
          notSimulated: [
            ...unknown.map(({ reference }) => reference),
            ...(route.traefik ? [] : [`class ${route.className}`]),
          ],
          isUnused: hasDeployers && !snapshot.isDeployed,
        };
      }),
    )
    .sort(
      (a, b) =>
        Number(a.isUnused) - Number(b.isUnused) ||
        Number(a.environment === null) - Number(b.environment === null) ||
        compareText(a.environment ?? a.overlay, b.environment ?? b.overlay) ||
        compareText(a.host, b.host) ||
        compareText(a.path, b.path) ||
        compareText(b.url, a.url),
    );
}

/** A deployed host with at least one path that has no known authentication or allow-list. */
export interface OpenHost {
  environment: string | null;
  host: string;
  paths: string[];
  /** The plugins, and the middlewares that were not checked, which may protect those paths. */
  unknown: string[];
}

export function isOpen({ access, isUnused }: ListedRoute): boolean {
  return access.level === 'open' && !isUnused;
}

export function listOpenHosts(routes: readonly ListedRoute[]): OpenHost[] {
  const byHost = groupBy(
    routes.filter(isOpen),
    ({ environment, host }) => `${environment} ${host}`,
  );
  return [...byHost.values()].map((own) => ({
    environment: own[0].environment,
    host: own[0].host,
    paths: [...new Set(own.map(({ path }) => path))],
    unknown: [...new Set(own.flatMap(({ access }) => access.unknown))],
  }));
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
