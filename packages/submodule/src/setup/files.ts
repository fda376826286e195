import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '@ws-shared/system/git';
import type { Checkout } from '../repository/checkout.js';
import type { Job } from '../repository/job.js';
import { remember, uncommitted, type Undo } from './undo.js';

/** Files to write beside the submodule, by their paths from the root. */
export interface WorkspaceFiles {
  paths: string[];
  write: () => void;
}

/** Holds the text of the files that setup has written and not yet committed. */
function recordPath({ gitDir }: Checkout): string {
  return join(gitDir, 'ws-shared/setup.json');
}

function textOf({ dir }: Checkout, path: string): string | undefined {
  return existsSync(join(dir, path)) ? readFileSync(join(dir, path), 'utf8') : undefined;
}

/** The files of a run that was killed or told not to commit, if they are still as it wrote them. */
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
export async function writeFiles(
  { consumer, notify }: Job,
  files: WorkspaceFiles,
  undo: Undo,
): Promise<string[]> {
  const { dir } = consumer;
  const earlier = await uncommitted(dir, writtenEarlier(consumer));
  const edited = (await uncommitted(dir, files.paths)).filter((path) => !earlier.includes(path));
  const paths = [...new Set([...earlier, ...files.paths])];
  const own = paths.filter((path) => !edited.includes(path));

  await remember(undo, dir, paths);
  files.write();
  for (const path of edited) {
    notify(`${path} has changes of yours too, so it is left for you to commit.`);
  }
  if (own.length === 0) return own;

  const record = Object.fromEntries(own.map((path) => [path, textOf(consumer, path)]));
  writeFileSync(recordPath(consumer), JSON.stringify(record));
  await git(dir, ['update-index', '--add', '--', ...own]);
  return own;
}
