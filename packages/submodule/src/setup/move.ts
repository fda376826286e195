// Moves a submodule that the consumer already has to another repository.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { tempFolder, type FileChange, type Transaction } from '@ws-shared/system';
import { askGit, beforeStaging, git } from '@ws-shared/system/git';
import { findSubmodule, type Checkout } from '../repository/checkout.js';
import { beforeCloning, moduleDir } from '../repository/cloning.js';
import { configEntries, declaredUrl, readRegistration } from '../repository/gitlink.js';
import { findCommit } from '../repository/history.js';
import { absoluteUrl, findRemote, sameRepository } from '../repository/remotes.js';
import { PREVIOUS_TAGS, repoint, type Setting } from '../repository/repointing.js';
import { countUnpushed, releasesOf, type Catalog } from '../versions/catalog.js';
import { EDITED_GITMODULES, refuseItself } from './add.js';

export const GITMODULES = '.gitmodules';

export interface Move {
  /** The submodule's name. */
  name: string;
  /** The URL that the consumer leaves. */
  from: string;
  /** The URL to record. One that is written already keeps its spelling. */
  to: string;
  /** The new URL is committed, and only the pin or this clone may be behind. */
  isRecorded: boolean;
}

async function refuseOtherEdits({ dir }: Checkout, name: string): Promise<void> {
  const others = async (...source: string[]): Promise<unknown> =>
    configEntries(await askGit(dir, 'config', ...source, '--null', '--list')).filter(
      ([key]) => key !== `submodule.${name}.url`,
    );
  const committed = await others('--blob', `HEAD:${GITMODULES}`);
  if (!isDeepStrictEqual(committed, await others('--file', GITMODULES)))
    throw new Refusal(EDITED_GITMODULES);
}

/**
 * The move to `url`, unless the submodule comes from there already. `git submodule set-url` is only
 * half a move, so the URL that the pin was committed with counts too.
 */
export async function findMove(
  consumer: Checkout,
  url: string,
  given: string,
): Promise<Move | undefined> {
  const { dir } = consumer;
  const registration = await readRegistration(dir);
  if (registration === undefined) return undefined;
  const { name } = registration;
  const pinnedIn = await askGit(dir, 'rev-list', '-1', 'HEAD', '--', SUBMODULE_PATH);
  const ifOther = async (known?: string): Promise<string | undefined> => {
    if (known === undefined || sameRepository(known, given)) return undefined;
    return sameRepository(await absoluteUrl(dir, known), url) ? undefined : known;
  };
  const committed = await declaredUrl(dir, 'HEAD');
  const [onDisk, atHead, atPin] = await Promise.all(
    [registration.url, committed, await declaredUrl(dir, pinnedIn || 'HEAD')].map(ifOther),
  );
  const from = atHead ?? onDisk ?? atPin;
  if (from === undefined) return undefined;
  // A clone may fetch from a mirror of its own, and naming that moves nobody else.
  const setting = await askGit(dir, 'config', `submodule.${name}.url`);
  if (onDisk && onDisk === atHead && setting && sameRepository(setting, url)) return undefined;
  await refuseItself(consumer, url);
  const isRecorded = atHead === undefined && onDisk === undefined;
  if (!isRecorded && committed !== undefined) await refuseOtherEdits(consumer, name);
  return { name, from, to: onDisk ? url : registration.url, isRecorded };
}

/** git edits a copy, so that the file keeps its comments and changes as part of the transaction. */
async function withNewUrl(root: string, { name, to }: Move): Promise<FileChange> {
  const before = readFileSync(join(root, GITMODULES));
  const folder = tempFolder('gitmodules');
  try {
    const copy = join(folder, GITMODULES);
    writeFileSync(copy, before);
    await git(root, ['config', '--file', copy, '--replace-all', '--', `submodule.${name}.url`, to]);
    return { path: GITMODULES, before, after: readFileSync(copy) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Points .gitmodules and this clone at the new URL. The old repository is never asked. */
export async function startMove(
  consumer: Checkout,
  move: Move,
  transaction: Transaction,
): Promise<void> {
  const { dir } = consumer;
  const { name, from, isRecorded } = move;
  const shared = await findSubmodule(dir);
  // After `git submodule deinit`, the git folder is still there and still has the old remote.
  const gitDir = [shared?.gitDir, moduleDir(consumer, name)].find((it) => it && existsSync(it));
  const remote = gitDir === undefined ? undefined : await findRemote({ dir: gitDir });
  if (isRecorded && remote && !sameRepository(remote.url, await absoluteUrl(dir, from)))
    return repoint(transaction, [], gitDir);

  if (!isRecorded) {
    await beforeStaging(transaction, [GITMODULES]);
    transaction.apply([await withNewUrl(dir, move)]);
    await git(dir, ['update-index', '--add', '--', GITMODULES]);
  }
  if (!shared) beforeCloning(transaction, consumer, { name, isNew: false, hadClone: false });
  const value = await absoluteUrl(dir, move.to);
  const common = await git(dir, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
  const settings: Setting[] = [{ gitDir: common, key: `submodule.${name}.url`, value }];
  if (gitDir && remote) {
    const key = `remote.${remote.name}`;
    settings.push({ gitDir, key: `${key}.url`, value }, { gitDir, key: `${key}.pushurl` });
  }
  await repoint(transaction, settings, gitDir);
}

export async function remoteHas(catalog: Catalog, commit: string): Promise<boolean> {
  const isKnown = (await findCommit(catalog.shared.dir, commit)) !== undefined;
  return isKnown && (await countUnpushed(catalog, commit)) === 0;
}

/**
 * The old repository's releases would pass for the new one's, or for its tags that were moved.
 * They are renamed, and returned.
 */
export async function setOldTagsAside(catalog: Catalog, dryRun = false): Promise<string[]> {
  const old: string[] = [];
  for (const { tag, commit } of releasesOf(catalog.localTags))
    if (!(await remoteHas(catalog, commit))) old.push(tag);
  for (const tag of old) catalog.localTags.delete(tag);
  if (old.length === 0 || dryRun) return [];
  const commands = old.map(
    (tag) => `update ${PREVIOUS_TAGS}${tag} refs/tags/${tag}\ndelete refs/tags/${tag}\n`,
  );
  await git(catalog.shared.dir, ['update-ref', '--stdin'], { input: commands.join('') });
  return old;
}
