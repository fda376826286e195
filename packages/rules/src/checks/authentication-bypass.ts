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
  explanation: `Middlewares belong to a route, not to a host. A route for \`/api\` beside a guarded one for \`/\` takes its
requests past the guard. So does a plain HTTP route beside a guarded HTTPS one.

Authentication is \`basicAuth\`, \`digestAuth\`, \`forwardAuth\` or a TLSOption that demands a client certificate,
through chains, parents and entrypoints. Left alone are:

- a route that redirects, limits addresses, or has a plugin or an undefined Middleware that the guarded route lacks;
- a route to the authentication service itself, its usual paths, ACME challenges and CORS preflight requests;
- a route on another entrypoint, such as an internal one;
- an open route that is wider than the guarded one, as \`/\` is beside \`/admin\`.

A path that is given a \`priority\` above the guarded route of its own IngressRoute is taken as a meant exception. It is
reported by the change that opens it, under \`--base\`, and afterwards listed as not checked. \`api@internal\` has no login
of its own, so it is always reported.`,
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
