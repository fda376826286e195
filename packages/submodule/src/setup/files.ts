import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange, Transaction } from '@ws-shared/system';
import { beforeStaging, git } from '@ws-shared/system/git';
import { uncommitted, type Checkout } from '../repository/checkout.js';
import type { Job } from '../repository/job.js';

/** Holds the text of the files that setup has written and not yet committed. */
function recordPath({ gitDir }: Checkout): string {
  return join(gitDir, 'ws-shared/setup.json');
}

function textOf({ dir }: Checkout, path: string): string | undefined {
  return existsSync(join(dir, path)) ? readFileSync(join(dir, path), 'utf8') : undefined;
}

/** The files of a run that was told not to commit, if they are still as it wrote them. */
function writtenEarlier(consumer: Checkout): string[] {
  try {
    const record = JSON.parse(readFileSync(recordPath(consumer), 'utf8')) as Record<string, string>;
    return Object.keys(record).filter((path) => record[path] === textOf(consumer, path));
  } catch {
    // Without a readable record, every change counts as the user's.
    return [];
  }
}

export function forgetWritten(consumer: Checkout): void {
  rmSync(recordPath(consumer), { force: true });
}

/** Writes and stages the files. Returns those that hold nothing of the user's, to be committed. */
export async function writeAndStage(
  { consumer, notify }: Job,
  changes: readonly FileChange[],
  transaction: Transaction,
): Promise<string[]> {
  const { dir } = consumer;
  const written = changes.map(({ path }) => path);
  const earlier = await uncommitted(dir, writtenEarlier(consumer));
  const edited = (await uncommitted(dir, written)).filter((path) => !earlier.includes(path));
  const paths = [...new Set([...earlier, ...written])];
  const own = paths.filter((path) => !edited.includes(path));

  transaction.apply(changes);
  await beforeStaging(transaction, own);
  for (const path of edited) {
    notify(`${path} has changes of yours too, so it is left for you to commit.`);
  }
  if (own.length === 0) return own;

  const record = Object.fromEntries(own.map((path) => [path, textOf(consumer, path)]));
  writeFileSync(recordPath(consumer), JSON.stringify(record));
  await git(dir, ['update-index', '--add', '--', ...own]);
  return own;
}
