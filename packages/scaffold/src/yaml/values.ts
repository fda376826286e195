import { field, isRecord } from '@ws-shared/manifests';
import type { FieldPath, Problem } from '@ws-shared/problems';

/** A copy with `replacement` at the path, or without that field if it is undefined. */
export function withValueAt(
  value: unknown,
  [step, ...rest]: FieldPath,
  replacement: unknown,
): unknown {
  if (step === undefined) return replacement;
  const child = withValueAt(field(value, step), rest, replacement);
  if (typeof step === 'number') {
    const items: unknown[] = Array.isArray(value) ? value : [];
    return child === undefined ? items.toSpliced(step, 1) : items.toSpliced(step, 1, child);
  }
  const fields = Object.entries({ ...(isRecord(value) ? value : {}), [step]: child });
  return Object.fromEntries(fields.filter(([, kept]) => kept !== undefined));
}

/** Leaves out undefined fields, and maps that have nothing else. */
export function compact(value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => compact(item) ?? {});
  if (!isRecord(value)) return value;
  const fields = Object.entries(value)
    .map(([key, child]) => [key, compact(child)])
    .filter(([, kept]) => kept !== undefined);
  return fields.length === 0 ? undefined : Object.fromEntries(fields);
}

/** Every scalar and list in nested maps, with its path. */
export function leafFields(value: unknown, path: FieldPath = []): [FieldPath, unknown][] {
  if (!isRecord(value)) return value === undefined ? [] : [[path, value]];
  return Object.entries(value).flatMap(([key, child]) => leafFields(child, [...path, key]));
}

/** An empty option is most often an unset shell variable, and would switch its setting off. */
export function emptyValues(value: unknown, path: FieldPath = []): Problem[] {
  return leafFields(value, path)
    .filter(([, leaf]) => leaf === '')
    .map(([at]) => ({ path: at, message: 'is empty', fix: 'Give it a value, or leave it out.' }));
}
