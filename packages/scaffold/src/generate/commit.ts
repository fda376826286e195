import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE, GENERATED_MARK } from '@ws-shared/layout';
import { Transaction } from '@ws-shared/system';
import { beforeStaging, git, keepOrUnstage, listGit, tryGit } from '@ws-shared/system/git';
import type { GeneratePlan } from './plan.js';

const MESSAGE = `Generate files from ${CONFIG_FILE}`;

/** Paths go through stdin, because a cluster may have more than a command line holds. */
function gitOn(
  root: string,
  args: string[],
  paths?: string[],
  signal?: AbortSignal,
): Promise<string> {
  const fromStdin = paths ? ['--pathspec-from-file=-', '--pathspec-file-nul'] : [];
  return git(root, [...args, ...fromStdin], {
    signal,
    input: paths?.map((path) => `:(literal)${path}`).join('\0'),
    failure: {
      message: `git ${args[0]} failed, so nothing was changed`,
      fix: 'Mend that, or run it without --commit.',
    },
  });
}

/** Generated files of the last commit that are gone, whether this run removed them or an earlier one. */
async function removedFiles(root: string): Promise<string[]> {
  const found = await listGit(root, ['grep', '-lzF', '--no-color', '-e', GENERATED_MARK, 'HEAD']);
  return found
    .map((entry) => entry.slice('HEAD:'.length))
    .filter((path) => path.endsWith('.yaml') && !existsSync(join(root, path)));
}

/** Returns whether there was anything to commit. */
async function commitFiles(
  transaction: Transaction,
  files: readonly string[],
  signal?: AbortSignal,
): Promise<boolean> {
  const { root } = transaction;
  const ours = new Set([...files, ...(await removedFiles(root))]);
  const oursAmong = (listing: string): string[] =>
    listing.split('\0').filter((path) => ours.has(path));
  const untracked = oursAmong(
    await gitOn(root, ['ls-files', '-z', '--others', '--exclude-standard']),
  );
  // Before the first commit there is no HEAD, and every file in the index is new.
  const diff = ['--no-optional-locks', 'diff', '--name-only', '-z', '--no-renames', 'HEAD', '--'];
  const differing = await tryGit(root, diff);
  const tracked = oursAmong(
    differing.ok ? differing.stdout : await gitOn(root, ['ls-files', '-z']),
  );
  const paths = [...untracked, ...tracked];
  if (paths.length === 0) return false;
  await beforeStaging(transaction, paths);
  if (untracked.length > 0) await gitOn(root, ['add', '--intent-to-add'], untracked);
  await gitOn(root, ['commit', '--only', '--message', MESSAGE], paths, signal);
  return true;
}

/**
 * Applies the plan and commits the generated files alone; what else is staged stays staged. Returns
 * the commit, or null if they were committed already. If git refuses, the plan is taken back.
 */
export async function applyAndCommit(
  root: string,
  plan: GeneratePlan,
  signal?: AbortSignal,
): Promise<string | null> {
  const transaction = Transaction.begin(root);
  let isCommitted = true;
  try {
    transaction.apply(plan.changes);
    isCommitted = await commitFiles(transaction, plan.files, signal);
    if (isCommitted) transaction.keep();
    else transaction.finish();
  } catch (error) {
    if (!(await keepOrUnstage(transaction))) {
      transaction.undo();
      // Ctrl-C reaches git too, whose death may be noticed before the signal is.
      throw signal?.aborted ? signal.reason : error;
    }
    transaction.keep();
  }
  return isCommitted ? git(root, ['rev-parse', 'HEAD']) : null;
}
