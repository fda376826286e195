// Makes a change of the submodule's remote part of a file transaction, so that it can be taken back.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Transaction } from '@ws-shared/system';
import { askGit, git, lines, tryGit } from '@ws-shared/system/git';
import { REMOTE_TAGS } from '../versions/catalog.js';

/** A setting in the config of a git folder. Without a value it is unset. */
export interface Setting {
  gitDir: string;
  key: string;
  value?: string;
}

/** The settings and refs from before the submodule was repointed. A submodule that was never cloned has no refs. */
interface RepointNote {
  settings: Setting[];
  clone?: { gitDir: string; refs: Record<string, string> };
}

/** Where the old repository's tags go. */
export const PREVIOUS_TAGS = 'refs/tags/previous/';

/** The refs that are written by a fetch, or for a pin that the remote lacks. */
const REFS = ['refs/remotes/', 'refs/tags/', REMOTE_TAGS, 'refs/heads/ws-shared/'];

async function readRefs(gitDir: string): Promise<Record<string, string>> {
  const format = '--format=%(refname) %(objectname) %(symref)';
  const refs = lines(await git(gitDir, ['for-each-ref', format, ...REFS]));
  return Object.fromEntries(
    refs
      .map((line) => line.split(' '))
      .flatMap(([ref = '', id = '', to]) => (to ? [] : [[ref, id]])),
  );
}

async function write({ gitDir, key, value }: Setting): Promise<void> {
  const config = ['config', '--file', 'config'];
  if (value === undefined) await tryGit(gitDir, [...config, '--unset-all', key]);
  else await git(gitDir, [...config, '--replace-all', '--', key, value]);
}

/** Writes the settings. `gitDir` is the submodule's, whose refs the next fetch will replace. */
export async function repoint(
  transaction: Transaction,
  settings: readonly Setting[],
  gitDir?: string,
): Promise<void> {
  const before = settings.map(async ({ gitDir, key }) => ({
    gitDir,
    key,
    value: await askGit(gitDir, 'config', '--file', 'config', key),
  }));
  transaction.note('repoint', {
    settings: await Promise.all(before),
    clone: gitDir === undefined ? undefined : { gitDir, refs: await readRefs(gitDir) },
  } satisfies RepointNote);
  for (const setting of settings) await write(setting);
}

/** Takes back what `repoint` did, if anything, and the fetch after it. It can be repeated. */
export async function undoRepoint(transaction: Transaction): Promise<void> {
  const { settings = [], clone } = (transaction.notes.repoint ?? {}) as Partial<RepointNote>;
  for (const setting of settings) if (existsSync(setting.gitDir)) await write(setting);
  if (clone === undefined || !existsSync(join(clone.gitDir, 'HEAD'))) return;
  const now = await readRefs(clone.gitDir);
  // A tag that the new remote lacks was made by the user, after a kill.
  const isOurs = (ref: string): boolean =>
    !ref.startsWith('refs/tags/') ||
    ref.startsWith(PREVIOUS_TAGS) ||
    now[ref] === now[ref.replace('refs/tags/', REMOTE_TAGS)];
  const added = Object.keys(now).filter((ref) => !(ref in clone.refs) && isOurs(ref));
  // Two steps, because git cannot replace the ref `a/b` by `a` in one.
  for (const commands of [
    added.map((ref) => `delete ${ref}\n`),
    Object.entries(clone.refs).map(([ref, id]) => `update ${ref} ${id}\n`),
  ]) {
    if (commands.length === 0) continue;
    await git(clone.gitDir, ['update-ref', '--stdin'], { input: commands.join('') });
  }
}
