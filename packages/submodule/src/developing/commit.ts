import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal, UsageError } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import { git, tryGit } from '@ws-shared/system/git';
import { readWork, requireIdle, type Checkout } from '../repository/checkout.js';
import { short } from '../repository/history.js';
import { requireSubmodule } from '../repository/initialise.js';
import { asJob, type Context, type Job } from '../repository/job.js';
import { WORK_BRANCH } from '../versions/work-branches.js';

export interface CommitResult {
  /** The new commit. Null when there was nothing to commit, and in a dry run. */
  commit: string | null;
  branch: string | null;
  files: string[];
}

/** git records a nested repository as a bare commit id, so nobody else would get its files. */
async function refuseNestedRepositories({ dir, name, gitCommand }: Checkout): Promise<void> {
  const list = async (...args: string[]): Promise<string[]> => (await git(dir, args)).split('\0');
  // Only a folder that git does not enter is listed as a folder.
  const untracked = (await list('ls-files', '-z', '--others', '--exclude-standard'))
    .filter((path) => path.endsWith('/'))
    .map((path) => path.slice(0, -1));
  const added = await list('diff-index', '-z', '--cached', '--diff-filter=A', 'HEAD', '--');
  const staged = added.filter((_, index) => added[index - 1]?.startsWith(':000000 160000 '));
  const query = ['config', '-z', '--file=.gitmodules', '--get-regexp', '\\.path$'];
  const declared = (await tryGit(dir, query)).stdout.split(/[\n\0]/);

  const problems = [...untracked, ...staged]
    .filter((path) => !declared.includes(path))
    .map((path) => ({
      message: `${printable(path)} in ${name} is a git repository of its own, so its files would not be committed`,
      fix: staged.includes(path)
        ? `Unstage it with "${gitCommand} rm --cached --force", then move its .git away or ignore the folder.`
        : 'Move its .git away to commit the files, or ignore the folder.',
    }));
  if (problems.length > 0) throw new Refusal(problems);
}

export function requireMessage(message: string): void {
  if (message.trim() !== '') return;
  throw new UsageError({ message: 'the message is empty', fix: 'Say what changed with -m.' });
}

export async function commitEdits(
  job: Job,
  shared: Checkout,
  message: string,
  dryRun = false,
): Promise<CommitResult> {
  const { dir, gitDir } = shared;
  requireIdle(shared);
  const { head, branch, edits } = await readWork(shared);
  await refuseNestedRepositories(shared);
  if (edits.length === 0 || dryRun) return { commit: null, branch: branch ?? null, files: edits };

  const indexFile = join(gitDir, 'index');
  const index = readFileSync(indexFile);
  try {
    await git(dir, ['add', '--all']);
    await git(dir, ['commit', '--cleanup=whitespace', `--message=${message}`], {
      signal: job.signal,
      failure: {
        message: `git could not commit in ${shared.name}`,
        fix: 'Mend what git or its hook reports, then run the command again. Your edits are untouched.',
      },
    });
  } catch (error) {
    // Stopped in a post-commit hook, the commit stands and still needs its branch.
    if ((await git(dir, ['rev-parse', 'HEAD'])) === head) {
      writeFileSync(indexFile, index);
      throw error;
    }
  }
  const commit = await git(dir, ['rev-parse', 'HEAD']);
  const home = branch ?? `${WORK_BRANCH}${short(commit)}`;
  // On a branch, the commit survives a plain `git submodule update`.
  if (branch === undefined) await git(dir, ['switch', '--force-create', home]);
  return { commit, branch: home, files: edits };
}

/** Commits every change in the submodule, and nothing of the consumer's. */
export async function devCommit(
  context: Context,
  message: string,
  { dryRun = false } = {},
): Promise<CommitResult> {
  requireMessage(message);
  return asJob(context, async (job) =>
    commitEdits(job, (await requireSubmodule(job)).shared, message, dryRun),
  );
}
