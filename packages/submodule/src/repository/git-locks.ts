import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning } from '@ws-shared/system';
import type { Checkout } from './checkout.js';

/** Far longer than a checkout of the shared repository takes to start, or to finish. */
const CHECKOUT_MS = 3000;

export function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? NaN;
}

/**
 * A killed `git commit --only` leaves index.lock and a second file named after its process. That
 * name is the proof that the lock has no owner any more.
 */
export function clearDeadCommitLocks({ gitDir }: Checkout): void {
  for (const name of readdirSync(gitDir)) {
    const pid = /^next-index-(\d+)\.lock$/.exec(name)?.[1];
    if (pid === undefined || isRunning(Number(pid))) continue;
    const indexLock = join(gitDir, 'index.lock');
    if (changedAt(indexLock) <= changedAt(join(gitDir, name))) rmSync(indexLock);
    rmSync(join(gitDir, name));
  }
}

/** A checkout's lock names no process. It is ours if it was taken just as our checkout began. */
export async function clearDeadCheckoutLock({ gitDir }: Checkout, began: number): Promise<void> {
  const indexLock = join(gitDir, 'index.lock');
  const isOurs = (): boolean => Math.abs(changedAt(indexLock) - began) <= CHECKOUT_MS;
  if (!isOurs()) return;
  // A git that outlived the killed command gets the time to finish.
  await sleep(Math.max(0, Math.min(CHECKOUT_MS, changedAt(indexLock) + CHECKOUT_MS - Date.now())));
  if (isOurs()) rmSync(indexLock, { force: true });
}
