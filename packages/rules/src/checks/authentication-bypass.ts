import { groupBy } from '@ws-shared/collections';
import { bypassesOf, describeTarget, routesOf } from '@ws-shared/routing';
import { firstFew } from '@ws-shared/problems';
import { describeOther } from '../conflicts.js';
import { onEveryCopy } from '../routes.js';
import type { Diagnostic, Rule } from '../rule.js';

export const authenticationBypass: Rule = {
  id: 'authentication-bypass',
  severity: 'warning',
  summary: 'A path is served without the authentication that the rest of its host has.',
  explanation: `Middlewares belong to a route, not to a host. A route for \`/api\` beside a guarded one for \`/\` takes its
requests past the guard. So does a plain HTTP route beside a guarded HTTPS one.

Authentication is \`basicAuth\`, \`digestAuth\`, \`forwardAuth\` or a TLSOption that demands a client certificate,
through chains, parents and entrypoints. Left alone are:

- a route that redirects, limits addresses, or has a plugin or a Middleware that is not defined here;
- a route to the authentication service itself, its usual paths, ACME challenges and CORS preflight requests;
- a route on another entrypoint, such as an internal one;
- an open route that is wider than the guarded one, as \`/\` is beside \`/admin\`.`,
  remedy:
    'Give the route the same Middleware. If it is meant to be open, annotate it with `ws-shared/ignore: authentication-bypass`.',
  acrossOverlays: true,
  holdsForVariables: true,
  check(snapshot) {
    const byObject = groupBy(bypassesOf(routesOf(snapshot)), ({ open }) => open.deployed);
    const diagnostics = [...byObject].flatMap(([subject, own]) =>
      [...groupBy(own, ({ open }) => open.host)].map(([host, group]): Diagnostic => {
        const [{ open, guarded, guard, isPlain }] = group;
        const paths = firstFew([...new Set(group.map((one) => one.open.path || '/'))]);
        const owner =
          guarded.deployed === subject ? '' : ` in ${describeOther(guarded.deployed, subject)}`;
        const message = `${paths} on ${host} reaches ${describeTarget(open)}${isPlain ? ' over plain HTTP' : ''} without ${guard.reference}, which guards ${guarded.path || '/'}${owner}`;
        return { subject, path: open.field, message };
      }),
    );
    return onEveryCopy(snapshot, diagnostics);
  },
};
