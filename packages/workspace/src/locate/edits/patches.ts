import { field, isRecord, textAt } from '@ws-shared/manifests';
import { embeddedDocuments, type Reader } from '../files.js';
import { edited, idOf, type Origin } from '../origin.js';
import { child, isSet, items, merged, withField, type Traced } from '../traced.js';
import { applyOperation } from './json-patch.js';
import { selects } from './selectors.js';

/** The kind and name in a merge patch only say what it applies to, unless it may rename. */
function applyMerge(origin: Origin, patch: Traced, mayRename: boolean): Traced {
  const kept = [['apiVersion'], ['kind'], ['metadata', 'namespace']];
  if (!mayRename) kept.push(['metadata', 'name']);
  return kept.reduce(
    (result, path) => withField(result, path, child(origin, ...path)),
    merged(origin, patch),
  );
}

/** `settings` is the entry with the patch's `target` and `options`, if it has one. */
export function applyPatch(origins: Origin[], patch: Traced, settings?: unknown): Origin[] {
  const selector = field(settings, 'target') ?? {
    kind: textAt(patch.value, 'kind'),
    ...idOf(patch.value),
  };
  return origins.flatMap((origin) => {
    if (!selects(selector, origin)) return origin;
    if (!isRecord(patch.value)) return edited(origin, items(patch).reduce(applyOperation, origin));
    if (patch.value.$patch === 'delete') return [];
    const mayRename = field(settings, 'options', 'allowNameChange') === true;
    return edited(origin, applyMerge(origin, patch, mayRename));
  });
}

/** An item of `patches` or `patchesJson6902`, or a patch transformer's configuration. */
export function applyPatchEntry(origins: Origin[], entry: Traced, read: Reader): Origin[] {
  const path = child(entry, 'path');
  const patches = isSet(path)
    ? read(path)
    : ['patch', 'jsonOp'].flatMap((key) => embeddedDocuments(child(entry, key)));
  return patches.reduce((result, patch) => applyPatch(result, patch, entry.value), origins);
}
