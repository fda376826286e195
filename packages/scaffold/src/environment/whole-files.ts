// An environment's overlays are copied and removed whole, with whatever lies in them.
import { posix } from 'node:path';
import { isWithin, KUSTOMIZATION_FILES } from '@ws-shared/layout';
import type { Draft } from '../files/index.js';
import { kustomizationFolders, pathsIn, readableKustomization } from '../overlays/kustomization.js';

/** Tells the files that may be secret from end to end: a `secretGenerator`'s, and any but YAML. */
export function secretFileTest(
  draft: Draft,
  ignored: ReadonlySet<string>,
): (file: string) => boolean {
  const read = new Set(
    kustomizationFolders(draft, '.', ignored)
      .flatMap((folder) => readableKustomization(draft, folder) ?? [])
      .flatMap((kustomization) => pathsIn(kustomization, 'secretGenerator')),
  );
  return (file) =>
    read.has(file) ||
    !(/\.ya?ml$/.test(file) || KUSTOMIZATION_FILES.includes(posix.basename(file)));
}

export function ignoredWithin(folders: readonly string[], ignored: ReadonlySet<string>): string[] {
  return [...ignored].filter((path) => folders.some((folder) => isWithin(path, folder)));
}
