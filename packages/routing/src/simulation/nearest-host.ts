import { nearest } from '@ws-shared/problems';
import type { Route } from '../route.js';

/** The labels before the domain that it shares with `other`. */
function ownPart(host: string, other: string): string {
  const [labels, others] = [host.split('.'), other.split('.')];
  while (labels.length > 1 && others.length > 1 && labels.at(-1) === others.pop()) labels.pop();
  return labels.join('.');
}

/** The host that `host` is likely a misspelling of. A long shared domain does not make two alike. */
export function nearestHost(host: string, routes: readonly Route[]): string | undefined {
  const isAlike = (other: string): boolean =>
    other !== host && nearest(ownPart(host, other), [ownPart(other, host)]) !== undefined;
  return nearest(host, [...new Set(routes.map((route) => route.host))].filter(isAlike));
}
