import { summarizeRoutes, type RouteSummary } from '../route-summary.js';
import type { NamedScope } from '../run/workspace.js';
import { compareText } from '@ws-shared/collections';

export interface ListedRoute extends RouteSummary {
  environment: string | null;
}

/** Named environments first; in each, by host and path. */
export function listRoutes(scopes: readonly NamedScope[]): ListedRoute[] {
  return scopes
    .flatMap((scope) => summarizeRoutes(scope).map((one) => ({ environment: scope.name, ...one })))
    .sort(
      (a, b) =>
        Number(a.environment === null) - Number(b.environment === null) ||
        compareText(a.environment ?? a.overlay, b.environment ?? b.overlay) ||
        compareText(a.host, b.host) ||
        compareText(a.path, b.path) ||
        compareText(b.url, a.url),
    );
}
