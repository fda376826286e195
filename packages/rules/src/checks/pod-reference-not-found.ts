import { groupBy, memoized } from '@ws-shared/collections';
import { entriesAt, resourceId, textAt } from '@ws-shared/manifests';
import { lookUp, type Lookup, type Reference, type Snapshot } from '@ws-shared/routing/snapshot';
import { needsOf, type Need } from '../pod-needs.js';
import { judgeReferences, type Use } from '../references.js';
import type { DraftFinding, Rule } from '../rule.js';
import { routedServices } from '../services.js';

const OFTEN_MADE_BY_HAND = ['Secret', 'PersistentVolumeClaim'];

/** A ConfigMap nearly always comes from the repository. A Secret or a claim often does not. */
function weighed(snapshot: Snapshot, { kind, from }: Reference, lookup: Lookup): Lookup {
  if (
    lookup.state === 'unseen' &&
    lookup.hasNoSupplier &&
    kind === 'ConfigMap' &&
    snapshot.isDeployed
  ) {
    return { state: 'absent', evidence: 'others' };
  }
  if (
    lookup.state !== 'absent' ||
    lookup.evidence === 'removed' ||
    !OFTEN_MADE_BY_HAND.includes(kind)
  )
    return lookup;
  if (lookup.namesake) {
    return lookup.namesake.object.unit === from?.unit ? lookup : { ...lookup, evidence: 'others' };
  }
  const reason = `no unit makes it, but ${kind}s are often made by hand or by a job`;
  return { state: 'unseen', reason, hasNoSupplier: true };
}

const usesIn = memoized((snapshot: Snapshot): (Use & Pick<Need, 'keys'>)[] => {
  const behind = routedServices(snapshot).flatMap(({ pods, routes }) =>
    pods.map((pod) => ({ pod, routes })),
  );
  return [...groupBy(behind, ({ pod }) => pod)].flatMap(([pod, group]) => {
    const { workload: subject, namespace } = pod;
    const routes = [...new Set(group.flatMap((one) => one.routes))];
    return [...groupBy(needsOf(pod), ({ kind, name }) => `${kind}/${name}`).values()].map(
      (needs) => {
        const [{ kind, name, path }] = needs;
        const reference = { kind, name, namespace, from: subject };
        const lookup = weighed(snapshot, reference, lookUp(snapshot, reference));
        return {
          subject,
          path,
          reference,
          lookup,
          routes,
          keys: needs.flatMap(({ keys }) => keys),
        };
      },
    );
  });
});

function keysOf(lookup: Lookup): string[] {
  const resource = lookup.state === 'found' ? lookup.object?.resource : undefined;
  return ['data', 'stringData', 'binaryData'].flatMap((map) =>
    entriesAt(resource, map).map(([key]) => key),
  );
}

function missingKeys(snapshot: Snapshot): DraftFinding[] {
  return usesIn(snapshot).flatMap(({ subject, reference, lookup, routes, keys }) => {
    if (lookup.state !== 'found' || !lookup.object || keys.length === 0) return [];
    const id = resourceId(lookup.object.resource);
    const present = keysOf(lookup);
    const earlier = snapshot.before ? keysOf(lookUp(snapshot.before, reference)) : [];
    return keys.flatMap((path): DraftFinding | [] => {
      const key = textAt(subject.resource, ...path) ?? '';
      const isRemoved = earlier.includes(key);
      // A Secret or ConfigMap without keys is there for something else to fill.
      if (present.includes(key) || (present.length === 0 && !isRemoved)) return [];
      return {
        subject,
        path,
        message: isRemoved
          ? `this change takes the key ${key} out of ${id}`
          : `${id} has no key ${key}`,
        fix: `Add the key, or set optional: true.${present.length > 0 ? ` It has ${present.slice(0, 10).join(', ')}.` : ''}`,
        cause: `${id} ${key}`,
        takesDown: routes,
        ...(!isRemoved && reference.kind === 'Secret' && { isUnproven: true }),
      };
    });
  });
}

export const podReferenceNotFound: Rule = {
  id: 'pod-reference-not-found',
  severity: 'error',
  summary:
    'The pods behind a route need a ConfigMap, Secret, ServiceAccount or volume claim that is not there.',
  explanation: `The running pods go on, so the outage comes with their next restart: new ones stay in
\`Pending\`, \`CreateContainerConfigError\` or \`ContainerCreating\`, or are never made. The rule follows \`env\`, \`envFrom\`,
volumes and \`serviceAccountName\`, and the keys that they name. A reference with \`optional: true\` is left alone,
and so are pods that no route leads to.

Each reference is [judged by its evidence](../references.md). A Secret counts as there if a Certificate, an
ExternalSecret or the like makes it. Secrets are often made by hand or by a job, so one that is merely absent is not
checked, and one whose namesake is in another unit is a warning. The same goes for a PersistentVolumeClaim, which a
StatefulSet's template may make. A ConfigMap that is merely absent is a warning even if no other is defined.`,
  remedy: 'Restore the object, correct its name, or mark the reference optional.',
  acrossOverlays: true,
  check: (snapshot, notChecked) => [
    ...judgeReferences(snapshot, usesIn, notChecked),
    ...missingKeys(snapshot),
  ],
};
