import type { Readable } from 'node:stream';
import { Refusal } from '@ws-shared/problems';
import { MissingProgram } from '@ws-shared/system';
import { simpleGit } from 'simple-git';
import { allowances, gitEnvironment, TIME_LIMIT_VARIABLE, timeLimit } from './environment.js';
import { printable } from './redact.js';

export interface GitOptions {
  signal?: AbortSignal;
  /** Stops git when it has been silent for the time limit. */
  reachesRemote?: boolean;
  /** What to say before git's own words if it fails. */
  failure?: { message: string; fix: string };
}

export interface GitResult {
  ok: boolean;
  stdout: string;
  /** Why it failed, in git's words: indented lines, free of credentials and progress. */
  reason: string;
}

const PROGRESS =
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Unpacking) objects|Resolving deltas|Delta compression|Total \d|Cloning into|done\.$)/;

function quote(output: string): string {
  return output
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '' && !PROGRESS.test(line) && !line.startsWith('hint:'))
    .slice(-20)
    .map((line) => `\n    ${printable(line).trimEnd()}`)
    .join('');
}

/** Runs git. A non-zero exit is a result, not an exception. */
export async function tryGit(
  dir: string,
  args: readonly string[],
  { signal, reachesRemote = false }: GitOptions = {},
): Promise<GitResult> {
  signal?.throwIfAborted();
  const env = gitEnvironment(reachesRemote);
  const stopper = new AbortController();
  let pipes: Readable[] = [];
  const stop = (): void => {
    stopper.abort();
    // A hook or a transport helper may outlive git and hold the pipes open.
    pipes.forEach((pipe) => pipe.destroy());
  };
  const silence = reachesRemote ? setTimeout(stop, timeLimit() * 1000) : undefined;
  signal?.addEventListener('abort', stop);

  let ok = false;
  let stderr = '';
  try {
    const stdout = await simpleGit({
      ...allowances(env),
      baseDir: dir,
      abort: stopper.signal,
      completion: { onClose: true, onExit: false },
      // By default a failure with nothing on stderr would pass for success.
      errors: (_, { exitCode, stdErr }) => {
        ok = exitCode === 0;
        stderr = Buffer.concat(stdErr).toString();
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
    if (ok) return { ok, stdout: stdout.replace(/\n$/, ''), reason: '' };
    signal?.throwIfAborted();
    if (stderr.includes('spawn git ENOENT')) throw new MissingProgram('git');
    const reason = stopper.signal.aborted
      ? `no answer for ${timeLimit()} s (${TIME_LIMIT_VARIABLE} sets this limit)`
      : `${stdout}\n${stderr}`;
    return { ok, stdout: '', reason: quote(reason) };
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener('abort', stop);
  }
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

export function lines(output: string): string[] {
  return output.split('\n').filter((line) => line !== '');
}
