import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import { bypassesOf, describeTarget, routesOf, type Bypass } from '@ws-shared/routing';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { firstFew } from '@ws-shared/problems';
import { describeOther } from '../conflicts.js';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

/** Names the way in that lies open, whichever backend answers there. */
function opening({ open, isPlain }: Bypass): string {
  return JSON.stringify([resourceId(open.resource), open.host, open.path, isPlain]);
}

const openingsIn = memoized(
  (snapshot: Snapshot) => new Set(bypassesOf(routesOf(snapshot)).map(opening)),
);

/**
 * Whether the open path looks deliberate, because its author had the guarded route in view and
 * ranked this path above it.
 */
function isException({ open, guarded, isPlain }: Bypass): boolean {
  const isRanked = open.kind === 'IngressRoute' && open.priority !== undefined;
  // Any other backend may have a login of its own.
  const isTraefiksApi = open.backends.some(({ name }) => name === 'api@internal');
  return isRanked && open.deployed === guarded.deployed && !isPlain && !isTraefiksApi;
}

export const authenticationBypass: Rule = {
  id: 'authentication-bypass',
  severity: 'warning',
  summary: 'A path is served without the authentication that the rest of its host has.',
  explanation: `A Middleware protects one route, and not its whole host. If the route for \`/\` has a login and a
second route for \`/api\` has none, anyone can reach \`/api\`. A plain HTTP route beside a protected
HTTPS route opens the site in the same way.

The rule counts \`basicAuth\`, \`digestAuth\`, \`forwardAuth\` and a TLSOption that demands a client
certificate as authentication, also when they come from a chain, a parent route or an entrypoint. It
does not report:

- a route that redirects or limits client addresses;
- a route with a plugin or an undefined Middleware that the protected route lacks, since that may be
  a login;
- a route to the authentication service itself or for its usual paths, for ACME challenges, or for
  CORS preflight requests;
- a route on another entrypoint, such as an internal one;
- an open route that is wider than the protected one, such as an open \`/\` beside a protected
  \`/admin\`.

If an IngressRoute gives an open path a \`priority\` above its own protected route, the rule takes
that as a deliberate exception. Under \`--base\`, it reports the change that opens the path.
Afterwards it lists the path as not checked. A path to \`api@internal\` is always reported, because
Traefik's API has no login of its own.`,
  remedy:
    'Give the route the same Middleware. If it is meant to be open, annotate it with `ws-shared/ignore: authentication-bypass`.',
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot, notChecked) {
    const { before } = snapshot;
    const reported: Bypass[] = [];
    for (const bypass of bypassesOf(routesOf(snapshot))) {
      const { open, guard } = bypass;
      if (!isException(bypass) || (before && !openingsIn(before).has(opening(bypass)))) {
        reported.push(bypass);
      } else {
        const reason = `${open.path || '/'} on ${open.host} is ranked above ${guard.reference} in the same object, so it is taken to be open on purpose`;
        notChecked({ subject: open.deployed, path: open.field, reason });
      }
    }
    const byObject = groupBy(reported, ({ open }) => open.deployed);
    const drafts = [...byObject].flatMap(([subject, own]) =>
      [...groupBy(own, ({ open }) => open.host)].map(([host, group]): DraftFinding => {
        const [{ open, guarded, guard, isPlain }] = group;
        const paths = firstFew([...new Set(group.map((one) => one.open.path || '/'))]);
        const owner =
          guarded.deployed === subject ? '' : ` in ${describeOther(guarded.deployed, subject)}`;
        const message = `${paths} on ${host} reaches ${describeTarget(open)}${isPlain ? ' over plain HTTP' : ''} without ${guard.reference}, which guards ${guarded.path || '/'}${owner}`;
        return { subject, path: open.field, message, instances: group.map(opening) };
      }),
    );
    return onEveryCopy(snapshot, drafts);
  },
};
