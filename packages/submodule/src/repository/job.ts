import { gitDirAt, isLocked, lock } from '@ws-shared/system';
import { openRoot, sharedCheckout, type Checkout } from './checkout.js';
import { repairFiles, repairPin } from './recovery.js';

/** What every operation is given. */
export interface Context {
  /** The consumer's root. */
  root: string;
  /** Stops the operation, which then restores what it changed. */
  signal?: AbortSignal;
  /** Receives warnings and reports of repairs, each a full sentence. */
  notify?: (text: string) => void;
}

/** An operation that holds the repository's lock. */
export interface Job {
  consumer: Checkout;
  signal: AbortSignal;
  notify: (text: string) => void;
}

/** Runs a task under the lock, after repairing what a killed command left. */
export async function asJob<T>(
  { root, signal = new AbortController().signal, notify = () => undefined }: Context,
  task: (job: Job) => Promise<T>,
): Promise<T> {
  const job = { consumer: await openRoot(root), signal, notify };
  const release = await lock(job.consumer.gitDir, signal);
  try {
    await repairFiles(root, notify);
    // A release writes its files in the submodule, and keeps its journal there.
    const shared = sharedCheckout(root);
    if (shared) await repairFiles(shared, notify);
    await repairPin(job);
    return await task(job);
  } finally {
    release();
  }
}

/** Settles what killed commands left. A command that is still at work, as in its hook, is let be. */
export async function recover({ root, notify = () => undefined }: Context): Promise<void> {
  const gitDir = gitDirAt(root);
  if (gitDir === undefined || isLocked(gitDir)) return repairFiles(root, notify);
  await asJob({ root, notify }, () => Promise.resolve());
}
