// How the files on disk may differ from what a clone gets.
import { posix } from 'node:path';
import { mayHoldManifests } from '@ws-shared/layout';
import { ignoreMatcher, type Workspace } from '@ws-shared/workspace';

export { NOT_CHECKED_OUT } from '@ws-shared/system/git';

/** The folders with manifests that a sparse checkout leaves out. One stands for those below it. */
export async function foldersNotCheckedOut(workspace: Workspace): Promise<string[]> {
  const files = await workspace.filesNotCheckedOut();
  const isIgnored = ignoreMatcher(workspace.config.validate?.ignore ?? []);
  const folders = new Set(
    files
      .filter((path) => mayHoldManifests(path) && !isIgnored(path))
      .map((path) => (path.includes('/') ? posix.dirname(path) : path)),
  );
  const hasListedParent = (folder: string): boolean => {
    const parent = posix.dirname(folder);
    return parent !== '.' && (folders.has(parent) || hasListedParent(parent));
  };
  return [...folders].filter((folder) => !hasListedParent(folder)).sort();
}
