// How kustomize and Helm are run, so that a build is the same on every machine.
import { rm } from 'node:fs/promises';
import { tempFolder } from '@ws-shared/system';
import { CONFIG_FILE } from '@ws-shared/layout';
import type { Problem } from '@ws-shared/problems';
import { run, type RunResult } from '@ws-shared/system';
import { withoutRepository } from '@ws-shared/system/git';
import type { Config } from '../config/model.js';

const DEFAULT_TIMEOUT_SECONDS = 120;

/**
 * Builds are short and run side by side, so Go's collector and its extra threads only cost time.
 * The limit switches the collector back on for a large build.
 */
export const GO_SETTINGS = { GOGC: 'off', GOMEMLIMIT: '400MiB', GOMAXPROCS: '1' };

/** The parts of a `Repository` that say how programs are run. */
export interface ProgramSettings {
  options: { offline?: boolean; timeoutSeconds?: number; signal?: AbortSignal };
  config: Pick<Config, 'validate'>;
}

function timeLimit({ options, config }: ProgramSettings): number {
  return options.timeoutSeconds ?? config.validate?.timeout ?? DEFAULT_TIMEOUT_SECONDS;
}

export function tooSlow(repo: ProgramSettings): Problem {
  return {
    message: `did not build within ${timeLimit(repo)} s`,
    fix: `If it needs longer, raise validate.timeout in ${CONFIG_FILE} or pass --timeout.`,
  };
}

/** What the system's errors read like in Go, and what the programs say of each other. */
const MACHINE_FAULT =
  /permission denied|not permitted|no space|quota|too many|too large|memory|resource temporarily|input\/output|read-only|stale|signal|fork\/exec|executable|exit status (?!1\b)|dial |lookup |connection|time(?:d )?out|deadline|https?:|\bgit\b/i;

/** Only a program's own complaint, without a word of the machine or the network, will come again. */
export function mayPass({ exitCode, stderr, timedOut }: RunResult): boolean {
  const complaint = /^Error: [^]*/m.exec(stderr)?.[0];
  return timedOut || exitCode !== 1 || complaint === undefined || MACHINE_FAULT.test(complaint);
}

export function runProgram(
  repo: ProgramSettings,
  program: 'kustomize' | 'helm' | 'git',
  args: readonly string[],
  { cwd, env, input }: { cwd: string; env?: NodeJS.ProcessEnv; input?: string },
): Promise<RunResult> {
  return run(program, args, {
    cwd,
    input,
    timeoutMs: timeLimit(repo) * 1000,
    signal: repo.options.signal,
    env: {
      ...GO_SETTINGS,
      // Helm would otherwise take a release's namespace from the user's current cluster context.
      HELM_NAMESPACE: 'default',
      // kustomize runs git to clone a remote base.
      ...withoutRepository(),
      GIT_TERMINAL_PROMPT: '0',
      ...env,
    },
  });
}

/** Runs a step with a temporary folder, which is removed however the step ends. */
export async function inScratch<Result>(
  step: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = tempFolder('build');
  try {
    return await step(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
