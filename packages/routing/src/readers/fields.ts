// Manifests arrive unchecked. These read a field of the wrong type as an absent one.
import { isRecord, type Resource } from '@ws-shared/manifests';

export type Fields = Record<string, unknown>;

export function mapOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function mapsOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(mapOf) : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.flatMap((item) => textOf(item) ?? []) : [];
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

/** Missing when it is decided as the object is applied. */
export function writtenNamespace(resource: Resource): string | undefined {
  return textOf(resource.metadata?.namespace);
}

export function namespaceOf(resource: Resource): string {
  return writtenNamespace(resource) ?? 'default';
}

export function nameOf(resource: Resource): string {
  return textOf(resource.metadata?.name) ?? '';
}

/** Any scalar as text. A map or a list is empty. */
export function wordOf(value: unknown): string {
  return typeof value === 'object' || value === undefined ? '' : String(value);
}
