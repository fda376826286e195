import { isDeepStrictEqual } from 'node:util';
import { groupBy, memoized } from '@ws-shared/collections';
import { entriesAt, field, resourceId } from '@ws-shared/manifests';
import {
  holdsVariable,
  objectsOfKind,
  type Deployed,
  type Snapshot,
} from '@ws-shared/routing/snapshot';
import { namespaceOf } from '../reading.js';
import type { DraftFinding, Rule } from '../rule.js';
import { routedServices } from '../services.js';
import {
  hasEmptySelector,
  hasSelector,
  mislabelledWorkload,
  POD_LABELS,
  SELECTOR,
  selectsOwnPods,
} from '../workloads.js';

const KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'];

function workloadsIn(snapshot: Snapshot): Deployed[] {
  return KINDS.flatMap((kind) => objectsOfKind(snapshot, kind)).filter(hasSelector);
}

const byId = memoized((snapshot: Snapshot) =>
  groupBy(workloadsIn(snapshot), ({ resource }) => resourceId(resource)),
);

/**
 * Finds the workload at the base. Without a namespace, one of that name in another unit may be
 * another object.
 */
function atBase({ before }: Snapshot, { resource, unit }: Deployed): Deployed | undefined {
  const namesakes = (before && byId(before).get(resourceId(resource))) ?? [];
  const own = namesakes.find((one) => one.unit === unit);
  return own ?? (before?.isDeployed && namespaceOf(resource) ? namesakes[0] : undefined);
}

function isSelectorAs(earlier: Deployed, { resource }: Deployed): boolean {
  return isDeepStrictEqual(field(earlier.resource, ...SELECTOR), field(resource, ...SELECTOR));
}

const servicesLeftWithout = memoized((snapshot: Snapshot) =>
  groupBy(routedServices(snapshot), mislabelledWorkload),
);

function mismatch(
  snapshot: Snapshot,
  subject: Deployed,
  earlier: Deployed | undefined,
): DraftFinding {
  const { resource } = subject;
  if (hasEmptySelector(subject)) {
    const message = `the selector of ${resourceId(resource)} is empty`;
    return { subject, path: SELECTOR, message, fix: "List its pods' labels under matchLabels." };
  }
  const wanted = entriesAt(resource, ...SELECTOR, 'matchLabels');
  const [key, value] =
    wanted.find(([name, text]) => field(resource, ...POD_LABELS, name) !== text) ?? [];
  const inSelector = key === undefined ? ['matchExpressions'] : ['matchLabels', key];
  const inLabels = key === undefined ? [] : [key];
  const isLabelEdited = earlier && isSelectorAs(earlier, subject) && selectsOwnPods(earlier);
  const lack = key === undefined ? '' : `, which lacks the label ${key}=${String(value)}`;
  return {
    subject,
    path: isLabelEdited ? [...POD_LABELS, ...inLabels] : [...SELECTOR, ...inSelector],
    message: `the selector of ${resourceId(resource)} does not match its own pod template${lack}`,
    takesDown: servicesLeftWithout(snapshot)
      .get(subject)
      ?.flatMap(({ routes }) => routes),
  };
}

function hasLabelVariable({ resource, hasVariables }: Deployed): boolean {
  const texts = (): string =>
    JSON.stringify([SELECTOR, POD_LABELS].map((at) => field(resource, ...at)));
  return hasVariables === true && holdsVariable(texts());
}

export const invalidWorkload: Rule = {
  id: 'invalid-workload',
  severity: 'error',
  summary: "The API server would refuse a workload's selector.",
  explanation: `The selector of a Deployment, StatefulSet, DaemonSet or ReplicaSet must match the labels of its own
pod template, and must not be empty. Otherwise the sync fails: a new workload gets no pods, and an
existing workload keeps its old pods.

The selector of an existing workload cannot be changed either. [\`update-refused\`](update-refused.md)
reports that.`,
  remedy: 'Give the pod template every label that the selector asks for.',
  acrossOverlays: true,
  check: (snapshot, notChecked) =>
    workloadsIn(snapshot).flatMap((subject): DraftFinding | [] => {
      if (selectsOwnPods(subject)) return [];
      if (!hasLabelVariable(subject)) return mismatch(snapshot, subject, atBase(snapshot, subject));
      notChecked({ subject, path: SELECTOR, reason: 'Flux fills in a variable of the labels' });
      return [];
    }),
};
