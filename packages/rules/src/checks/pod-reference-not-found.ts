import { groupBy, memoized } from '@ws-shared/collections';
import { resourceId, textAt } from '@ws-shared/manifests';
import { lookUp, type Lookup, type Reference, type Snapshot } from '@ws-shared/routing/snapshot';
import { keysIn, needsOf, runningPods, type Need } from '../pod-needs.js';
import { judgeReferences, type Use } from '../references.js';
import type { DraftFinding, Rule } from '../rule.js';
import { routesByPod } from '../services.js';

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
  const routed = routesByPod(snapshot);
  return [...new Set([...routed.keys(), ...runningPods(snapshot)])].flatMap((pod) => {
    const { workload: subject, namespace } = pod;
    const routes = routed.get(pod) ?? [];
    const all = needsOf(pod).filter(({ isUnmounted }) => !isUnmounted);
    return [...groupBy(all, ({ kind, name }) => `${kind}/${name}`).values()].map((needs) => {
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
    });
  });
});

function missingKeys(snapshot: Snapshot): DraftFinding[] {
  return usesIn(snapshot).flatMap(({ subject, reference, lookup, routes, keys }) => {
    const holder = lookup.state === 'found' ? (lookup.object ?? lookup.madeBy) : undefined;
    const present = keys.length > 0 ? keysIn(lookup) : undefined;
    if (holder === undefined || present === undefined) return [];
    const id = resourceId(holder.resource);
    const earlier = (snapshot.before && keysIn(lookUp(snapshot.before, reference))) ?? [];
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
  summary: 'A pod needs a ConfigMap, Secret, ServiceAccount or volume claim that is not there.',
  explanation: `Pods that are already running carry on, so the outage comes only with their next restart. The new
pods then stay in \`Pending\`, \`CreateContainerConfigError\` or \`ContainerCreating\`, or are never
created.

The rule follows \`env\`, \`envFrom\`, volumes and \`serviceAccountName\`, and checks the keys that they
name. A Secret counts as present if a Certificate, an ExternalSecret or a similar object creates it,
and the keys of a SealedSecret or an ExternalSecret count as the keys of its Secret. The rule does
not report:

- a reference with \`optional: true\`;
- a ConfigMap or Secret in a volume that no container mounts;
- a workload that is suspended or has no replicas, unless a route leads to it.

[References](../references.md) explains when a missing object is an error, a warning or not checked.
This rule differs from that in two ways:

- Secrets and PersistentVolumeClaims are often created by hand or by a job, and a StatefulSet's
  template may create a claim. A Secret or claim is therefore not checked if the only evidence is
  that no unit defines it. If another unit has one of the same name, for example in another
  namespace, the finding is a warning.
- A ConfigMap that no unit defines is a warning even if the repository defines no other ConfigMap.`,
  remedy: 'Restore the object, correct its name, or mark the reference optional.',
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const routed = new Set([...routesByPod(snapshot).keys()].map(({ workload }) => workload));
    // Every Secret that is made by hand would be listed, so only those on a route's way are.
    const note: typeof notChecked = (one) => routed.has(one.subject) && notChecked(one);
    return [...judgeReferences(snapshot, usesIn, note), ...missingKeys(snapshot)];
  },
};
