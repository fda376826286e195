// What a migration may change without a cluster noticing. The comparison itself is that of `diff`.
import { MANAGED_LABEL } from '@ws-shared/core/naming';
import { isIngress, MANAGED_BY, managedLabelOf } from '@ws-shared/core/transform';
import { field, isRecord, resourceId, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { fieldChanges } from '@ws-shared/validate/change/fields';
import { identity, objectChanges } from '@ws-shared/validate/change/resources';
import { withValueAt } from '../../yaml/index.js';
import { asIngress, isIngressRoute } from '../ingress-route.js';
import { upgraded } from '../upgrade.js';

type FieldChange = ReturnType<typeof fieldChanges>[number];

function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) {
    return value.length === 0 ? undefined : value.map((item) => withoutBlanks(item) ?? {});
  }
  if (!isRecord(value)) return value ?? undefined;
  const fields = Object.entries(value)
    .map(([key, child]) => [key, withoutBlanks(child)])
    .filter(([, child]) => child !== undefined);
  return fields.length === 0 ? undefined : Object.fromEntries(fields);
}

/** An Ingress as the API server stores it: v1, without a status or fields that hold nothing. */
export function stored(ingress: Resource): Resource {
  return withoutBlanks({ ...upgraded(ingress), status: undefined }) as Resource;
}

function inWords({ field: path, before, after }: FieldChange): string {
  // A map that only one side has is named by its first key, which says more than "annotations".
  if ((before === undefined || after === undefined) && isRecord(before ?? after)) {
    const [first] = fieldChanges(before ?? {}, after ?? {}, path);
    if (first) return inWords(first);
  }
  const [was, is] = [JSON.stringify(before), JSON.stringify(after)];
  if (before === undefined) return `${path} would be added, as ${is}`;
  if (after === undefined) return `${path} would be lost`;
  return `${path} would change from ${was} to ${is}`;
}

/** The first field in which two Ingresses differ, in words. */
export function ingressDifference(before: Resource, after: Resource): string | undefined {
  const [first] = fieldChanges(stored(before), stored(after));
  return first && inWords(first);
}

/** An Ingress that becomes managed gains a label and an annotation, and is meant to. */
function withoutNewMarks(before: Resource, after: Resource): Resource {
  if (managedLabelOf(before) !== undefined || managedLabelOf(after) !== 'true') return after;
  const unlabelled = withValueAt(after, ['metadata', 'labels', MANAGED_LABEL], undefined);
  const mark = ['metadata', 'annotations', MANAGED_BY.key];
  const isNew = field(before, ...mark) === undefined;
  return (isNew ? withValueAt(unlabelled, mark, undefined) : unlabelled) as Resource;
}

function asIngressIfPossible(resource: Resource): Resource {
  try {
    return asIngress(resource);
  } catch (error) {
    if (error instanceof UserError) return resource;
    throw error;
  }
}

/** The first way in which a cluster would tell two builds apart. Only an Ingress's values are shown. */
export function buildDifference(
  before: readonly Resource[],
  after: readonly Resource[],
): string | undefined {
  const kept = new Set(after.map(identity));
  const old = before
    .map((it) => (isIngressRoute(it) && !kept.has(identity(it)) ? asIngressIfPossible(it) : it))
    .map((it) => (isIngress(it) ? stored(it) : it));
  const ingresses = new Map(old.filter(isIngress).map((it) => [resourceId(it), it]));
  const now = after.map((it) =>
    isIngress(it) ? stored(withoutNewMarks(ingresses.get(resourceId(it)) ?? it, it)) : it,
  );
  const changes = objectChanges(old, now);
  const added = changes.find(({ change }) => change === 'added')?.resource;
  const first = changes.find(({ change }) => change !== 'added');
  if (first === undefined) return added && `${added} would be added`;
  const {
    resource,
    fields: [changed],
  } = first;
  if (changed === undefined) return `${resource} would ${added ? `become ${added}` : 'be lost'}`;
  return `${resource}: ${ingresses.has(resource) ? inWords(changed) : `${changed.field} would change`}`;
}
