import type { Rule } from '../rule.js';

export const unknownField: Rule = {
  id: 'unknown-field',
  severity: 'error',
  summary: 'An object has a field that its schema does not know.',
  explanation: `The API server silently drops an unknown field, or refuses the object if it is applied with strict
validation. For example, a \`middlewares\` list that is indented one level too little is dropped, and
the route is served without its login.

If a unit of the environment holds the object's CRD, the finding is an error. If the object is
checked against a [bundled schema](../schemas.md), the finding is an error for a field that is
misspelt or belongs at another depth. Any other unknown field is then a warning, because your
cluster may run a newer release that has it.

In a built-in object from a remote chart or base, an unknown field is an error only if it stops the
sync, as it does under server-side apply.`,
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
