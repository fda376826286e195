import { entriesAt, field, isRecord, listAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';

/** Where a value is written. */
export interface Location {
  file: string;
  document: number;
  path: FieldPath;
  /** Set for a file that is not YAML, such as a chart's template. */
  line?: number;
  /** The field holds YAML as text, such as an inline patch, and the value is in there. */
  embedded?: { text: string; document: number; path: FieldPath };
}

/** A value that knows where each of its fields was written, or would have to be. */
export interface Traced {
  value: unknown;
  locate: (path: FieldPath) => Location;
}

export function child(parent: Traced, ...steps: FieldPath): Traced {
  return {
    value: field(parent.value, ...steps),
    locate: (path) => parent.locate([...steps, ...path]),
  };
}

export function items(parent: Traced, ...steps: FieldPath): Traced[] {
  return listAt(parent.value, ...steps).map((_, index) => child(parent, ...steps, index));
}

export function isSet({ value }: Traced): boolean {
  return value !== undefined && value !== null;
}

/** A value whose every field is put down to one place. */
export function pinnedTo(place: Traced, value: unknown): Traced {
  return { value, locate: () => place.locate([]) };
}

export function startsWith(path: FieldPath, prefix: FieldPath): boolean {
  return prefix.length <= path.length && prefix.every((step, at) => `${step}` === `${path[at]}`);
}

/** A copy of `value` in which the field at `path` is what `change` makes of it. */
export function updated(
  value: unknown,
  path: FieldPath,
  change: (old: unknown) => unknown,
): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return change(value);
  const next = updated(field(value, step), rest, change);
  if (Array.isArray(value) || (value === undefined && typeof step === 'number')) {
    const list: unknown[] = [...(value ?? [])];
    if (Number(step) >= 0) list[Number(step)] = next;
    return list;
  }
  return { ...(isRecord(value) ? value : {}), [step]: next };
}

export function withField(target: Traced, at: FieldPath, source: Traced): Traced {
  return {
    value: updated(target.value, at, () => source.value),
    locate: (path) =>
      startsWith(path, at) ? source.locate(path.slice(at.length)) : target.locate(path),
  };
}

/** Maps merge, null removes a key, and anything else replaces. */
export function mergePatch(base: unknown, patch: unknown): unknown {
  if (!isRecord(base) || !isRecord(patch) || patch.$patch === 'replace') return patch;
  const result = new Map(entriesAt(base));
  for (const [key, value] of entriesAt(patch)) {
    if (value === null) result.delete(key);
    else result.set(key, mergePatch(result.get(key), value));
  }
  return Object.fromEntries(result);
}

function overrides(base: unknown, patch: unknown, [step, ...rest]: FieldPath): boolean {
  if (patch === undefined) return false;
  if (!isRecord(base) || !isRecord(patch) || patch.$patch === 'replace') return true;
  return step !== undefined && overrides(field(base, step), field(patch, step), rest);
}

/** Maps merge key by key and lists are replaced: so it is with routes, and with Helm's values. */
export function merged(base: Traced, patch: Traced): Traced {
  return {
    value: mergePatch(base.value, patch.value),
    locate: (path) => (overrides(base.value, patch.value, path) ? patch : base).locate(path),
  };
}
