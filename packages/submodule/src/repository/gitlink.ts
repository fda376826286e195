import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { askGit, git, lines, listGit, tryGit } from '@ws-shared/system/git';
import type { Checkout } from './checkout.js';

/** The submodule commits that the consumer records. */
export interface Gitlink {
  /** The pin in HEAD. There is none until the submodule is first committed. */
  committed?: string;
  staged: string;
}

const GITLINK = /^160000 (?:commit )?([0-9a-f]{40,64})(?: 0)?\t/;

export async function committedPin(root: string, commit = 'HEAD'): Promise<string | undefined> {
  return GITLINK.exec((await askGit(root, 'ls-tree', commit, '--', SUBMODULE_PATH)) ?? '')?.[1];
}

/** In a commit hook this reads the index that is about to be committed. */
export async function stagedPin(root: string): Promise<string | undefined> {
  const env = { GIT_INDEX_FILE: process.env.GIT_INDEX_FILE };
  const { stdout } = await tryGit(root, ['ls-files', '--stage', '--', SUBMODULE_PATH], { env });
  return GITLINK.exec(stdout)?.[1];
}

/** The committed and staged pins, or undefined if the consumer has no such submodule. */
export async function readGitlink(consumer: Checkout): Promise<Gitlink | undefined> {
  const [committed, index] = await Promise.all([
    committedPin(consumer.dir),
    git(consumer.dir, ['ls-files', '--stage', '--', SUBMODULE_PATH]),
  ]);
  const entries = lines(index).map((line) => line.split(/\s/));
  const [mode, staged, stage] = entries.find((entry) => entry[3] === SUBMODULE_PATH) ?? [];
  if (mode !== '160000' || staged === undefined) return undefined;
  if (stage === '0') return { committed, staged };
  throw new Refusal({
    message: `${SUBMODULE_PATH} has a merge conflict: each side pins another commit`,
    fix: `Check out the one you want in it, run "git add ${SUBMODULE_PATH}" and finish the merge or rebase, or abort that.`,
  });
}

/** The repository has never been set up, which is no fault in one that is only checked. */
export class NoSubmodule extends Refusal {}

export async function requireGitlink(consumer: Checkout): Promise<Gitlink> {
  const gitlink = await readGitlink(consumer);
  if (gitlink !== undefined) return gitlink;
  throw new NoSubmodule({
    message: `this repository has no submodule at ${SUBMODULE_PATH}`,
    fix: 'Add it with "ws-shared setup <url>".',
  });
}

export async function stagePin({ dir }: Checkout, commit: string): Promise<void> {
  const entry = `160000,${commit},${SUBMODULE_PATH}`;
  await git(dir, ['update-index', '--add', '--cacheinfo', entry]);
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

/** The submodule's entry in .gitmodules, at a commit or on disk. Its name need not be its path. */
export async function readRegistration(
  root: string,
  commit?: string,
): Promise<{ name: string; url: string } | undefined> {
  const source = commit ? ['--blob', `${commit}:.gitmodules`] : ['--file', '.gitmodules'];
  const settings = configEntries(await askGit(root, 'config', ...source, '--null', '--list'));
  const path = settings.find(([key, value]) => key.endsWith('.path') && value === SUBMODULE_PATH);
  const name = path?.[0].slice('submodule.'.length, -'.path'.length);
  const url = settings.findLast(([key]) => key === `submodule.${name}.url`)?.[1];
  return name === undefined || url === undefined ? undefined : { name, url };
}

export async function declaredUrl(root: string, commit?: string): Promise<string | undefined> {
  return (await readRegistration(root, commit))?.url;
}

/** Whether the submodule has edits, or is at another commit than the staged one. */
export async function differsFromPin(root: string): Promise<boolean> {
  const diff = ['diff', '--name-only', '-z', '--ignore-submodules=none', '--', SUBMODULE_PATH];
  return (await listGit(root, ['--no-optional-locks', ...diff])).length > 0;
}
