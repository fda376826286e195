// Extends a file transaction over git's index and the commit that follows.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@ws-shared/problems';
import { gitDirAt } from '../files/journal.js';
import type { Transaction } from '../files/transaction.js';
import { clearDeadCommitLocks, clearLocksNear } from './locks.js';
import { askGit, git, listGit } from './run.js';

interface GitNote {
  /** Absent before the first commit. */
  head?: string;
  paths: string[];
  /** The lines of `ls-files --stage` for those paths. */
  entries: string[];
  at: number;
}

const readHead = (root: string): Promise<string | undefined> =>
  askGit(root, 'rev-parse', '--verify', '--quiet', 'HEAD');

async function indexEntries(root: string, paths: readonly string[]): Promise<string[]> {
  const wanted = new Set(paths);
  const entries = (await git(root, ['ls-files', '-z', '--stage'])).split('\0');
  return entries.filter((entry) => wanted.has(entry.slice(entry.indexOf('\t') + 1)));
}

async function setEntries(root: string, paths: string[], entries: string[]): Promise<void> {
  const now = await indexEntries(root, paths);
  if (now.toSorted().join() === entries.toSorted().join()) return;
  const removals = now.map((entry) => entry.replace(/^\d+ (\w+) \d/, '0 $1 0'));
  const input = [...removals, ...entries].map((entry) => `${entry}\0`).join('');
  await git(root, ['update-index', '-z', '--index-info'], { input });
}

/** Call it once the files are written, before they are staged. From then on, a commit is final. */
export async function beforeStaging(transaction: Transaction, paths: string[]): Promise<void> {
  const { root } = transaction;
  const earlier = transaction.notes.git as GitNote | undefined;
  const added = paths.filter((path) => !earlier?.paths.includes(path));
  const [head, entries] = await Promise.all([readHead(root), indexEntries(root, added)]);
  transaction.note('git', {
    head,
    paths: [...(earlier?.paths ?? []), ...added],
    entries: [...(earlier?.entries ?? []), ...entries],
    at: Date.now(),
  } satisfies GitNote);
}

/**
 * Whether a transaction that was cut short has to stay: a commit is never taken back, because a
 * hook may have pushed it. If it need not, the index is put back as it was.
 */
export async function keepOrUnstage(transaction: Transaction): Promise<boolean> {
  const { root, isDone } = transaction;
  const note = transaction.notes.git as GitNote | undefined;
  const gitDir = gitDirAt(root);
  if (isDone || note === undefined || gitDir === undefined) return isDone;
  const wasCommitting = clearDeadCommitLocks(gitDir);
  await clearLocksNear(gitDir, note.at);
  if (existsSync(join(gitDir, 'index.lock'))) {
    throw new Refusal({
      message: 'an interrupted command has to be settled, but another git process is at work',
      fix: `Wait for it to end. If none is running, delete ${join(gitDir, 'index.lock')}.`,
    });
  }
  if ((await readHead(root)) === note.head) {
    await setEntries(root, note.paths, note.entries);
    return false;
  }
  if (!wasCommitting) return true;
  // git moves the branch first and the index last.
  const wanted = new Set(note.paths);
  const tree = await listGit(root, ['ls-tree', '-r', '-z', 'HEAD']);
  const committed = tree.filter((entry) => wanted.has(entry.slice(entry.indexOf('\t') + 1)));
  await setEntries(root, note.paths, committed);
  return true;
}
