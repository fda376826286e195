import { MANAGED_LABEL } from '@ws-shared/core/naming';
import { isManaged, isTransformed } from '../components.js';
import type { Rule } from '../rule.js';
import { placeholdersOf } from './placeholder-host.js';

export const managedUnused: Rule = {
  id: 'managed-unused',
  severity: 'warning',
  summary: 'An Ingress is labelled as managed, but its overlay does not use the component.',
  explanation: `The label only marks an Ingress for the ingress-management component. Without the component, the
Ingress gets neither the class nor the TLS settings of its environment.

If the Ingress also still has an incomplete host, such as \`shop\`, then \`placeholder-host\` reports it
instead.`,
  remedy:
    'Add kustomize/components/ingress-management to the components of the overlay and run `ws-shared generate`, or pipe the output through `ws-shared transform`.',
  check: (snapshot) =>
    snapshot.resources
      .filter((subject) => isManaged(subject.resource) && !isTransformed(subject))
      .filter(
        (subject) => !subject.components?.ingress && placeholdersOf(subject, snapshot).length === 0,
      )
      .map((subject) => ({
        subject,
        path: ['metadata', 'labels', MANAGED_LABEL],
        message: 'the Ingress is labelled as managed, but nothing manages it',
      })),
};
