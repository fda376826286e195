// A commit as edits to the files on disk. Only the files that differ are taken out of git.
import { existsSync, readlinkSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Refusal, UsageError } from '@ws-shared/problems';
import { tempFolder } from '@ws-shared/system';
import { filesNotCheckedOut, PLAIN_INDEX, tryGit, type GitResult } from '@ws-shared/system/git';
import type { Edit } from './edited.js';
import { FilesOnDisk } from './on-disk.js';

/** How the files on disk differ from a commit. A folder stands for everything below it. */
export interface Differences {
  /** They turn the files on disk into the commit's. What git ignores stays as it is. */
  edits: Map<string, Edit>;
  /** A rename gives both names, and a moved pin the files that differ inside the submodule. */
  paths: string[];
  /** What git ignores, and so cannot compare. */
  ignored: string[];
  /** The submodules that are pinned or checked out at another commit, even if its files are the same. */
  movedPins: string[];
  /** The submodules whose clones lack the commit's pin. The edits leave them empty. */
  lackingPins: { path: string; commit: string }[];
}

/** A path as a commit has it. */
interface TreeEntry {
  path: string;
  mode: string;
  id: string;
}

const [ABSENT, LINK, GITLINK] = ['000000', '120000', '160000'];

function git(cwd: string, ...args: string[]): Promise<GitResult> {
  return tryGit(cwd, ['--no-optional-locks', ...args]);
}

async function list(cwd: string, ...args: string[]): Promise<string[]> {
  const { exitCode, stdout, stderr } = await git(cwd, ...args);
  if (exitCode === 0) return stdout.split('\0').filter(Boolean);
  throw new UsageError({ message: `git ${args[0]} failed in ${cwd}: ${stderr.trim()}` });
}

/** The commit where HEAD left `base`. */
async function findMergeBase(root: string, base: string): Promise<string> {
  const commit = `${base}^{commit}`;
  const found = await git(root, 'merge-base', '--end-of-options', commit, 'HEAD');
  if (found.ok) return found.stdout.trim();
  if (found.stderr.includes('not a git repository')) {
    throw new UsageError({ message: '--base needs a git repository', fix: 'Run it inside one.' });
  }
  if (!(await git(root, 'rev-parse', '--verify', '--quiet', '--end-of-options', commit)).ok) {
    throw new UsageError({
      message: `--base: "${base}" is not a commit, branch or tag of this clone`,
      fix: 'Check the name, or fetch it. In CI, check out with full history (fetch-depth: 0).',
    });
  }
  throw new UsageError({
    message: `--base: "${base}" and HEAD have no commit in common`,
    fix: 'If this clone is shallow, run "git fetch --unshallow".',
  });
}

/** The old side of a diff. `--raw -z` gives `:oldMode newMode oldId newId status`, then the path. */
async function formerEntries(folder: string, ...args: string[]): Promise<TreeEntry[]> {
  const options = ['--raw', '-z', '--no-abbrev', '--no-renames', '--ignore-submodules=dirty'];
  const items = await list(folder, 'diff', ...options, '--relative', ...args, '--');
  return items.flatMap((item, index) => {
    const [mode = '', , id = ''] = item.slice(1).split(' ');
    return index % 2 === 0 ? { mode, id, path: items[index + 1] ?? '' } : [];
  });
}

/** The entries as a checkout writes them. `git cat-file` would pass over filters and line endings. */
async function checkedOut(
  folder: string,
  entries: readonly TreeEntry[],
): Promise<[string, Edit][]> {
  if (entries.length === 0) return [];
  const scratch = tempFolder('commit');
  const env = { GIT_INDEX_FILE: join(scratch, 'index'), GIT_LFS_SKIP_SMUDGE: '1' };
  const run = async (args: string[], input?: string): Promise<void> => {
    const { ok, stderr } = await tryGit(folder, args, { env, input, settings: PLAIN_INDEX });
    if (ok) return;
    throw new Refusal({
      message: `could not read the files of another commit: ${stderr.trim()}`,
      fix: 'Check that the clone is whole ("git fsck") and that the temporary folder has room.',
    });
  };
  try {
    const listed = entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`);
    await run(['update-index', '-z', '--index-info'], listed.join(''));
    await run(['checkout-index', '--all', `--prefix=${scratch}/files/`]);
    const files = new FilesOnDisk(join(scratch, 'files'));
    return entries.map(({ mode, path }) => [
      path,
      mode === LINK ? { target: readlinkSync(join(files.root, path)) } : files.read(path),
    ]);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** `from` is the commit's pin, if it has one, and `pin` is the one that is staged now. */
async function insideSubmodule(
  folder: string,
  from: string | undefined,
  pin: string,
): Promise<Differences> {
  const same: Differences = {
    edits: new Map(),
    paths: [],
    ignored: [],
    movedPins: [],
    lackingPins: [],
  };
  const emptied: Differences = { ...same, edits: new Map([['.', null]]), paths: ['.'] };
  if (from === undefined) return emptied;
  if (!existsSync(join(folder, '.git'))) return { ...same, paths: from === pin ? [] : ['.'] };
  try {
    // The checkout may lag behind the pin, and a difference in either counts.
    const [onDisk, pinned] = await Promise.all([
      differencesFrom(folder, from),
      from === pin ? [] : formerEntries(folder, from, pin).catch(() => [{ path: '.' }]),
    ]);
    return { ...onDisk, paths: [...onDisk.paths, ...pinned.map(({ path }) => path)] };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { ...emptied, lackingPins: [{ path: '.', commit: from }] };
  }
}

/** Gives the differences of an inner repository by their paths in the outer one. */
export function differencesIn(folder: string, inner: Differences): Differences {
  const moved = (path: string): string => posix.join(folder, path);
  return {
    edits: new Map([...inner.edits].map(([path, edit]) => [moved(path), edit])),
    paths: inner.paths.map(moved),
    ignored: inner.ignored.map(moved),
    movedPins: inner.movedPins.map(moved),
    lackingPins: inner.lackingPins.map(({ path, commit }) => ({ path: moved(path), commit })),
  };
}

/** Between a commit and the files on disk, through every submodule. */
export async function differencesFrom(
  folder: string,
  wanted: string | Promise<string>,
): Promise<Differences> {
  const others = ['ls-files', '-z', '--others', '--exclude-standard'];
  const listing = Promise.all([
    // With `-t`, a file that is not in the index has a `?` before it.
    list(folder, ...others, '-t', '--stage'),
    list(folder, ...others, '--ignored', '--directory'),
    filesNotCheckedOut(folder),
  ]);
  // A commit that cannot be found explains more than a listing that fails for the same reason.
  listing.catch(() => undefined);
  const commit = await wanted;
  const [changed, [listed, ignored, absent]] = await Promise.all([
    formerEntries(folder, commit),
    listing,
  ]);
  const added = listed.flatMap((entry) => (entry.startsWith('? ') ? entry.slice(2) : []));
  const pins = new Map(
    listed
      .filter((entry) => !entry.startsWith('? ') && entry.startsWith(GITLINK, 2))
      .map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(' ')[2] ?? '']),
  );
  const tidy = (found: string[]): string[] =>
    [...new Set(found.map((path) => path.replace(/\/$/, '')))].sort();
  const own = changed.filter(({ path, mode }) => !pins.has(path) || mode !== GITLINK);
  const paths = tidy([...own.map(({ path }) => path), ...added]);
  // What a sparse checkout lacks is left out of the commit too, so that it does not look removed.
  const leftOut = new Set(absent);
  const [files, staged] = await Promise.all([
    checkedOut(
      folder,
      own.filter(({ mode, path }) => mode !== ABSENT && mode !== GITLINK && !leftOut.has(path)),
    ),
    pins.size > 0 ? formerEntries(folder, '--cached', commit) : [],
  ]);
  const inner = await Promise.all(
    [...pins].map(async ([path, pin]) => {
      const { mode, id } = staged.find((entry) => entry.path === path) ?? {
        mode: GITLINK,
        id: pin,
      };
      const from = mode === GITLINK ? id : undefined;
      return differencesIn(path, await insideSubmodule(join(folder, path), from, pin));
    }),
  );
  return {
    edits: new Map([
      ...paths.map((path): [string, Edit] => [path, null]),
      ...inner.flatMap(({ edits }) => [...edits]),
      ...files,
    ]),
    paths: tidy([...paths, ...inner.flatMap((one) => one.paths)]),
    ignored: tidy([...ignored, ...inner.flatMap((one) => one.ignored)]),
    // A hook of `git commit -a` has another index, which pins what is checked out.
    movedPins: [...staged, ...changed].flatMap(({ path }) => (pins.has(path) ? path : [])),
    lackingPins: inner.flatMap(({ lackingPins }) => lackingPins),
  };
}

/** Where HEAD left a branch, and how the files on disk differ from that. */
export interface Base extends Differences {
  mergeBase: string;
}

export async function readBase(root: string, base: string): Promise<Base> {
  const mergeBase = findMergeBase(root, base);
  return { ...(await differencesFrom(root, mergeBase)), mergeBase: await mergeBase };
}
