import { SUBMODULE_PATH } from '@ws-shared/layout';
import { textAt } from '@ws-shared/manifests';
import { referencedPath, type Reader, type SourceFiles } from '../files.js';
import type { Origin } from '../origin.js';
import { items, type Traced } from '../traced.js';
import { applyIngressManagement } from './ingress-management.js';
import { applyMetadata } from './metadata.js';
import { applyPatch, applyPatchEntry } from './patches.js';
import { applyReplacements } from './replacements.js';

/** `applyEdits` for a kustomization's file, which may be one of the shared components. */
export function applyKustomization(
  origins: Origin[],
  kustomization: Traced,
  files: SourceFiles,
): Origin[] {
  if (origins.length === 0) return origins;
  const { file } = kustomization.locate([]);
  if (file.includes('kustomize/components/ingress-management/')) {
    return applyIngressManagement(origins);
  }
  // Consumers do not edit the submodule, so no field is put down to it.
  if (file.startsWith(`${SUBMODULE_PATH}/`)) return origins;
  return applyEdits(origins, kustomization, files);
}

/** All that a kustomization or a deployer does to the resources gathered, in kustomize's order. */
export function applyEdits(origins: Origin[], kustomization: Traced, files: SourceFiles): Origin[] {
  const read: Reader = (reference) => files.documents(referencedPath(reference, kustomization));
  const documentsOf = (key: string): Traced[] =>
    items(kustomization, key).flatMap((entry) => files.namedOrInline(entry));
  let result = origins;
  for (const patch of documentsOf('patchesStrategicMerge')) result = applyPatch(result, patch);
  for (const entry of items(kustomization, 'patches')) {
    result = applyPatchEntry(result, entry, read);
  }
  result = result.map((origin) => applyMetadata(origin, kustomization));
  for (const entry of items(kustomization, 'patchesJson6902')) {
    result = applyPatchEntry(result, entry, read);
  }
  result = applyReplacements(result, kustomization, read);
  for (const transformer of documentsOf('transformers')) {
    const kind = textAt(transformer.value, 'kind');
    if (kind === 'ReplacementTransformer') result = applyReplacements(result, transformer, read);
    else if (kind?.startsWith('Patch')) result = applyPatchEntry(result, transformer, read);
  }
  return result;
}
