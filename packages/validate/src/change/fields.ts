import { isRecord } from '@ws-shared/manifests';
import { formatFieldPath } from '@ws-shared/problems';
import { Hidden } from '@ws-shared/system/secrets';
import { diffArrays } from 'diff';
import type { FieldChange } from './model.js';

/** Aligning takes time in the square of the edits. Past this, lists are compared by position. */
const MAX_LIST_EDITS = 1000;

type Pair = readonly [before: number | undefined, after: number | undefined];

function nameOf(item: unknown): string | undefined {
  return isRecord(item) && typeof item.name === 'string' ? item.name : undefined;
}

/** Pairs the indexes of two lists, so that one insertion does not make all later items differ. */
function align(before: readonly unknown[], after: readonly unknown[]): Pair[] {
  const keys = (list: readonly unknown[]): string[] =>
    list.map((item) => JSON.stringify(nameOf(item) === undefined ? [item] : nameOf(item)));
  const runs = diffArrays(keys(before), keys(after), { maxEditLength: MAX_LIST_EDITS }) ?? [];
  const pairs: Pair[] = [];
  let [from, to] = [0, 0];
  // Between two matches, an item that replaces another is its new form, unless they have names.
  const pairUpTo = (fromEnd: number, toEnd: number): void => {
    while (from < fromEnd || to < toEnd) {
      if (from === fromEnd) pairs.push([undefined, to++]);
      else if (to === toEnd || nameOf(before[from]) !== nameOf(after[to]))
        pairs.push([from++, undefined]);
      else pairs.push([from++, to++]);
    }
  };
  let [fromEnd, toEnd] = [0, 0];
  for (const { added, removed, count } of runs) {
    const isMatch = !added && !removed;
    if (isMatch) pairUpTo(fromEnd, toEnd);
    if (!added) fromEnd += count;
    if (!removed) toEnd += count;
    if (isMatch) pairUpTo(fromEnd, toEnd);
  }
  pairUpTo(before.length, after.length);
  return pairs;
}

function listChanges(before: unknown[], after: unknown[], field: string): FieldChange[] {
  return align(before, after).flatMap(([from, to]) => {
    const [old, now] = [before[from ?? -1], after[to ?? -1]];
    const name = nameOf(now ?? old);
    return fieldChanges(
      old,
      now,
      `${field}[${name === undefined ? (to ?? from) : `name=${name}`}]`,
    );
  });
}

function mapChanges(before: object, after: object, field: string): FieldChange[] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...now.keys(), ...old.keys()])].flatMap((key) => {
    const step = formatFieldPath([key]);
    const separator = field === '' || step.startsWith('[') ? '' : '.';
    return fieldChanges(old.get(key), now.get(key), field + separator + step);
  });
}

/** The deepest fields at which two values differ. */
export function fieldChanges(before: unknown, after: unknown, field = ''): FieldChange[] {
  if (before === undefined) return [{ field, after }];
  if (after === undefined) return [{ field, before }];
  if (before instanceof Hidden || after instanceof Hidden) {
    if (before instanceof Hidden && before.equals(after)) return [];
    const [old, now] = [before, after].map((one) =>
      one instanceof Hidden ? one.fields : undefined,
    );
    const inner = old && now ? fieldChanges(old, now, field) : [];
    return inner.length > 0 ? inner : [{ field, before, after }];
  }
  if (Array.isArray(before) && Array.isArray(after)) return listChanges(before, after, field);
  if (isRecord(before) && isRecord(after)) return mapChanges(before, after, field);
  return before === after ? [] : [{ field, before, after }];
}
