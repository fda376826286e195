import { run, type RunOptions, type RunResult } from '@ws-shared/system';

/** A hook sets these for the consumer. In any other repository they would mislead git. */
export const CONSUMER_ONLY = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
};

/** Runs git in a repository other than the consumer's. */
export function gitIn(folder: string, args: string[], options?: RunOptions): Promise<RunResult> {
  return run('git', args, { ...options, cwd: folder, env: { ...CONSUMER_ONLY, ...options?.env } });
}

/** What git prints in the consumer, or nothing if it fails. */
export async function ask(root: string, ...args: string[]): Promise<string | undefined> {
  const { exitCode, stdout } = await run('git', args, { cwd: root });
  return exitCode === 0 ? stdout.trimEnd() : undefined;
}

/** The key and value pairs that `git config --null` lists. */
export function configEntries(output = ''): [key: string, value: string][] {
  return output
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [key = '', ...value] = entry.split('\n');
      return [key, value.join('\n')];
    });
}
