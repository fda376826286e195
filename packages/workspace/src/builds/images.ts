import type { Resource } from '@ws-shared/manifests';

/** Containers say `image`, and so do most operators' objects. CloudNativePG says `imageName`. */
const IMAGE_KEYS = ['image', 'imageName'];
const REFERENCE = /^[\w][\w./:@${}-]*$/;

function addImages(value: unknown, images: Set<string>): void {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    // A deployer's chart values count once the chart has made containers of them.
    if (key === 'values' || key === 'valuesObject') continue;
    const isImage = IMAGE_KEYS.includes(key) && typeof child === 'string' && REFERENCE.test(child);
    if (isImage) images.add(child);
    else addImages(child, images);
  }
}

/** Each image that the objects run, once. */
export function imagesIn(resources: readonly Resource[]): string[] {
  const images = new Set<string>();
  for (const { kind, spec } of resources)
    if (kind !== 'CustomResourceDefinition') addImages(spec, images);
  return [...images];
}
