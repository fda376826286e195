import { posix } from 'node:path';
import { isWithin, KUSTOMIZATION_FILES, SUBMODULE_PATH } from '@ws-shared/layout';
import { isRecord, isResource, parseYaml } from '@ws-shared/manifests';
import { Refusal, UserError } from '@ws-shared/problems';
import { helmReleases, pathsNamed } from '@ws-shared/workspace/kustomization';
import { referenceTo, tidyPath, walkFolders, type Draft } from '../files/index.js';
import { appendIn, readValue } from '../yaml/index.js';

export const KUSTOMIZATION_HEAD = {
  apiVersion: 'kustomize.config.k8s.io/v1beta1',
  kind: 'Kustomization',
};

export interface Kustomization {
  folder: string;
  file: string;
  content: Record<string, unknown>;
}

export function kustomizationFiles(draft: Draft, folder: string): string[] {
  const names = draft.children(folder).filter((name) => KUSTOMIZATION_FILES.includes(name));
  return names.map((name) => posix.join(folder, name)).filter((file) => draft.isFile(file));
}

export function readKustomization(draft: Draft, folder: string): Kustomization | undefined {
  const [file, second] = kustomizationFiles(draft, folder);
  if (file === undefined) return undefined;
  if (second !== undefined) {
    const message = `is a second kustomization beside ${posix.basename(file)}`;
    throw new Refusal({ file: second, message, fix: 'Keep one of them.' });
  }
  const content = readValue(draft, file) ?? {};
  if (isRecord(content)) return { folder, file, content };
  throw new Refusal({ file, message: 'must be a map', fix: 'Correct it and run this again.' });
}

/** The folder's kustomization, unless it does not parse: a template or a broken file must not stop a search. */
export function readableKustomization(draft: Draft, folder: string): Kustomization | undefined {
  try {
    return readKustomization(draft, folder);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

export function kustomizationFolders(
  draft: Draft,
  under: string,
  ignored?: ReadonlySet<string>,
): string[] {
  return [...walkFolders(draft, under, ignored)]
    .filter(([, children]) => children.some((name) => KUSTOMIZATION_FILES.includes(name)))
    .map(([folder]) => folder);
}

/** The folder's kustomization, and the local ones that it includes at any depth. */
export function includedKustomizations(draft: Draft, start: string): Kustomization[] {
  const folders = new Set([start]);
  const found: Kustomization[] = [];
  for (const folder of folders) {
    const kustomization = isWithin(folder, '..') ? undefined : readableKustomization(draft, folder);
    if (kustomization === undefined) continue;
    found.push(kustomization);
    for (const path of pathsIn(kustomization, 'resources', 'bases', 'components'))
      folders.add(path);
  }
  return found;
}

/** The folder's kustomization; an empty one is created if it has none. */
export function ensureKustomization(draft: Draft, folder: string): Kustomization {
  const existing = readKustomization(draft, folder);
  if (existing) return existing;
  const file = posix.join(folder, 'kustomization.yaml');
  const { apiVersion, kind } = KUSTOMIZATION_HEAD;
  draft.write(file, `apiVersion: ${apiVersion}\nkind: ${kind}\n`);
  return { folder, file, content: KUSTOMIZATION_HEAD };
}

/** The root-relative paths that list fields such as `resources` name. */
export function pathsIn({ folder, content }: Kustomization, ...fields: string[]): string[] {
  return pathsNamed(content)
    .filter(({ field }) =>
      fields.some((name) => name.toLowerCase() === `${field[0]}`.toLowerCase()),
    )
    .map(({ reference }) => tidyPath(posix.join(folder, reference)));
}

/** Every file and folder that the kustomization names, its charts' values files included, from the root. */
export function pathsRead({ folder, content }: Kustomization): string[] {
  const valuesFiles = helmReleases(content).flatMap((release) => release.valuesFiles);
  return [...pathsNamed(content), ...valuesFiles].map(({ reference }) =>
    tidyPath(posix.join(folder, reference)),
  );
}

/** Lists a root-relative path, unless it is there in any spelling. */
export function addPath(
  draft: Draft,
  folder: string,
  field: 'resources' | 'components',
  path: string,
): void {
  const kustomization = ensureKustomization(draft, folder);
  if (pathsIn(kustomization, field, 'bases').includes(path)) return;
  appendIn(draft, kustomization.file, [field], referenceTo(path, folder));
}

/** Where a shared folder is: in the submodule, or at the root of a repository that has a copy. */
export function sharedPath(draft: Draft, path: string): string {
  const mounted = `${SUBMODULE_PATH}/${path}`;
  if (draft.exists(mounted)) return mounted;
  if (draft.exists(path)) return path;
  draft.note(
    `${mounted} is missing: before you build, run "ws-shared setup <url>" or "git submodule update --init"`,
  );
  return mounted;
}

function manifestsIn(draft: Draft, folder: string): string[] {
  return draft
    .children(folder)
    .filter((name) => /^[^.].*\.ya?ml$/.test(name))
    .map((name) => posix.join(folder, name))
    .filter((file) => {
      const text = draft.read(file) ?? '';
      return text.includes('apiVersion') && parseYaml(text, file).some(isResource);
    });
}

/** Creates the overlay if it is new, on top of the `base` beside its `overlays` folder. */
export function startOverlay(draft: Draft, folder: string, withBase = true): void {
  if (kustomizationFiles(draft, folder).length > 0) return;
  const manifests = manifestsIn(draft, folder);
  const { file } = ensureKustomization(draft, folder);
  const application = /^(.*\/)?overlays\/.+$/.exec(folder);
  const base = `${application?.[1] ?? ''}base`;
  if (withBase && application && kustomizationFiles(draft, base).length > 0) {
    addPath(draft, folder, 'resources', base);
  }
  // Argo CD syncs a plain folder whole; once it has a kustomization, what that omits is pruned.
  for (const manifest of manifests) addPath(draft, folder, 'resources', manifest);
  if (manifests.length > 0) draft.note(`${file} lists the manifests that were in its folder`);
}
