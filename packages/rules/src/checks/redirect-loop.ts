import { redirectLoops } from '@ws-shared/routing/matching';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

export const redirectLoop: Rule = {
  id: 'redirect-loop',
  severity: 'error',
  summary: "A route's redirect leads back to itself, so browsers give up.",
  explanation: `The usual cause is an HTTPRoute that redirects to HTTPS and has no \`sectionName\`. That route is
attached to the HTTPS listener too, where it redirects each request to itself. Other causes are two
hosts that redirect to each other, and a \`redirectRegex\` that matches its own result.

For each route that redirects, the rule follows a GET request for the route's own host and path, as
\`ws-shared route --follow\` does. The finding is a warning if the loop passes through a tie between
routes, a plugin, or a Middleware that may stop the request, such as a login. Redirects that the
application itself sends are not checked.`,
  remedy:
    'Attach the redirect only to the plain listener or entrypoint, or narrow what it matches.',
  acrossOverlays: true,
  check(snapshot) {
    const drafts = redirectLoops(snapshot).map(({ route, urls, isUnsure }): DraftFinding => {
      const grows = urls[0] !== urls.at(-1);
      const listener =
        route.redirect?.scheme === 'https' && route.scheme === 'https' && route.gateway?.listener;
      return {
        subject: route.deployed,
        path: route.field,
        message: `redirect loop: ${urls.join(' → ')}${grows ? ' and so on' : ''}`,
        fix: listener
          ? `It redirects on listener "${listener}" too. Give its parentRef the sectionName of the plain listener.`
          : undefined,
        takesDown: [route],
        ...(isUnsure && { isUnproven: true }),
      };
    });
    return onEveryCopy(snapshot, drafts);
  },
};
