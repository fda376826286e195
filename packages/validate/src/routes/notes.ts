import { nearestHost } from '@ws-shared/routing/matching';
import { routesOfScope } from '@ws-shared/rules';
import type { NamedScope } from '../run/workspace.js';
import type { ScopeAnswer } from './choose.js';

/** What the answer takes on trust, and what else the asker may want to know. */
export function notesOn({ result }: ScopeAnswer, scopes: readonly NamedScope[]): string[] {
  if (result.winners.length + result.losers.length > 0) return result.notes;
  const { host } = result.request;
  const guess = nearestHost(host, scopes.flatMap(routesOfScope));
  return [
    ...result.notes,
    `No route has the host ${host}.${guess ? ` Did you mean ${guess}?` : ''}`,
  ];
}
