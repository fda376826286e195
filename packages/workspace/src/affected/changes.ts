import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { UsageError } from '@ws-shared/problems';
import { tryGit, type GitResult } from '@ws-shared/system/git';

/** All paths are relative to the root. A folder stands for everything below it. */
export interface Changes {
  mergeBase: string;
  /** A rename gives both names, and a moved pin the files that differ inside the submodule. */
  paths: string[];
  /** What git ignores, and so cannot compare. */
  ignored: string[];
  /** The text at the merge base of each kustomization that was edited or deleted, by folder. */
  formerKustomizations: Map<string, string>;
}

function git(cwd: string, ...args: string[]): Promise<GitResult> {
  return tryGit(cwd, ['--no-optional-locks', ...args]);
}

async function list(cwd: string, ...args: string[]): Promise<string[]> {
  const { exitCode, stdout, stderr } = await git(cwd, ...args);
  if (exitCode === 0) return stdout.split('\0').filter(Boolean);
  throw new UsageError({ message: `git ${args[0]} failed in ${cwd}: ${stderr.trim()}` });
}

export async function findMergeBase(root: string, base: string): Promise<string> {
  const ref = await git(
    root,
    'rev-parse',
    '--verify',
    '--quiet',
    '--end-of-options',
    `${base}^{commit}`,
  );
  if (ref.stderr.includes('not a git repository')) {
    throw new UsageError({ message: '--base needs a git repository', fix: 'Run it inside one.' });
  }
  if (ref.exitCode !== 0) {
    throw new UsageError({
      message: `--base: "${base}" is not a commit, branch or tag of this clone`,
      fix: 'Check the name, or fetch it. In CI, check out with full history (fetch-depth: 0).',
    });
  }
  const { exitCode, stdout } = await git(root, 'merge-base', ref.stdout.trim(), 'HEAD');
  if (exitCode === 0) return stdout.trim();
  throw new UsageError({
    message: `--base: "${base}" and HEAD have no commit in common`,
    fix: 'If this clone is shallow, run "git fetch --unshallow".',
  });
}

type Differences = Pick<Changes, 'paths' | 'ignored'>;

const GITLINK = '160000';
const NO_COMMIT = /^0+$/;

/** `--raw -z` gives `:oldMode newMode oldId newId status` and the path, in turn. */
async function rawDiff(
  folder: string,
  ...args: string[]
): Promise<{ path: string; fields: string[] }[]> {
  const options = [
    '--raw',
    '-z',
    '--no-abbrev',
    '--no-renames',
    '--relative',
    '--ignore-submodules=dirty',
  ];
  const items = await list(folder, 'diff', ...options, ...args, '--');
  return items.flatMap((item, index) =>
    index % 2 === 0 ? [{ fields: item.slice(1).split(' '), path: items[index + 1] ?? '' }] : [],
  );
}

async function submoduleDifferences(
  folder: string,
  from: string,
  pin: string,
): Promise<Differences> {
  const everything = { paths: ['.'], ignored: [] };
  if (!existsSync(join(folder, '.git')))
    return from === pin ? { paths: [], ignored: [] } : everything;
  try {
    // The checkout may lag behind the pin, and a difference in either counts.
    const [onDisk, pinned] = await Promise.all([
      differences(folder, from),
      rawDiff(folder, from, pin),
    ]);
    return { ...onDisk, paths: [...onDisk.paths, ...pinned.map(({ path }) => path)] };
  } catch (error) {
    // A shallow submodule lacks the old commit.
    if (error instanceof UsageError) return everything;
    throw error;
  }
}

/** Between a commit and the files on disk, through every submodule. */
async function differences(folder: string, commit: string): Promise<Differences> {
  const others = ['ls-files', '-z', '--others', '--exclude-standard'];
  const [changed, staged, index, added, ignored] = await Promise.all([
    rawDiff(folder, commit),
    rawDiff(folder, '--cached', commit),
    list(folder, 'ls-files', '-z', '--stage'),
    list(folder, ...others),
    list(folder, ...others, '--ignored', '--directory'),
  ]);
  const pins = new Map(
    index
      .filter((entry) => entry.startsWith(GITLINK))
      .map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(' ')[1] ?? '']),
  );
  const paths = [...changed.map(({ path }) => path).filter((path) => !pins.has(path)), ...added];
  for (const [submodule, pin] of pins) {
    const from = staged.find(({ path }) => path === submodule)?.fields[2] ?? pin;
    const inner = NO_COMMIT.test(from)
      ? { paths: ['.'], ignored: [] }
      : await submoduleDifferences(join(folder, submodule), from, pin);
    for (const path of inner.paths) paths.push(posix.join(submodule, path));
    for (const path of inner.ignored) ignored.push(posix.join(submodule, path));
  }
  const tidy = (found: string[]): string[] =>
    [...new Set(found.map((path) => path.replace(/\/$/, '')))].sort();
  return { paths: tidy(paths), ignored: tidy(ignored) };
}

/** What differs on disk from the commit where HEAD left `base`. */
export async function changesSince(root: string, base: string): Promise<Changes> {
  const mergeBase = await findMergeBase(root, base);
  const { paths, ignored } = await differences(root, mergeBase);
  const formerKustomizations = new Map<string, string>();
  for (const path of paths.filter((file) => KUSTOMIZATION_FILES.includes(posix.basename(file)))) {
    const { ok, bytes } = await git(root, 'cat-file', 'blob', `${mergeBase}:./${path}`);
    if (ok) formerKustomizations.set(posix.dirname(path), bytes.toString());
  }
  return { mergeBase, paths, ignored, formerKustomizations };
}
