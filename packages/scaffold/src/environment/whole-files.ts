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
  const read = new Set<string>();
  const unreadable: string[] = [];
  for (const folder of kustomizationFolders(draft, '.', ignored)) {
    const kustomization = readableKustomization(draft, folder);
    if (kustomization === undefined) unreadable.push(folder);
    else for (const file of pathsIn(kustomization, 'secretGenerator')) read.add(file);
  }
  return (file) =>
    read.has(file) ||
    // A kustomization that does not parse may name any file below it.
    unreadable.some((folder) => isWithin(file, folder)) ||
    !(/\.ya?ml$/.test(file) || KUSTOMIZATION_FILES.includes(posix.basename(file)));
}

export function ignoredWithin(folders: readonly string[], ignored: ReadonlySet<string>): string[] {
  return [...ignored].filter((path) => folders.some((folder) => isWithin(path, folder)));
}
