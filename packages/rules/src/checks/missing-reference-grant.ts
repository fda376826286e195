import { textAt } from '@ws-shared/manifests';
import { unseenHolding } from '@ws-shared/routing/snapshot';
import { diagnoseFaults } from '../routes.js';
import type { Rule } from '../rule.js';

export const missingReferenceGrant: Rule = {
  id: 'missing-reference-grant',
  severity: 'warning',
  summary: 'An HTTPRoute uses a backend in another namespace without a ReferenceGrant.',
  explanation: `A namespace must agree to get another's traffic. Without a ReferenceGrant in the backend's namespace, from
HTTPRoutes of the route's namespace, the requests for that backend are answered with 500.

It is a warning because the grant may be installed from outside the environment's overlays.`,
  remedy:
    "Add a ReferenceGrant to the backend's namespace. The chart writes one for `paths[].service.namespace`.",
  acrossOverlays: true,
  check: (snapshot, notChecked) =>
    diagnoseFaults(snapshot, ['no-reference-grant']).filter(({ subject, path }) => {
      const namespace = textAt(subject.resource, ...path);
      const holder = unseenHolding(snapshot, 'ReferenceGrant', namespace);
      if (!holder) return true;
      notChecked({
        subject,
        path,
        reason: `${holder.file} may hold the grant, but ${holder.reason}`,
      });
      return false;
    }),
};
