import { listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';

/** Lists, with commas between them, the rules that do not report this object. */
export const IGNORE_ANNOTATION = 'ws-shared/ignore';

export function annotationPath(key: string): FieldPath {
  return ['metadata', 'annotations', key];
}

export function annotationOf(resource: Resource, key: string): string | undefined {
  return textAt(resource, 'metadata', 'annotations', key);
}

export function nameOf(resource: Resource): string | undefined {
  return textAt(resource, 'metadata', 'name');
}

/** Missing when it is only decided as the resource is applied. */
export function namespaceOf(resource: Resource): string | undefined {
  return textAt(resource, 'metadata', 'namespace');
}

export function itemPaths(resource: Resource, list: FieldPath): FieldPath[] {
  return listAt(resource, ...list).map((_, index) => [...list, index]);
}

export function ignoredRules(resource: Resource): string[] {
  const items = annotationOf(resource, IGNORE_ANNOTATION)?.split(',') ?? [];
  return items.map((item) => item.trim()).filter(Boolean);
}
