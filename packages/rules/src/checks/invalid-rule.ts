import { MAX_RULE_DEPTH, MAX_RULE_LENGTH } from '@ws-shared/routing';
import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

export const invalidRule: Rule = {
  id: 'invalid-rule',
  severity: 'error',
  summary: "A route's rule does not parse, or is in another Traefik version's syntax.",
  explanation: `The API server accepts any text in \`match\`, but Traefik drops a route whose rule it cannot parse.
The usual causes are single quotes, a line break before \`&&\`, an unknown matcher, and a regular
expression that Go refuses.

The syntax also changed between Traefik 2 and 3:

| Traefik 2 | Traefik 3 |
| --- | --- |
| \`Host("a", "b")\` | \`Host("a") \\|\\| Host("b")\` |
| \`Headers\`, \`HeadersRegexp\` | \`Header\`, \`HeaderRegexp\` |
| \`Path("/{id:[0-9]+}")\` | \`PathRegexp("^/[0-9]+$")\` |
| \`HostRegexp("{name:.+}.example.com")\` | \`HostRegexp("^.+[.]example[.]com$")\` |
| \`Query("a=b")\` | \`Query("a", "b")\` |

Traefik 3 parses the old form in the last three rows, but the route then matches no request. Before
Traefik 3.7, a wildcard in \`Host\` matches no request either. The old forms keep working in a route
with \`syntax: v2\`, and in a Traefik with \`core.defaultRuleSyntax: v2\`.

The finding is a warning if it depends on Traefik's version and that version is not known. A rule
with more than ${MAX_RULE_LENGTH} characters or ${MAX_RULE_DEPTH} levels of
nesting is not read, and gets a warning too.`,
  remedy: 'Correct the rule as the message says.',
  acrossOverlays: true,
  // A variable within a host or a path does not mend the rule's syntax.
  holdsForVariables: true,
  check(snapshot, notChecked) {
    const overLimit = draftsForFaults(snapshot, ['unread-rule']).filter((draft) => {
      const isBeyondUs = draft.subject.hasVariables ?? draft.path.at(-1) === 'parentRefs';
      if (isBeyondUs) notChecked({ ...draft, reason: draft.message });
      return !isBeyondUs;
    });
    return [...draftsForFaults(snapshot, ['invalid-rule', 'unmet-rule']), ...overLimit];
  },
};
