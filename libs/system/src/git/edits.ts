// Edits as the files' content shows them. git's own list of changes passes over a file that is
// marked skip-worktree or assume-unchanged.
import { lstatSync, rmSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { tempFolder } from '../files/write.js';
import { git, listGit } from './run.js';

/** With these settings, git writes only the temporary index, and takes no file's state on trust. */
export const PLAIN_INDEX = {
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.fsmonitor': 'false',
  'core.ignoreStat': 'false',
  'core.hooksPath': devNull,
};

/** The files that the last commit could not bring back as they are on disk. */
export async function differingFromHead(dir: string, files: readonly string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
  const wanted = new Set(files);
  const committed = (await listGit(dir, ['ls-tree', '-r', '-z', 'HEAD'])).filter((entry) =>
    wanted.has(pathOf(entry)),
  );
  if (committed.length === 0) return [...files];
  const scratch = tempFolder('index');
  try {
    // A new index has no marks and no file times, so git reads each file through its filters.
    const options = { env: { GIT_INDEX_FILE: join(scratch, 'index') }, settings: PLAIN_INDEX };
    const input = committed.map((entry) => `${entry}\0`).join('');
    await git(dir, ['update-index', '-z', '--index-info'], { ...options, input });
    await git(dir, ['update-index', '-q', '--refresh'], options);
    const changed = await git(dir, ['diff-files', '-z', '--name-only'], options);
    const same = new Set(committed.map(pathOf));
    for (const file of changed.split('\0')) same.delete(file);
    return files.filter((file) => !same.has(file));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The edited files that `git status` leaves out. One that a sparse checkout lacks is no edit. */
export async function hiddenEdits(dir: string): Promise<string[]> {
  const marked = (await listGit(dir, ['ls-files', '-z', '-v']))
    .filter((entry) => /^[a-zS] /.test(entry))
    .map((entry) => entry.slice(2))
    .filter((path) => lstatSync(join(dir, path), { throwIfNoEntry: false }));
  return differingFromHead(dir, marked);
}
