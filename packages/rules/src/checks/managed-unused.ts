import { MANAGED_LABEL } from '@ws-shared/core/naming';
import { isManaged, isTransformed } from '../components.js';
import type { Rule } from '../rule.js';
import { placeholdersOf } from './placeholder-host.js';

export const managedUnused: Rule = {
  id: 'managed-unused',
  severity: 'warning',
  summary: 'An Ingress is labelled as managed, but its overlay does not use the component.',
  explanation: `The label does nothing by itself, so the Ingress gets neither the class nor the TLS of its environment.
One that still has a bare host is left to \`placeholder-host\`.`,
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
