import { listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';

export function annotationPath(key: string): FieldPath {
  return ['metadata', 'annotations', key];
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
