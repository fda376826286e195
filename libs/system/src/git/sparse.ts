import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listGit } from './run.js';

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
