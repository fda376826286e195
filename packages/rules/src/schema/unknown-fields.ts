import { isRecord } from '@ws-shared/manifests';
import { formatFieldPath, nearest, type FieldPath } from '@ws-shared/problems';
import type { Fault } from './faults.js';

/** What a schema says of the map at a path. Undefined if it takes anything, or is no map. */
export type FieldsAt = (path: FieldPath) => { names: string[]; takesOthers: boolean } | undefined;

/** The maps above and below this one, nearest first: where a wrong indent would have come from. */
function neighbours(path: FieldPath, names: readonly string[]): FieldPath[] {
  const above = path.map((_, depth) => path.slice(0, path.length - 1 - depth));
  const below = names.flatMap((name) => [
    [...path, name],
    [...path, name, 0],
  ]);
  return [...above.slice(0, 2), ...below, ...above.slice(2)];
}

/** `names` are the fields that the schema has at `path`. A field that is no obvious slip is unproven. */
export function unknownField(
  fieldsAt: FieldsAt,
  path: FieldPath,
  key: string,
  names: string[],
): Fault {
  const fault = { path: [...path, key], message: 'is not a field that the schema knows' };
  const guess = nearest(key, names);
  const home = neighbours(path, names).find((other) => fieldsAt(other)?.names.includes(key));
  if (home && guess?.toLowerCase() !== key.toLowerCase()) {
    const place = home.length === 0 ? 'at the top level' : `under ${formatFieldPath(home)}`;
    return { ...fault, fix: `Check its indent: a field of this name belongs ${place}.` };
  }
  if (guess === undefined) return { ...fault, isUnproven: true };
  // A newer release often adds a word to a name that it has, as in restartPolicyRules.
  const isSlip = Math.abs(guess.length - key.length) <= 2;
  return { ...fault, fix: `Did you mean "${guess}"?`, ...(!isSlip && { isUnproven: true }) };
}

/** The fields that the API server would drop. One that is no obvious slip is unproven. */
export function unknownFields(value: unknown, fieldsAt: FieldsAt, path: FieldPath = []): Fault[] {
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => unknownFields(item, fieldsAt, [...path, index]));
  }
  const fields = isRecord(value) ? fieldsAt(path) : undefined;
  if (!isRecord(value) || fields === undefined) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    // Metadata has the same fields in every kind, and no schema lists them.
    if (path.length === 0 && ['apiVersion', 'kind', 'metadata'].includes(key)) return [];
    return fields.takesOthers || fields.names.includes(key)
      ? unknownFields(inner, fieldsAt, [...path, key])
      : unknownField(fieldsAt, path, key, fields.names);
  });
}
