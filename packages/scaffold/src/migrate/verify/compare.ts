import { isDeepStrictEqual } from 'node:util';
import { MANAGED_LABEL } from '@ws-shared/core/naming';
import { isIngress, MANAGED_BY, managedLabelOf } from '@ws-shared/core/transform';
import { field, isRecord, resourceId, type Resource } from '@ws-shared/manifests';
import { formatFieldPath, UserError, type FieldPath } from '@ws-shared/problems';
import { withValueAt } from '../../yaml/index.js';
import { asIngress, isIngressRoute } from '../ingress-route.js';
import { upgraded } from '../upgrade.js';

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

function pathOfDifference(before: unknown, after: unknown): FieldPath {
  const isBranch = (value: unknown): value is object => typeof value === 'object' && value !== null;
  // A map that is missing on one side is named by its first key.
  const [a, b] = [before, after].map((side) => side ?? (isRecord(before ?? after) ? {} : side));
  if (!isBranch(a) || !isBranch(b)) return [];
  const key = [...Object.keys(a), ...Object.keys(b)].find(
    (name) => !isDeepStrictEqual(field(a, name), field(b, name)),
  );
  if (key === undefined) return [];
  return [Array.isArray(a) ? Number(key) : key, ...pathOfDifference(field(a, key), field(b, key))];
}

/** The first field in which two Ingresses differ, in words. */
export function ingressDifference(before: Resource, after: Resource): string | undefined {
  const [from, to] = [stored(before), stored(after)];
  if (isDeepStrictEqual(from, to)) return undefined;
  const path = pathOfDifference(from, to);
  const [was, is] = [from, to].map((side) => JSON.stringify(field(side, ...path)));
  if (was === undefined) return `${formatFieldPath(path)} would be added, as ${is}`;
  if (is === undefined) return `${formatFieldPath(path)} would be lost`;
  return `${formatFieldPath(path)} would change from ${was} to ${is}`;
}

/** The label and the annotation are what becoming managed means. */
function withoutNewMarks(before: Resource, after: Resource): Resource {
  if (managedLabelOf(before) !== undefined || managedLabelOf(after) !== 'true') return after;
  const unlabelled = withValueAt(after, ['metadata', 'labels', MANAGED_LABEL], undefined);
  const mark = ['metadata', 'annotations', MANAGED_BY.key];
  const isNew = field(before, ...mark) === undefined;
  return (isNew ? withValueAt(unlabelled, mark, undefined) : unlabelled) as Resource;
}

function objectKey(resource: Resource): string {
  return `${upgraded(resource).apiVersion} ${resourceId(resource)}`;
}

function asIngressIfPossible(resource: Resource): Resource {
  try {
    return asIngress(resource);
  } catch (error) {
    if (error instanceof UserError) return resource;
    throw error;
  }
}

function byIdentity(resources: readonly Resource[]): Map<string, Resource> {
  return new Map(resources.map((resource) => [objectKey(resource), resource]));
}

/** The first way in which a cluster would tell two builds apart. Only an Ingress's values are shown. */
export function buildDifference(
  before: readonly Resource[],
  after: readonly Resource[],
): string | undefined {
  const current = byIdentity(after);
  const isReplaced = (resource: Resource): boolean =>
    isIngressRoute(resource) && !current.has(objectKey(resource));
  const old = byIdentity(
    before.map((resource) => (isReplaced(resource) ? asIngressIfPossible(resource) : resource)),
  );
  const added = [...current].find(([key]) => !old.has(key))?.[1];
  for (const [key, resource] of old) {
    const id = resourceId(resource);
    const other = current.get(key);
    if (other === undefined)
      return `${id} would ${added ? `become ${resourceId(added)}` : 'be lost'}`;
    if (isIngress(resource)) {
      const difference = ingressDifference(resource, withoutNewMarks(resource, other));
      if (difference) return `${id}: ${difference}`;
    } else if (!isDeepStrictEqual(resource, other)) {
      return `${id}: ${formatFieldPath(pathOfDifference(resource, other))} would change`;
    }
  }
  if (added) return `${resourceId(added)} would be added`;
  return before.length === after.length ? undefined : 'a resource would be built twice';
}
