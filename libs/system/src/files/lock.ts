import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@ws-shared/problems';
import { timeLimit } from '../git/environment.js';

const LONGEST_WAIT_SECONDS = 5;
let claims = 0;

/** In a container without an init process, one that was killed stays listed for good. */
function isZombie(pid: number): boolean {
  const stat = `/proc/${pid}/stat`;
  return existsSync(stat) && /\) Z [^)]*$/.test(readFileSync(stat, 'utf8'));
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The first claim of a command that may still be running. Those of dead ones are removed. */
function findRival(folder: string, own: string): string | undefined {
  return readdirSync(folder).find((claim) => {
    const [, pid, host] = /^(\d+)-\d+@(.*)$/.exec(claim) ?? [];
    if (claim === own || pid === undefined) return false;
    if (host !== hostname() || isRunning(Number(pid))) return true;
    rmSync(join(folder, claim), { force: true });
    return false;
  });
}

function writeClaim(folder: string, claim: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, claim), '');
  } catch (error) {
    throw new Refusal({
      message: `cannot write to ${folder} (${(error as NodeJS.ErrnoException).code})`,
      fix: "Check the folder's permissions and the free disk space.",
    });
  }
}

/**
 * Keeps other ws-shared commands out, and returns the function that lets them in again. Each
 * command writes a claim of its own and then looks for others: unlike with one shared lock file,
 * clearing up after a dead command can never remove a live one's claim.
 */
export async function lock(gitDir: string, signal?: AbortSignal): Promise<() => void> {
  const folder = join(gitDir, 'ws-shared/locks');
  const own = `${process.pid}-${claims++}@${hostname()}`;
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
