import type { Rule } from '../rule.js';

export const unknownField: Rule = {
  id: 'unknown-field',
  severity: 'error',
  summary: 'An object has a field that its schema does not know.',
  explanation: `The API server drops such a field without a word, or refuses the object if it is applied
strictly. A \`middlewares\` list that is indented one level too little thus leaves a route open.

It is an error by a CRD that the cluster's units hold. By a [bundled schema](../schemas.md) it is an
error if the field is misspelt or belongs at another depth, and otherwise a warning: your cluster's
release may be newer. In a remote chart or base, a built-in object's field is an error only if it stops
the sync, as it does under server-side apply.`,
  remedy: 'Remove it. If a newer release has this field, ignore the rule for this object.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: ({ resources }) =>
    resources.flatMap((subject) =>
      (subject.schemaFaults ?? []).flatMap(({ effect, ...fault }) =>
        effect === 'dropped' ? { subject, ...fault } : [],
      ),
    ),
};
