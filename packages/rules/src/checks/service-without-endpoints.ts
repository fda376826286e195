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
  explanation: `Everything syncs, and Traefik answers 503 or 404. The selector is compared with the pod templates of
the Service's namespace in all of the cluster's units, and with the labels that their controllers add.

It is an error if it matched at \`--base\`, or if the Service's unit has a workload of the same name, one that has
the labels itself and not on its pods, or the pods in another namespace. Otherwise it is a warning.

It is not checked where a chart that was not rendered or an operator's resource may run pods in the
namespace, or where a StatefulSet lacks only a label that its pods may set themselves, such as a leader's.
\`provided\` with \`kind: Pod\` and the Service's name says that the pods come from elsewhere.

A Service with no selector is reported only if the change took away its selector or its endpoints. Pods that their own
workload does not select either are left to [invalid-workload](invalid-workload.md).`,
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
