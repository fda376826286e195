import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Refusal } from '@ws-shared/problems';
import type { simpleGit, SimpleGitOptions } from 'simple-git';
import { printable } from '../credentials.js';
import { gitDirAt } from '../files/journal.js';
import { MissingProgram } from '../programs/run.js';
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

export interface GitResult {
  ok: boolean;
  exitCode: number | null;
  /** Without its last newline. Empty after a failure. */
  stdout: string;
  /** The output exactly as git wrote it. */
  bytes: Buffer;
  stderr: string;
  timedOut: boolean;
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

/** simple-git drops the user's identity, SSH command and settings unless they are named. */
function allowances(env: NodeJS.ProcessEnv, args: readonly string[]): Partial<SimpleGitOptions> {
  const names = Object.keys(env);
  const settings = names.filter((name) => name.startsWith('GIT_CONFIG_KEY_'));
  return {
    allowEnvironment: names,
    allowConfig: [
      'submodule.*',
      'remote.*.url',
      'remote.*.pushurl',
      ...settings.map((name) => env[name] ?? ''),
    ],
    unsafe: {
      allowUnsafeConfigEnvCount: true,
      // An empty template keeps the user's hooks out of a temporary repository.
      allowUnsafeTemplateDir: args.includes('--template='),
      // The ban on abbreviations is inherited by the user's hooks, and would break them.
      allowAbbreviatedOptions: true,
    },
  };
}

let loading: Promise<typeof simpleGit> | undefined;

/** On first use, so that a command that runs no git does not pay for it. */
function loadGit(): Promise<typeof simpleGit> {
  return (loading ??= import('simple-git').then((module) => module.simpleGit));
}

/** Resolves once the git commands that were asked for so far are running. */
export async function gitStarted(): Promise<void> {
  await loadGit();
  await nextTurn();
}

/** Runs git in a folder. A non-zero exit is a result, not an exception. */
export async function tryGit(
  dir: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const { signal, input, reachesRemote, timeoutMs } = options;
  const gitIn = await loadGit();
  signal?.throwIfAborted();
  const result: GitResult = {
    ok: false,
    exitCode: null,
    stdout: '',
    bytes: Buffer.alloc(0),
    stderr: '',
    timedOut: false,
    reason: '',
  };
  if (!existsSync(dir)) return { ...result, reason: quote(`${dir} does not exist`) };

  const silenceMs = timeoutMs ?? (reachesRemote ? timeLimit() * 1000 : undefined);
  const env = gitEnvironment(options, silenceMs);
  const began = Date.now();
  const stopper = new AbortController();
  let pipes: Readable[] = [];
  const stop = (): void => {
    stopper.abort();
    // A hook or a transport helper may outlive git and hold the pipes open.
    pipes.forEach((pipe) => pipe.destroy());
  };
  const silence = silenceMs === undefined ? undefined : setTimeout(stop, silenceMs);
  signal?.addEventListener('abort', stop);
  try {
    await gitIn({
      ...allowances(env, args),
      baseDir: dir,
      abort: stopper.signal,
      completion: { onClose: true, onExit: false },
      // simple-git leaves stdin open for empty text, but not for an empty buffer.
      input: () => Buffer.from(input ?? ''),
      // By default a failure with nothing on stderr would pass for success.
      errors: (_, { exitCode, stdOut, stdErr }) => {
        result.exitCode = exitCode;
        result.bytes = Buffer.concat(stdOut);
        result.stderr = Buffer.concat(stdErr).toString();
        return undefined;
      },
    })
      .env(env)
      .outputHandler((_, ...[out, err]) => {
        pipes = [out, err] as Readable[];
        pipes.forEach((pipe) => pipe.on('data', () => silence?.refresh()));
        // simple-git waits 50 ms for late output if it has seen none, even once the pipes are closed.
        out.once('end', () => out.emit('data', Buffer.alloc(0)));
      })
      .raw([...args]);
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener('abort', stop);
  }

  const stdout = result.bytes.toString();
  if (result.exitCode === 0) return { ...result, ok: true, stdout: stdout.replace(/\n$/, '') };
  signal?.throwIfAborted();
  if (result.stderr.includes('spawn git ENOENT')) throw new MissingProgram('git');
  const timedOut = stopper.signal.aborted;
  if (result.exitCode === null && !timedOut) {
    // Its locks would make the next git, and our messages, blame another process.
    const gitDir = gitDirAt(dir);
    if (gitDir && !args.includes('--no-optional-locks')) clearLocksSince(gitDir, began);
    result.stderr += `\n${ENDED_BY_SIGNAL}`;
  }
  const reason = timedOut
    ? `no answer for ${(silenceMs ?? 0) / 1000} s (${TIME_LIMIT_VARIABLE} sets this limit)`
    : `${stdout}\n${result.stderr}`;
  return { ...result, timedOut, reason: quote(reason) };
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
