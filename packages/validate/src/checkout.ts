// How the files on disk may differ from what a clone gets.
import { existsSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { listGit } from '@ws-shared/system/git';
import { ignoreMatcher, type Workspace } from '@ws-shared/workspace';

export const NOT_CHECKED_OUT =
  'it is outside this sparse checkout; "git sparse-checkout disable" brings it in';

/** The files that git tracks and a sparse checkout leaves out. */
export async function filesNotCheckedOut(root: string): Promise<string[]> {
  // Most clones are whole, and can be told so without starting git.
  const isPlainClone = statSync(join(root, '.git'), { throwIfNoEntry: false })?.isDirectory();
  if (isPlainClone && !existsSync(join(root, '.git/info/sparse-checkout'))) return [];
  return (await listGit(root, ['ls-files', '-z', '-t']))
    .filter((entry) => entry.startsWith('S '))
    .map((entry) => entry.slice(2))
    .filter((path) => !existsSync(join(root, path)));
}

/** The folders of those files that may hold manifests. A folder stands for those below it. */
export function foldersNotCheckedOut({ config }: Workspace, files: readonly string[]): string[] {
  const isIgnored = ignoreMatcher(config.validate?.ignore ?? []);
  const isManifest = (path: string): boolean =>
    /\.ya?ml$/.test(path) || KUSTOMIZATION_FILES.includes(posix.basename(path));
  const folders = new Set(
    files
      .filter((path) => isManifest(path) && !/(?:^|\/)\./.test(path) && !isIgnored(path))
      .map((path) => (path.includes('/') ? posix.dirname(path) : path)),
  );
  const hasListedParent = (folder: string): boolean => {
    const parent = posix.dirname(folder);
    return parent !== '.' && (folders.has(parent) || hasListedParent(parent));
  };
  return [...folders].filter((folder) => !hasListedParent(folder)).sort();
}
