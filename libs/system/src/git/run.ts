import { existsSync } from 'node:fs';
import { Refusal } from '@ws-shared/problems';
import { printable } from '../credentials.js';
import { gitDirAt } from '../files/journal.js';
import { MissingProgram, run, type RunResult } from '../programs/run.js';
import {
  gitEnvironment,
  TIME_LIMIT_VARIABLE,
  timeLimit,
  type GitEnvironment,
} from './environment.js';
import { clearLocksSince } from './locks.js';

export interface GitOptions extends GitEnvironment {
  signal?: AbortSignal;
  input?: string;
  /** Stops git when it has been silent for the user's time limit. */
  reachesRemote?: boolean;
  /** Stops git when it has been silent for this long. */
  timeoutMs?: number;
  /** What to say before git's own words if it fails. */
  failure?: { message: string; fix: string };
}

export interface GitResult extends RunResult {
  ok: boolean;
  /** Without its last newline. Empty after a failure. */
  stdout: string;
  /** Why it failed, in git's words: indented lines, free of credentials and progress. */
  reason: string;
}

const PROGRESS =
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Unpacking) objects|Resolving deltas|Delta compression|Total \d|Cloning into|done\.$)/;

const ENDED_BY_SIGNAL =
  'git was ended by a signal, as at a limit on file size ("ulimit -f") or on memory';

/** A program's last lines, indented, without credentials or progress. */
export function quote(output: string): string {
  return output
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '' && !PROGRESS.test(line) && !line.startsWith('hint:'))
    .slice(-20)
    .map((line) => `\n    ${printable(line).trimEnd()}`)
    .join('');
}

/** Runs git in a folder. A non-zero exit is a result, not an exception. */
export async function tryGit(
  dir: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const { signal, input, reachesRemote, timeoutMs } = options;
  signal?.throwIfAborted();
  if (!existsSync(dir)) {
    const reason = quote(`${dir} does not exist`);
    const nothing = { stdout: '', bytes: Buffer.of(), stderr: '' };
    return { ...nothing, ok: false, exitCode: null, timedOut: false, reason };
  }

  const silenceMs = timeoutMs ?? (reachesRemote ? timeLimit() * 1000 : undefined);
  const env = gitEnvironment(options, silenceMs);
  const began = Date.now();
  const result = await run('git', args, { cwd: dir, env, input, silenceMs, interrupt: signal });
  const { exitCode, stdout, timedOut } = result;
  if (exitCode === 0)
    return { ...result, ok: true, stdout: stdout.replace(/\n$/, ''), timedOut: false, reason: '' };
  signal?.throwIfAborted();
  if (exitCode === null && !timedOut) {
    // Its locks would make the next git, and our messages, blame another process.
    const gitDir = gitDirAt(dir);
    if (gitDir && !args.includes('--no-optional-locks')) clearLocksSince(gitDir, began);
    result.stderr += `\n${ENDED_BY_SIGNAL}`;
  }
  const reason = timedOut
    ? `no answer for ${(silenceMs ?? 0) / 1000} s (${TIME_LIMIT_VARIABLE} sets this limit)`
    : `${stdout}\n${result.stderr}`;
  return { ...result, ok: false, stdout: '', reason: quote(reason) };
}

/** Runs git and returns what it printed. A failure is a `Refusal`. */
export async function git(
  dir: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<string> {
  const { ok, stdout, reason } = await tryGit(dir, args, options);
  if (ok) return stdout;
  const { message, fix } = options.failure ?? {
    message: `git ${args.find((arg) => !arg.startsWith('-'))} failed`,
    fix: 'Mend what git reports, then run the command again.',
  };
  throw new Refusal({ message: `${message}${reason && ':'}${reason}`, fix });
}

/** What git prints, or nothing if it fails. */
export async function askGit(dir: string, ...args: string[]): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(dir, args);
  return ok ? stdout : undefined;
}

/** The entries that a command prints with `-z`. There are none without git or a repository. */
export async function listGit(
  dir: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string[]> {
  try {
    return (await tryGit(dir, args, options)).stdout.split('\0').filter(Boolean);
  } catch (error) {
    if (error instanceof MissingProgram) return [];
    throw error;
  }
}

export function lines(output: string): string[] {
  return output.split('\n').filter((line) => line !== '');
}
