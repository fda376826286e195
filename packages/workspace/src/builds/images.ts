import { isRecord, type Resource } from '@ws-shared/manifests';

/** Containers say `image`, and so do most operators' objects. CloudNativePG says `imageName`. */
const IMAGE_KEYS = ['image', 'imageName'];
const REFERENCE = /^[\w][\w./:@${}-]*$/;

function imagesBelow(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(imagesBelow);
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    // A deployer's chart values count once the chart has made containers of them.
    if (key === 'values' || key === 'valuesObject') return [];
    const isImage = IMAGE_KEYS.includes(key) && typeof child === 'string' && REFERENCE.test(child);
    return isImage ? child : imagesBelow(child);
  });
}

/** Each image that the objects run, once. */
export function imagesIn(resources: readonly Resource[]): string[] {
  return [
    ...new Set(
      resources.flatMap(({ kind, spec }) =>
        kind === 'CustomResourceDefinition' ? [] : imagesBelow(spec),
      ),
    ),
  ];
}
