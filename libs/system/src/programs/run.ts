import { spawn } from 'node:child_process';
import { UsageError } from '@ws-shared/problems';
import { killTree } from './kill.js';

export interface RunOptions {
  cwd?: string;
  /** Added to the current environment. */
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs?: number;
  /** Ends the program and rejects at once. */
  signal?: AbortSignal;
  /** Sends it Ctrl-C and waits for its end, so that it can finish a step or undo it. */
  interrupt?: AbortSignal;
  /** Interrupts it once it has printed nothing for this long. */
  silenceMs?: number;
}

export interface RunResult {
  /** Null when the program was ended by a signal. */
  exitCode: number | null;
  stdout: string;
  /** The output exactly as the program wrote it. */
  bytes: Buffer;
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
  { cwd, env, input, timeoutMs, signal, interrupt, silenceMs }: RunOptions = {},
): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, signal, env: env && { ...process.env, ...env } });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    let timedOut = false;
    // A process that it left behind may still hold the pipes open.
    const closePipes = (): void => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy());
    const stop = (how: (pid: number) => void): void => {
      // The id of one that has exited may be another process's by now.
      const isRunning = child.exitCode === null && child.signalCode === null;
      if (isRunning && child.pid !== undefined) how(child.pid);
      closePipes();
    };
    const giveUp = (how: (pid: number) => void): void => {
      timedOut = true;
      stop(how);
    };
    const sendCtrlC = (): void => void child.kill('SIGINT');
    const onInterrupt = (): void => stop(sendCtrlC);
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs, killTree);
    const silence = silenceMs === undefined ? undefined : setTimeout(giveUp, silenceMs, sendCtrlC);
    const stopWatching = (): void => {
      [timer, silence].forEach(clearTimeout);
      interrupt?.removeEventListener('abort', onInterrupt);
    };
    const keepIn = (chunks: Buffer[]) => (chunk: Buffer) => {
      chunks.push(chunk);
      silence?.refresh();
    };
    interrupt?.addEventListener('abort', onInterrupt);
    child.stdout.on('data', keepIn(stdout));
    child.stderr.on('data', keepIn(stderr));
    // A program that exits without reading its input says why through its exit code.
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error: NodeJS.ErrnoException) => {
      stopWatching();
      reject(error.code === 'ENOENT' ? new MissingProgram(program) : error);
    });
    child.on('exit', (exitCode) => exitCode === null && closePipes());
    child.on('close', (exitCode) => {
      stopWatching();
      const [bytes, said] = [Buffer.concat(stdout), Buffer.concat(stderr)];
      resolve({ exitCode, bytes, stdout: bytes.toString(), stderr: said.toString(), timedOut });
    });
  });
}
