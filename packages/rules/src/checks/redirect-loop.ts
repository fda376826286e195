import { redirectLoops } from '@ws-shared/routing/matching';
import { onEveryCopy } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

export const redirectLoop: Rule = {
  id: 'redirect-loop',
  severity: 'error',
  summary: "A route's redirect leads back to itself, so browsers give up.",
  explanation: `The usual cause is an HTTPRoute that redirects to HTTPS and has no \`sectionName\`: it is on the HTTPS listener
too, and wins there. Others are two hosts that redirect to each other, and a \`redirectRegex\` whose result
it matches again.

The rule follows a GET request for each redirecting route's own host and path, as
\`ws-shared route --follow\` does. It is a warning if a tie, a plugin or a gate lies within the loop. Redirects that a
backend sends are not seen.`,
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
