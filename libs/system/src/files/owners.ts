// Locks, journals and temporary folders carry their owner in their name, so that another process
// can tell those of a killed command from those in use.
import { existsSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';

let names = 0;

/** A name that no other call gives, here or in another process. */
export function ownerName(): string {
  return `${process.pid}-${names++}@${hostname()}`;
}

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

/** What became of the process behind an `ownerName`. Undefined for any other name. */
export function ownerState(name: string): 'running' | 'dead' | 'elsewhere' | undefined {
  const [, pid, count, host] = /^(\d+)-(\d+)@(.*)$/.exec(name) ?? [];
  if (pid === undefined) return undefined;
  if (host !== hostname()) return 'elsewhere';
  // A container gives each run the same id, so a name that we never gave is an earlier run's.
  if (Number(pid) === process.pid) return Number(count) < names ? 'running' : 'dead';
  return isRunning(Number(pid)) ? 'running' : 'dead';
}
