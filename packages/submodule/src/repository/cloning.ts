// Makes a clone of the submodule part of a file transaction, so that a kill leaves none half made.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import type { Transaction } from '@ws-shared/system';
import {
  askGit,
  clearLocksNear,
  git,
  lines,
  listGit,
  tryGit,
  changedAt,
} from '@ws-shared/system/git';
import { isInitialised, openSubmodule, submoduleEntries, type Checkout } from './checkout.js';
import { committedPin } from './gitlink.js';

/** What the consumer had before the submodule was cloned. */
interface CloneNote {
  name: string;
  /** False if the consumer had the submodule, and it was only not checked out. */
  isNew: boolean;
  /** A clone of the user's that is taken over, and must stay. */
  hadClone: boolean;
  hadParent: boolean;
  hadGitDir: boolean;
  gitmodules?: string;
}

export const moduleDir = ({ gitDir }: Checkout, name: string): string =>
  join(gitDir, 'modules', name);

function readGitmodules(root: string): string | undefined {
  const path = join(root, '.gitmodules');
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function beforeCloning(
  transaction: Transaction,
  consumer: Checkout,
  clone: Pick<CloneNote, 'name' | 'isNew' | 'hadClone'>,
): void {
  transaction.note('clone', {
    ...clone,
    hadParent: existsSync(dirname(join(consumer.dir, SUBMODULE_PATH))),
    hadGitDir: existsSync(moduleDir(consumer, clone.name)),
    gitmodules: readGitmodules(consumer.dir),
  } satisfies CloneNote);
}

/** Whether the clone holds a commit, or a file's content, that did not come from the remote. */
async function holdsWork(root: string): Promise<boolean> {
  const shared = isInitialised(root) && (await openSubmodule(root).catch(() => undefined));
  if (!shared) return submoduleEntries(root).some((name) => name !== '.git');
  const { dir } = shared;
  const published = ['--remotes', '--tags', '--glob=refs/ws-shared'];
  if (await askGit(dir, 'rev-list', '-1', '--all', '--not', ...published)) return true;
  // Half of a checkout looks like edits, but each file of it is empty or is some version's.
  const files = (await listGit(dir, ['ls-files', '-z', '--cached', '--others'])).filter((path) => {
    const stats = lstatSync(join(dir, path), { throwIfNoEntry: false });
    return stats !== undefined && !stats.isSymbolicLink() && stats.size > 0;
  });
  if (files.length === 0) return false;
  const objects = await askGit(dir, 'rev-list', '--objects', '--no-object-names', ...published);
  const known = new Set(lines(objects ?? ''));
  const input = files.map((path) => `${path}\n`).join('');
  const { ok, stdout } = await tryGit(dir, ['hash-object', '--stdin-paths'], { input });
  return !ok || lines(stdout).some((object) => !known.has(object));
}

/** Whether the user has built on the clone of a killed command, so that it has to stay. */
export async function isCloneInUse(transaction: Transaction): Promise<boolean> {
  const note = transaction.notes.clone as CloneNote | undefined;
  const { root } = transaction;
  if (note === undefined) return false;
  const sections = (text = ''): string[] => text.match(/(?<=\[submodule ").*(?="\])/g) ?? [];
  const known = [note.name, ...sections(note.gitmodules)];
  if (sections(readGitmodules(root)).some((name) => !known.includes(name))) return true;
  if (note.isNew && (await committedPin(root)) !== undefined) return true;
  return !note.hadClone && (await holdsWork(root));
}

async function unregister(
  { dir, gitDir }: Checkout,
  note: CloneNote,
  gitModule: string,
): Promise<void> {
  // `git submodule add` takes the consumer's locks right after its checkout.
  const checkedOutAt = changedAt(join(gitModule, 'index'));
  await clearLocksNear(gitDir, Number.isNaN(checkedOutAt) ? changedAt(gitModule) : checkedOutAt);
  const gitmodules = join(dir, '.gitmodules');
  rmSync(`${gitmodules}.lock`, { force: true });
  await tryGit(dir, ['config', '--remove-section', `submodule.${note.name}`]);
  await git(dir, ['update-index', '--force-remove', '--', SUBMODULE_PATH]);
  if (note.gitmodules === undefined) rmSync(gitmodules, { force: true });
  else writeFileSync(gitmodules, note.gitmodules);
  await git(dir, ['update-index', '--add', '--remove', '--', '.gitmodules']);
}

/** Takes back the clone that a transaction noted, if any. It can be repeated after a kill. */
export async function undoClone(transaction: Transaction, consumer: Checkout): Promise<void> {
  const note = transaction.notes.clone as CloneNote | undefined;
  if (note === undefined) return;
  const [folder, gitModule] = [join(consumer.dir, SUBMODULE_PATH), moduleDir(consumer, note.name)];
  if (note.isNew) await unregister(consumer, note, gitModule);
  if (note.hadClone) return;
  const wholly = { recursive: true, force: true, maxRetries: 3 };
  rmSync(folder, wholly);
  rmSync(note.hadGitDir ? join(gitModule, 'index.lock') : gitModule, wholly);
  // git keeps an empty folder for a submodule that is not checked out.
  if (!note.isNew) return void mkdirSync(folder, { recursive: true });
  const parent = dirname(folder);
  if (!note.hadParent && existsSync(parent) && readdirSync(parent).length === 0) rmdirSync(parent);
}
