import { isDeepStrictEqual } from 'node:util';
import { entriesAt, field, resourceId } from '@ws-shared/manifests';
import type { PodLookup, PodTemplate, Snapshot } from '@ws-shared/routing/snapshot';
import { nameOf } from '../reading.js';
import type { DraftFinding, NoteNotChecked, Place, Rule } from '../rule.js';
import { atBase, routedServices, type RoutedService } from '../services.js';
import { mislabelledWorkload, SELECTOR } from '../workloads.js';

function describeLabels(labels: Iterable<[string, unknown]>): string {
  return [...labels].map(([key, value]) => `${key}=${String(value)}`).join(',') || 'no labels';
}

function fixFor(
  { service }: RoutedService,
  meant: PodTemplate | undefined,
  isMoved: boolean,
): string | undefined {
  if (!meant) return undefined;
  const id = resourceId(meant.workload.resource);
  if (isMoved)
    return `${id} has these labels. Put it in the namespace of Service ${nameOf(service.resource)}.`;
  return `The pods of ${id} have ${describeLabels(meant.labels)}. Make the selector and the labels agree.`;
}

function withoutPods(
  snapshot: Snapshot,
  routed: RoutedService,
  { evidence, meant }: PodLookup & { state: 'absent' },
): DraftFinding {
  const { service, routes } = routed;
  const selector = entriesAt(service.resource, ...SELECTOR);
  const [key] =
    selector.find(([name, value]) => meant && meant.labels.get(name) !== String(value)) ?? [];
  const earlier = atBase(snapshot, routed)?.service.resource;
  const isSelectorAsBefore = isDeepStrictEqual(
    field(earlier, ...SELECTOR),
    field(service.resource, ...SELECTOR),
  );
  const last = key === undefined ? [] : [key];
  const place: Place =
    evidence === 'removed' && meant && isSelectorAsBefore
      ? { subject: meant.workload, path: [...meant.path, 'metadata', 'labels', ...last] }
      : { subject: service, path: [...SELECTOR, ...last] };
  const verb = evidence === 'removed' ? 'no longer matches any' : 'matches no';
  return {
    ...place,
    message: `the selector ${describeLabels(selector)} of ${resourceId(service.resource)} ${verb} pod`,
    fix: fixFor(routed, meant, key === undefined),
    takesDown: routes,
    ...(evidence === 'others' && { isUnproven: true }),
  };
}

function withoutSelector(
  snapshot: Snapshot,
  routed: RoutedService,
  notChecked: NoteNotChecked,
): DraftFinding[] {
  const { service, routes } = routed;
  const earlier = atBase(snapshot, routed);
  const hadAny =
    earlier !== undefined && (earlier.lookup !== undefined || earlier.endpoints.length > 0);
  const id = resourceId(service.resource);
  if (!hadAny) {
    notChecked({
      subject: service,
      path: ['spec'],
      reason: `${id} has no selector, and no unit writes its endpoints`,
    });
    return [];
  }
  const message = `this change leaves ${id} with neither a selector nor endpoints`;
  const fix = 'Restore its selector, or its EndpointSlice.';
  return [{ subject: service, path: ['spec'], message, fix, takesDown: routes }];
}

export const serviceWithoutEndpoints: Rule = {
  id: 'service-without-endpoints',
  severity: 'error',
  summary: "The selector of a route's Service matches no pod.",
  explanation: `Everything syncs, but Traefik answers 503 or 404. The rule compares the selector with every pod
template in the Service's namespace, in all units of the environment. It includes the labels that
controllers add to their pods.

The finding is an error if the selector matched at \`--base\`. It is also an error if the Service's
own unit has a workload that was evidently meant:

- a workload with the same name as the Service;
- a workload that has the labels in its own metadata, but not in its pod template;
- a workload whose pods have the labels, but are in another namespace.

Otherwise the finding is a warning.

The Service is not checked if an operator, or a chart that was not rendered, may run pods in its
namespace. Nor is it checked if a StatefulSet lacks only a label that its pods may set themselves,
such as one that marks the leader. If the pods come from outside the repository, add an item with
\`kind: Pod\` and the Service's name under \`provided\` in \`ws-shared.yaml\`.

A Service without a selector is reported only if the change removed its selector or its endpoints.
If the workload's own selector does not match its pods either,
[invalid-workload](invalid-workload.md) reports that instead.`,
  remedy:
    'Deploy the workload, or give the Service the labels of its pod template as the selector.',
  acrossOverlays: true,
  check: (snapshot, notChecked) =>
    routedServices(snapshot).flatMap((routed) => {
      const { service, lookup, endpoints } = routed;
      if (endpoints.length > 0 || lookup?.state === 'found') return [];
      if (lookup === undefined) return withoutSelector(snapshot, routed, notChecked);
      // invalid-workload reports the cause, with these routes.
      if (mislabelledWorkload(routed)) return [];
      if (lookup.state === 'absent') return withoutPods(snapshot, routed, lookup);
      const reason = `the pods of ${resourceId(service.resource)}: ${lookup.reason}`;
      notChecked({ subject: service, path: SELECTOR, reason });
      return [];
    }),
};
