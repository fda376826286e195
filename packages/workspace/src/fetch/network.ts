import { setTimeout as sleep } from 'node:timers/promises';
import type { RunResult } from '@ws-shared/system';
import pLimit from 'p-limit';
import { runProgram, type ProgramSettings } from '../sources/programs.js';

const REQUESTS_AT_ONCE = 6;
const PAUSES_MS = [250, 1000];
/** A server that stayed busy for this many requests in a row is asked only once for each other. */
const MAX_BUSY_REQUESTS = 3;

/** A status of 429 or 5xx, as Helm, its registry client, kustomize and git word it. */
const BUSY = /(?: : |status code |returned error: )(?:429|5\d\d)\b/;
const SILENT = /dial tcp|proxyconnect|Could not resolve host|Failed to connect/;

/** The host and port of a URL or of git's `user@host:path`. */
function serverOf(address: string): string {
  return address
    .replace(/^.*?:\/\//, '')
    .replace(/^[^/]*@/, '')
    .replace(/(?:\/|:\D).*/, '');
}

/** Runs the programs that ask servers: a few at once, and again if a server is busy. */
export class Network {
  private readonly limit = pLimit(REQUESTS_AT_ONCE);
  /** How the first request ended that a server gave no answer to. It is not asked again. */
  private readonly silent = new Map<string, RunResult>();
  private readonly busy = new Map<string, number>();

  constructor(readonly settings: ProgramSettings) {}

  /** `address` is what the program asks for. */
  ask(
    address: string,
    program: 'helm' | 'kustomize' | 'git',
    args: readonly string[],
    place: { cwd: string; env?: NodeJS.ProcessEnv },
  ): Promise<RunResult> {
    const server = serverOf(address);
    const attempt = async (): Promise<RunResult> => {
      const result =
        this.silent.get(`${program} ${server}`) ??
        (await runProgram(this.settings, program, args, place));
      // An index may point to archives on another server.
      const isAway = SILENT.test(result.stderr) && result.stderr.includes(server);
      if (result.timedOut || (result.exitCode !== 0 && isAway))
        this.silent.set(`${program} ${server}`, result);
      return result;
    };
    return this.patiently(() => this.limit(attempt), server);
  }

  /** Repeats a run that failed on a busy server. */
  async patiently(attempt: () => Promise<RunResult>, server = ''): Promise<RunResult> {
    const isBusy = ({ exitCode, stderr }: RunResult): boolean =>
      exitCode !== 0 && BUSY.test(stderr);
    const busyRequests = (): number => this.busy.get(server) ?? 0;
    let result = await attempt();
    for (const pause of PAUSES_MS) {
      if (!isBusy(result) || busyRequests() >= MAX_BUSY_REQUESTS) break;
      await sleep(pause, undefined, { signal: this.settings.options.signal });
      result = await attempt();
    }
    this.busy.set(server, isBusy(result) ? busyRequests() + 1 : 0);
    return result;
  }
}
