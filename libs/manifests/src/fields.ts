// Resources are as users wrote them, so any field may be missing or of the wrong type.
import type { FieldPath } from '@ws-shared/problems';
import { isRecord } from './resource.js';

function valueAt(value: unknown, path: FieldPath): unknown {
  let current = value;
  for (const step of path) {
    if (typeof current !== 'object' || current === null || !Object.hasOwn(current, step)) {
      return undefined;
    }
    current = (current as Record<string | number, unknown>)[step];
  }
  return current;
}

export function field(value: unknown, ...path: FieldPath): unknown {
  return valueAt(value, path);
}

export function listAt(value: unknown, ...path: FieldPath): unknown[] {
  const list = valueAt(value, path);
  return Array.isArray(list) ? list : [];
}

export function entriesAt(value: unknown, ...path: FieldPath): [string, unknown][] {
  const map = valueAt(value, path);
  return isRecord(map) ? Object.entries(map) : [];
}

/** Empty text counts as absent, as it does in Kubernetes. */
export function textAt(value: unknown, ...path: FieldPath): string | undefined {
  const text = valueAt(value, path);
  return typeof text === 'string' && text !== '' ? text : undefined;
}

export function annotationOf(resource: unknown, key: string): string | undefined {
  return textAt(resource, 'metadata', 'annotations', key);
}
