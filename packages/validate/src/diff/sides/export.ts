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

async function hasCommit(repository: string, commit: string): Promise<boolean> {
  if (!existsSync(join(repository, '.git'))) return false;
  return (await tryGit(repository, ['cat-file', '-e', `${commit}^{commit}`])).exitCode === 0;
}

/**
 * Writes a commit's files to `target` as a checkout would, submodules too, and returns the
 * submodules whose commit is not at hand. `git archive` would leave out `export-ignore` files.
 */
export async function exportCommit(
  repository: string,
  commit: string,
  target: string,
  scratch: string,
): Promise<Gitlink[]> {
  const index = join(mkdtempSync(join(scratch, 'index-')), 'index');
  const git = async (...args: string[]): Promise<string> => {
    const env = { GIT_INDEX_FILE: index, GIT_LFS_SKIP_SMUDGE: '1' };
    const { exitCode, stdout, stderr } = await tryGit(repository, args, {
      env,
      settings: SETTINGS,
    });
    if (exitCode === 0) return stdout;
    throw new Refusal({
      message: `could not read the files of commit ${commit.slice(0, 12)}: ${stderr.trim()}`,
      fix: 'Check that the clone is whole ("git fsck") and that the temporary folder has room.',
    });
  };
  mkdirSync(target, { recursive: true });
  await git('read-tree', commit);
  await git('checkout-index', '--all', `--prefix=${target}/`);

  const missing: Gitlink[] = [];
  for (const entry of (await git('ls-files', '-z', '--stage')).split('\0')) {
    const [, pin, path] = /^160000 (\w+) 0\t(.*)$/s.exec(entry) ?? [];
    if (pin === undefined || path === undefined) continue;
    const submodule = join(repository, path);
    if (await hasCommit(submodule, pin)) {
      const nested = await exportCommit(submodule, pin, join(target, path), scratch);
      missing.push(...nested.map((link) => ({ ...link, path: `${path}/${link.path}` })));
    } else {
      missing.push({ path, commit: pin });
    }
  }
  return missing;
}
