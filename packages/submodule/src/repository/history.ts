import { git, tryGit } from '@ws-shared/system/git';

export function short(commit: string): string {
  return commit.slice(0, 7);
}

/** The full name of a commit, if this repository has it. */
export async function findCommit(dir: string, name: string): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(dir, ['rev-parse', '--verify', `${name}^{commit}`]);
  return ok ? stdout : undefined;
}

export async function countCommits(dir: string, ...range: string[]): Promise<number> {
  return Number(await git(dir, ['rev-list', '--count', ...range, '--']));
}

/** Whether `commit` is `tip` or one of its ancestors. */
export async function contains(dir: string, tip: string, commit: string): Promise<boolean> {
  return tip === commit || (await countCommits(dir, `${tip}..${commit}`)) === 0;
}
