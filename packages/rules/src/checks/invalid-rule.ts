import { MAX_RULE_DEPTH, MAX_RULE_LENGTH } from '@ws-shared/routing';
import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

export const invalidRule: Rule = {
  id: 'invalid-rule',
  severity: 'error',
  summary: "A route's rule does not parse, or is in another Traefik version's syntax.",
  explanation: `The API server accepts any \`match\`. Traefik drops a route whose rule it cannot parse: single quotes, a line
break before \`&&\`, an unknown matcher, or a regular expression that Go refuses.

| Traefik 2 | Traefik 3 |
| --- | --- |
| \`Host("a", "b")\` | \`Host("a") \\|\\| Host("b")\` |
| \`Headers\`, \`HeadersRegexp\` | \`Header\`, \`HeaderRegexp\` |
| \`Path("/{id:[0-9]+}")\` | \`PathRegexp("^/[0-9]+$")\` |
| \`HostRegexp("{name:.+}.example.com")\` | \`HostRegexp("^.+[.]example[.]com$")\` |
| \`Query("a=b")\` | \`Query("a", "b")\` |

Traefik 3 parses the last three, but they match nothing. So does a wildcard in \`Host\` before 3.7. A route
with \`syntax: v2\`, or a Traefik with \`core.defaultRuleSyntax: v2\`, keeps the old meaning.

It is a warning where the verdict depends on a version that is only assumed. So is a rule of more than
${MAX_RULE_LENGTH.toLocaleString('en')} characters or ${MAX_RULE_DEPTH} levels of nesting, which is not read.`,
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
