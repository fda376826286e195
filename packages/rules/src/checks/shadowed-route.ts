import { groupBy } from '@ws-shared/collections';
import { ANNOTATIONS } from '@ws-shared/core/naming';
import {
  describeMatch,
  describeShadow,
  isAssumed,
  routesOf,
  shadowsOf,
  since,
  type Shadow,
} from '@ws-shared/routing';
import { mayBeApart } from '../conflicts.js';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';
import { routeKey } from './duplicate-route.js';

function fixOf({ hidden, by }: Shadow): string {
  if (hidden.replacedBy) return 'Remove one of the two entries, or make their rules differ.';
  if (hidden.kind === 'IngressRoute') return `Give this route "priority: ${by.rank + 1}".`;
  if (hidden.kind !== by.kind && [hidden.kind, by.kind].includes('HTTPRoute')) {
    return `Serve this host through either an ${[hidden.kind, by.kind].sort().reverse().join(' or an ')}, not both.`;
  }
  if (hidden.kind === 'HTTPRoute')
    return `Give it a longer path than ${by.path}, or narrow the other route's hosts.`;
  const setPriority = `set ${ANNOTATIONS.priority}: "${by.rank + 1}" (traefik.router.priority in chart values)`;
  return hidden.resource === by.resource
    ? `Move this path to an Ingress of its own and ${setPriority} there.`
    : `On this Ingress, ${setPriority}.`;
}

/** The length of a wildcard's rule changed with Traefik 3.7. */
function restsOnOldVersion({ hidden: { traefik }, by }: Shadow): boolean {
  return (
    traefik !== undefined &&
    isAssumed(traefik, 'version') &&
    !since(traefik, '3.7') &&
    by.host.startsWith('*')
  );
}

function draftFor(shadow: Shadow): DraftFinding {
  const { hidden, by } = shadow;
  const isUnproven = mayBeApart(hidden, by) || restsOnOldVersion(shadow);
  return {
    subject: hidden.deployed,
    path: hidden.field,
    message: `${describeMatch(hidden)} on ${hidden.host || 'any host'} ${describeShadow(shadow)}`,
    fix: fixOf(shadow),
    takesDown: [hidden],
    ...(isUnproven && { isUnproven }),
  };
}

export const shadowedRoute: Rule = {
  id: 'shadowed-route',
  severity: 'error',
  summary: 'A path can never win, because Traefik tries another one first.',
  explanation: `Traefik does not rank paths as the Ingress specification does. It tries the route with the longest
rule text first, unless \`router.priority\` says otherwise. For example, \`PathPrefix("/")\` is longer
than \`Path("/foo")\`, so an Exact path \`/foo\` beside a Prefix path \`/\` never gets a request, and
nothing is logged. The rule also reports two such routes with equal priority, because the winner
then changes between reloads.

Ingresses, IngressRoutes and HTTPRoutes are ranked in one list, so any kind can hide any other. A
wildcard host can hide a named host too: before Traefik 3.7, and in rule syntax v2, a wildcard
becomes a long rule that is tried first.

The finding is a warning if the two routes have different classes and Traefik's settings are not
known. A route is not reported if:

- it wins on at least one of its entrypoints;
- the other route has the same backend and Middlewares;
- different Traefiks serve the two routes.

A path that is a regular expression is not compared with other paths. Two routes with the same path
are reported by \`duplicate-route\` instead.`,
  remedy:
    'Give the hidden path an Ingress of its own with a higher `router.priority`. `ws-shared route <url>` shows the order.',
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot) {
    const drafts = shadowsOf(routesOf(snapshot))
      .filter(({ hidden, by }) => routeKey(hidden) !== routeKey(by))
      .map(draftFor);
    // An HTTPRoute on two listeners is hidden on each.
    const distinct = [...groupBy(drafts, ({ subject }) => subject).values()].flatMap((own) =>
      [...groupBy(own, ({ path, message }) => `${path} ${message}`).values()].map(
        ([first]) => first,
      ),
    );
    return onEveryCopy(snapshot, distinct);
  },
};
