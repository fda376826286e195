// How the files on disk may differ from what a clone gets.
import { existsSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isWithin, KUSTOMIZATION_FILES, SUBMODULE_PATH } from '@ws-shared/layout';
import { listGit, tryGit } from '@ws-shared/system/git';
import { ignoreMatcher, type Changes, type Workspace } from '@ws-shared/workspace';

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
