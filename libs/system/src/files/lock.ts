import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@ws-shared/problems';
import { timeLimit } from '../git/environment.js';
import { describeCause } from './errors.js';
import { ownerName, ownerState } from './owners.js';

const LONGEST_WAIT_SECONDS = 5;

/** The first claim of a command that may still be running. Those of dead ones are removed. */
function findRival(folder: string, own?: string): string | undefined {
  return readdirSync(folder).find((claim) => {
    const state = claim === own ? undefined : ownerState(claim);
    if (state === 'dead') rmSync(join(folder, claim), { force: true });
    return state === 'running' || state === 'elsewhere';
  });
}

/** Whether a command holds the lock now. */
export function isLocked(gitDir: string): boolean {
  const folder = join(gitDir, 'ws-shared/locks');
  return existsSync(folder) && findRival(folder) !== undefined;
}

function writeClaim(folder: string, claim: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, claim), '');
  } catch (error) {
    const { cause, fix } = describeCause(error);
    throw new Refusal({ message: `cannot write to ${folder} (${cause})`, fix });
  }
}

/**
 * Keeps other ws-shared commands out, and returns the function that lets them in again. Each
 * command writes a claim of its own and then looks for others: unlike with one shared lock file,
 * clearing up after a dead command can never remove a live one's claim.
 */
export async function lock(gitDir: string, signal?: AbortSignal): Promise<() => void> {
  const folder = join(gitDir, 'ws-shared/locks');
  const own = ownerName();
  const release = (): void => rmSync(join(folder, own), { force: true });
  const deadline = Date.now() + Math.min(LONGEST_WAIT_SECONDS, timeLimit()) * 1000;
  for (;;) {
    writeClaim(folder, own);
    const rival = findRival(folder, own);
    if (rival === undefined) return release;
    release();
    if (Date.now() > deadline) {
      throw new Refusal({
        message: `another ws-shared command (process ${parseInt(rival)}) is at work in this repository`,
        fix: `Wait for it to end. If it is not running, delete ${join(folder, rival)}.`,
      });
    }
    await sleep(20 + Math.random() * 80, undefined, { signal });
  }
}
