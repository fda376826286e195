import { spawn } from 'node:child_process';
import { UsageError } from '@ws-shared/problems';
import { killTree } from './kill.js';

export interface RunOptions {
  cwd?: string;
  /** Added to the current environment. */
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface RunResult {
  /** Null when the program was ended by a signal. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

const INSTALL_PAGES: Record<string, string> = {
  git: 'https://git-scm.com/downloads',
  helm: 'https://helm.sh/docs/intro/install/',
  kustomize: 'https://kubectl.docs.kubernetes.io/installation/kustomize/',
};

export class MissingProgram extends UsageError {
  constructor(readonly program: string) {
    const page = INSTALL_PAGES[program];
    super({
      message: `${program} is needed but is not on PATH`,
      fix: page === undefined ? `Install ${program}.` : `Install it: ${page}`,
    });
  }
}

/** Runs a program without a shell. A non-zero exit is a result, not an exception. */
export function run(
  program: string,
  args: readonly string[],
  { cwd, env, input, timeoutMs, signal }: RunOptions = {},
): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, signal, env: env && { ...process.env, ...env } });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    let timedOut = false;
    const giveUp = (): void => {
      timedOut = true;
      // The id of one that has exited may be another process's by now.
      const isRunning = child.exitCode === null && child.signalCode === null;
      if (isRunning && child.pid !== undefined) killTree(child.pid);
      // A process that it left behind may still hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    // A program that exits without reading its input says why through its exit code.
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error: NodeJS.ErrnoException) => {
      clearTimeout(timer);
      reject(error.code === 'ENOENT' ? new MissingProgram(program) : error);
    });
    child.on('close', (exitCode) => {
      clearTimeout(timer);
      const text = (chunks: Buffer[]): string => Buffer.concat(chunks).toString();
      resolve({ exitCode, stdout: text(stdout), stderr: text(stderr), timedOut });
    });
  });
}
