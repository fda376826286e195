import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId, textAt } from '@ws-shared/manifests';
import { routesOf } from '@ws-shared/routing';
import { unseenHolding, type Snapshot } from '@ws-shared/routing/snapshot';
import { draftsForFaults } from '../routes.js';
import type { DraftFinding, Rule } from '../rule.js';

/** The references of the routes that lacked no grant, by the object that holds them. */
const grantedReferences = memoized((snapshot: Snapshot) =>
  groupBy(
    routesOf(snapshot)
      .filter(({ faults }) => faults.every(({ code }) => code !== 'no-reference-grant'))
      .flatMap(({ references }) => references),
    ({ subject: deployed }) => resourceId(deployed.resource),
  ),
);

function wasGranted({ before }: Snapshot, { subject, path }: DraftFinding): boolean {
  const [namespace, name] = ['namespace', 'name'].map((key) =>
    textAt(subject.resource, ...path.slice(0, -1), key),
  );
  const earlier = before && grantedReferences(before).get(resourceId(subject.resource));
  return earlier?.some((one) => one.namespace === namespace && one.name === name) ?? false;
}

export const missingReferenceGrant: Rule = {
  id: 'missing-reference-grant',
  severity: 'error',
  summary: 'An HTTPRoute uses a backend in another namespace without a ReferenceGrant.',
  explanation: `In Gateway API, a namespace must agree to receive traffic from the routes of another namespace. For
example, an HTTPRoute in \`web\` may use a Service in \`shop\` only if \`shop\` has a ReferenceGrant for
HTTPRoutes from \`web\`. Without the grant, requests for that backend get 500. A listener whose Secret
is in another namespace needs a grant too.

The finding is an error if the change removed the grant. Otherwise it is a warning, because the
grant may be installed from outside the repository.`,
  remedy:
    "Add a ReferenceGrant to the backend's namespace. The chart writes one for `paths[].service.namespace`.",
  acrossOverlays: true,
  check: (snapshot, notChecked) =>
    draftsForFaults(snapshot, ['no-reference-grant']).flatMap((draft): DraftFinding | [] => {
      const { subject, path, message } = draft;
      const namespace = textAt(subject.resource, ...path);
      const isRemoved = wasGranted(snapshot, draft);
      const holder = unseenHolding(snapshot, 'ReferenceGrant', namespace);
      const wasUnseen =
        snapshot.before && unseenHolding(snapshot.before, 'ReferenceGrant', namespace);
      if (!holder || (isRemoved && wasUnseen)) {
        return { ...draft, cause: message, isUnproven: isRemoved ? undefined : true };
      }
      notChecked({
        subject,
        path,
        reason: `${holder.file} may hold the grant, but ${holder.reason}`,
      });
      return [];
    }),
};
