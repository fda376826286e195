import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal, type Problem } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import { git, hiddenEdits, lines } from '@ws-shared/system/git';

/** A working tree: the consumer's, the submodule's or a plain clone's. */
export interface Checkout {
  dir: string;
  gitDir: string;
  /** What messages call the checkout. */
  name: string;
  /** How a user at the root runs git on it. */
  gitCommand: string;
}

export interface WorkState {
  head: string;
  /** There is no branch when HEAD is detached. */
  branch?: string;
  /** The branch's upstream, such as `origin/main`. */
  upstream?: string;
  /** Edited, staged and untracked paths. */
  edits: string[];
}

async function open(dir: string, name: string, gitCommand: string): Promise<Checkout> {
  const failure = {
    message: `${name} is not a usable git checkout`,
    fix:
      name === SUBMODULE_PATH
        ? 'Move the folder away, keeping what you need of it, then run the command again.'
        : 'Run this inside your repository, or create one with "git init".',
  };
  const args = ['rev-parse', '--show-toplevel', '--absolute-git-dir'];
  const [top = '', gitDir = ''] = lines(await git(dir, args, { failure }));
  // Past a broken .git, git goes on to the repository above.
  if (realpathSync(top) !== realpathSync(dir)) throw new Refusal(failure);
  return { dir, gitDir, name, gitCommand };
}

export function openRoot(root: string): Promise<Checkout> {
  return open(root, 'this repository', 'git');
}

export function openSubmodule(root: string): Promise<Checkout> {
  return open(join(root, SUBMODULE_PATH), SUBMODULE_PATH, `git -C ${SUBMODULE_PATH}`);
}

export const NOT_INITIALISED = {
  message: `${SUBMODULE_PATH} is not initialised`,
  fix: 'Run "git submodule update --init".',
};

export function submoduleEntries(root: string): string[] {
  const folder = join(root, SUBMODULE_PATH);
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}

export function isInitialised(root: string): boolean {
  return submoduleEntries(root).includes('.git');
}

/** The submodule's folder, if it is checked out. */
export function sharedCheckout(root: string): string | undefined {
  return isInitialised(root) ? join(root, SUBMODULE_PATH) : undefined;
}

/** The submodule, if it needs no cloning. */
export async function findSubmodule(root: string): Promise<Checkout | undefined> {
  const found = isInitialised(root) ? await openSubmodule(root) : undefined;
  // A clone that was cut short before its checkout has no index yet.
  return found && existsSync(join(found.gitDir, 'index')) ? found : undefined;
}

export async function readWork({ dir }: Checkout): Promise<WorkState> {
  const output = await git(dir, [
    '--no-optional-locks',
    'status',
    '--porcelain=v2',
    '--branch',
    '--no-renames',
    '--untracked-files=normal',
    '-z',
  ]);
  const records = output.split('\0').filter((record) => record !== '');
  const header = (key: string): string | undefined =>
    records.find((record) => record.startsWith(`# branch.${key} `))?.split(' ')[2];
  const listed = records
    .filter((record) => !record.startsWith('#'))
    .map((record) => record.replace(/^(1( \S+){7}|u( \S+){9}|\?) /, ''));
  return {
    head: header('oid') ?? '',
    branch: header('head') === '(detached)' ? undefined : header('head'),
    upstream: header('upstream'),
    edits: [...new Set([...listed, ...(await hiddenEdits(dir))])],
  };
}

/** Which of the paths hold something that is not committed. */
export async function uncommitted(root: string, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const options = ['--porcelain', '--no-renames', '--untracked-files=all', '--ignored'];
  const status = await git(root, ['--no-optional-locks', 'status', ...options, '--', ...paths]);
  const edited = [...lines(status).map((line) => line.slice(3)), ...(await hiddenEdits(root))];
  return paths.filter((path) => edited.includes(path));
}

export function describeEdits({ name }: Checkout, edits: readonly string[]): string {
  const more = edits.length > 5 ? ` and ${edits.length - 5} more` : '';
  return `${name} has uncommitted changes: ${printable(edits.slice(0, 5).join(', '))}${more}`;
}

const OPERATIONS = [
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['rebase-merge', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
  ['sequencer', 'cherry-pick'],
  ['BISECT_LOG', 'bisect'],
] as const;

/** What git has begun here and not finished. */
export function unfinishedBusiness({ gitDir, name, gitCommand }: Checkout): Problem[] {
  const operation = OPERATIONS.find(([marker]) => existsSync(join(gitDir, marker)))?.[1];
  if (operation !== undefined) {
    const command = `${gitCommand} ${operation}`;
    const fix =
      operation === 'bisect'
        ? `End it with "${command} reset".`
        : `Finish it with "${command} --continue", or drop it with "${command} --abort".`;
    return [{ message: `a git ${operation} is in progress in ${name}`, fix }];
  }
  const lock = join(gitDir, 'index.lock');
  if (!existsSync(lock)) return [];
  return [
    {
      message: `another git process is at work in ${name}`,
      fix: `Wait for it to end. If none is running, delete ${lock}.`,
    },
  ];
}

export function requireIdle(...checkouts: Checkout[]): void {
  const problems = checkouts.flatMap(unfinishedBusiness);
  if (problems.length > 0) throw new Refusal(problems);
}
