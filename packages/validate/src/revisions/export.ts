import { existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '@ws-shared/problems';
import { tryGit } from '@ws-shared/system/git';

/** With these, nothing but the temporary index and the target is written, and every file is. */
const SETTINGS = {
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.fsmonitor': 'false',
  'core.hooksPath': devNull,
};

export interface Gitlink {
  path: string;
  commit: string;
}

interface Destination {
  target: string;
  /** A folder for git's own temporary files. */
  scratch: string;
  /** Files that are not to be written. */
  leftOut?: ReadonlySet<string>;
}

async function hasCommit(repository: string, commit: string): Promise<boolean> {
  if (!existsSync(join(repository, '.git'))) return false;
  return (await tryGit(repository, ['cat-file', '-e', `${commit}^{commit}`])).ok;
}

/**
 * Writes a commit's files to `target` as a checkout would, submodules too, and returns the
 * submodules whose commit is not at hand. `git archive` would leave out `export-ignore` files.
 */
export async function exportCommit(
  repository: string,
  commit: string,
  { target, scratch, leftOut }: Destination,
): Promise<Gitlink[]> {
  const index = join(mkdtempSync(join(scratch, 'index-')), 'index');
  const git = async (args: string[], input?: string): Promise<string> => {
    const env = { GIT_INDEX_FILE: index, GIT_LFS_SKIP_SMUDGE: '1' };
    const result = await tryGit(repository, args, { env, input, settings: SETTINGS });
    if (result.ok) return result.stdout;
    throw new Refusal({
      message: `could not read the files of commit ${commit.slice(0, 12)}: ${result.stderr.trim()}`,
      fix: 'Check that the clone is whole ("git fsck") and that the temporary folder has room.',
    });
  };
  mkdirSync(target, { recursive: true });
  await git(['read-tree', commit]);
  const entries = (await git(['ls-files', '-z', '--stage']))
    .split('\0')
    .map((entry) => ({ entry, path: entry.slice(entry.indexOf('\t') + 1) }))
    .filter(({ path }) => path !== '' && !leftOut?.has(path));
  if (entries.length === 0) return [];
  const paths = entries.map(({ path }) => `${path}\0`).join('');
  await git(['checkout-index', '-z', '--stdin', `--prefix=${target}/`], paths);

  const missing: Gitlink[] = [];
  for (const { entry, path } of entries) {
    const pin = /^160000 (\w+) 0\t/.exec(entry)?.[1];
    if (pin === undefined) continue;
    const submodule = join(repository, path);
    if (await hasCommit(submodule, pin)) {
      const nested = await exportCommit(submodule, pin, { target: join(target, path), scratch });
      missing.push(...nested.map((link) => ({ ...link, path: `${path}/${link.path}` })));
    } else {
      missing.push({ path, commit: pin });
    }
  }
  return missing;
}
