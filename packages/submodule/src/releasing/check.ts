import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal, type Problem } from '@ws-shared/problems';
import { Transaction } from '@ws-shared/system';
import { listGit } from '@ws-shared/system/git';
import { readWork, type Checkout } from '../repository/checkout.js';
import type { Job } from '../repository/job.js';

/** Judges the shared files in `dir`, which is `root` in a clone. Any problem stops the release. */
export type ReleaseCheck = (context: {
  root: string;
  dir: string;
  signal: AbortSignal;
}) => Promise<Problem[]>;

/** The tag will lack ignored files, so a chart or component must pass without them. */
async function withoutIgnoredFiles<T>(dir: string, task: () => Promise<T>): Promise<T> {
  const query = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard'];
  const removals = (await listGit(dir, [...query, '--', 'helm', 'kustomize']))
    .filter((path) => lstatSync(join(dir, path)).isFile())
    .map((path) => ({ path, before: readFileSync(join(dir, path)), after: null }));
  const transaction = Transaction.begin(dir);
  try {
    transaction.apply(removals);
    return await task();
  } finally {
    transaction.undo();
  }
}

/** Refuses unless the files that were checked, and passed, are those of `commit`. */
export async function checkRelease(
  { consumer, signal }: Job,
  shared: Checkout,
  commit: string,
  check?: ReleaseCheck,
): Promise<void> {
  if (check === undefined) return;
  const { dir } = shared;
  const problems = await withoutIgnoredFiles(dir, () => check({ root: consumer.dir, dir, signal }));
  signal.throwIfAborted();
  if (problems.length > 0) throw new Refusal(problems);
  const { head, edits } = await readWork(shared);
  if (head === commit && edits.length === 0) return;
  throw new Refusal({
    message: `${shared.name} changed while it was checked, so nothing was pushed`,
    fix: 'Run the command again.',
  });
}
