// How the files on disk may differ from what a clone gets.
import { posix } from 'node:path';
import { isWithin, mayHoldManifests, SUBMODULE_PATH } from '@ws-shared/layout';
import { tryGit } from '@ws-shared/system/git';
import { ignoreMatcher, type Changes, type Workspace } from '@ws-shared/workspace';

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

/** git lists only the ignored files that are on disk. An input that is absent may be one too. */
export async function withAbsentIgnored(workspace: Workspace, changes: Changes): Promise<Changes> {
  const inputs = new Set(
    workspace.units.flatMap((unit) => workspace.inputs(unit).files.map(({ path }) => path)),
  );
  const absent = [...inputs].filter(
    (path) =>
      isWithin(path, '.') &&
      !isWithin(path, SUBMODULE_PATH) &&
      workspace.graph.disk.at(path).type === 'missing',
  );
  if (absent.length === 0) return changes;
  const input = absent.map((path) => `${path}\0`).join('');
  const args = ['check-ignore', '--no-index', '-z', '--stdin'];
  const { stdout } = await tryGit(workspace.root, args, { input });
  return { ...changes, ignored: [...changes.ignored, ...stdout.split('\0').filter(Boolean)] };
}
