// A git that is killed leaves its lock files, and every later git then refuses to work.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning } from '../files/owners.js';

/** Far longer than git takes to start, or to finish, a change of a few files. */
const STEP_MS = 3000;
/** File times come from a coarser clock than ours. */
const CLOCK_MS = 20;

export function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? NaN;
}

function locksIn(gitDir: string): string[] {
  if (!existsSync(join(gitDir, 'HEAD'))) return [];
  const branch = /^ref: (refs\/\S+)/.exec(readFileSync(join(gitDir, 'HEAD'), 'utf8'))?.[1];
  const names = readdirSync(gitDir).filter((name) => name.endsWith('.lock'));
  return [...names, ...(branch ? [`${branch}.lock`] : [])].map((name) => join(gitDir, name));
}

/** For a git of ours that began at this time and is known to be dead. */
export function clearLocksSince(gitDir: string, began: number): void {
  for (const lock of locksIn(gitDir)) {
    if (changedAt(lock) >= began - CLOCK_MS) rmSync(lock, { force: true });
  }
}

/**
 * A killed `git commit --only` leaves its locks and a file named after its process. That name is
 * the proof that they have no owner any more. Returns whether there were any.
 */
export function clearDeadCommitLocks(gitDir: string): boolean {
  const locks = locksIn(gitDir);
  const proof = locks.find((path) => {
    const pid = /next-index-(\d+)\.lock$/.exec(path)?.[1];
    return pid !== undefined && !isRunning(Number(pid));
  });
  if (proof === undefined) return false;
  // An index lock that is newer than the proof is another git's, and so are the rest then.
  const isOurs = changedAt(join(gitDir, 'index.lock')) <= changedAt(proof);
  for (const lock of isOurs ? locks : [proof]) rmSync(lock, { force: true });
  return true;
}

/** Other locks name no process. One is ours if it was taken just as our git began. */
export async function clearLocksNear(gitDir: string, began: number): Promise<void> {
  const ours = (): string[] =>
    locksIn(gitDir).filter((lock) => Math.abs(changedAt(lock) - began) <= STEP_MS);
  // A git that outlived the killed command gets the time to finish.
  const deadline = Math.min(Math.max(...ours().map(changedAt)), Date.now()) + STEP_MS;
  while (ours().length > 0 && Date.now() < deadline) await sleep(50);
  for (const lock of ours()) rmSync(lock, { force: true });
}
