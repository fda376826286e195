// Client-side apply copies an object into one of its annotations, whose size is limited.
import { entriesAt, resourceId, splitDocuments, type Resource } from '@ws-shared/manifests';
import type { Rendered } from '../sources/source.js';
import { pickResources } from './resources.js';

export const MAX_ANNOTATION_BYTES = 256 * 1024;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** The documents or objects that may be past the limit. */
export function largeParts(rendered: Rendered): (string | Resource)[] {
  if ('text' in rendered) return splitDocuments(rendered.text).filter(mayExceed);
  const resources = 'resources' in rendered ? rendered.resources : [];
  return resources.filter((resource) => appliedSize(resource) > MAX_ANNOTATION_BYTES);
}

/** Go writes each of `<`, `>` and `&` as six characters. */
function sizeInGo(json: string): number {
  return Buffer.byteLength(json) + 5 * (json.match(/[<>&]/g)?.length ?? 0);
}

/** As one JSON string a document is about as long as its object, or longer. Annotations count twice. */
function mayExceed(document: string): boolean {
  return 2 * sizeInGo(JSON.stringify(document)) > MAX_ANNOTATION_BYTES;
}

function appliedSize(resource: Resource): number {
  const annotations = entriesAt(resource, 'metadata', 'annotations').filter(
    ([key]) => key !== LAST_APPLIED,
  );
  const metadata = { ...resource.metadata, annotations: Object.fromEntries(annotations) };
  const copy = sizeInGo(JSON.stringify({ ...resource, metadata }));
  return copy + Buffer.byteLength(LAST_APPLIED + annotations.flat().join(''));
}

/** The size that client-side apply gives the annotations of each object where it is past the limit. */
export function oversized(rendered: Rendered): Record<string, number> {
  const sizes = largeParts(rendered)
    .flatMap((part) =>
      typeof part === 'string' ? pickResources(part, { has: () => true }, 'the output') : part,
    )
    .map((resource) => [resourceId(resource), appliedSize(resource)] as const);
  return Object.fromEntries(sizes.filter(([, size]) => size > MAX_ANNOTATION_BYTES));
}
