import { field, listAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { repeats, type Fault } from '../faults.js';

/** A value with its path. */
export interface Part {
  value: unknown;
  path: FieldPath;
}

export function child({ value, path }: Part, ...steps: FieldPath): Part {
  return { value: field(value, ...steps), path: [...path, ...steps] };
}

export function items(part: Part, ...steps: FieldPath): Part[] {
  return listAt(part.value, ...steps).map((_, index) => child(part, ...steps, index));
}

export function has(part: Part, ...steps: FieldPath): boolean {
  return field(part.value, ...steps) !== undefined;
}

export function faultIf(isWrong: boolean, { path }: Part, message: string, fix?: string): Fault[] {
  return isWrong ? [{ path, message, fix }] : [];
}

export function repeated(
  list: Part,
  what?: string,
  identity?: (item: unknown) => unknown,
): Fault[] {
  const identify = identity ?? ((item) => (what ? field(item, what) : item));
  return repeats(listAt(list.value), list.path, identify, what);
}
