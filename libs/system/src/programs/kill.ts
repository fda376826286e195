import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** Slim Linux images have no `pgrep`, and macOS has no `/proc`. */
function childrenOf(pid: number): number[] {
  let listed: string;
  try {
    listed = readdirSync(`/proc/${pid}/task`)
      .map((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8'))
      .join(' ');
  } catch {
    listed = spawnSync('pgrep', ['-P', `${pid}`], { encoding: 'utf8' }).stdout ?? '';
  }
  return listed.match(/\d+/g)?.map(Number) ?? [];
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended by itself.
  }
}

/**
 * Ends a process and all that it started. A process group of its own would be simpler, but would
 * cut it off from Ctrl-C and from the terminal that ssh asks for a passphrase on.
 */
export function killTree(pid: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', `${pid}`, '/t', '/f']);
    return;
  }
  // Once stopped, it starts no child that the list would miss.
  send(pid, 'SIGSTOP');
  for (const child of childrenOf(pid)) killTree(child);
  send(pid, 'SIGKILL');
}
