import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { redact, type Transaction } from '@ws-shared/system';
import { git, lines, tryGit, type GitResult } from '@ws-shared/system/git';
import {
  isInitialised,
  openSubmodule,
  submoduleEntries,
  uncommitted,
  type Checkout,
} from '../repository/checkout.js';
import { beforeCloning } from '../repository/cloning.js';
import { readRegistration } from '../repository/gitlink.js';
import { findCommit } from '../repository/history.js';
import type { Job } from '../repository/job.js';
import { ALLOW_LOCAL, findRemote, isLocalUrl, sameRepository } from '../repository/remotes.js';

export const EDITED_GITMODULES = {
  message: ".gitmodules has uncommitted changes, which would end up in the submodule's commit",
  fix: 'Commit or undo them first.',
};

export async function refuseItself(consumer: Checkout, url: string): Promise<void> {
  const own = await findRemote(consumer);
  if (![consumer.dir, own?.url].some((self) => self && sameRepository(self, url))) return;
  throw new Refusal({
    message: `${redact(url)} is this repository itself`,
    fix: 'Run this in the repository that is to use workspace-shared, or name that one with -C.',
  });
}

/** What is at the submodule's path: nothing worth keeping, or a clone that can be taken over. */
export async function inspectSite(consumer: Checkout, url: string): Promise<'free' | 'clone'> {
  const { dir } = consumer;
  await refuseItself(consumer, url);
  if ((await uncommitted(dir, ['.gitmodules'])).length > 0) throw new Refusal(EDITED_GITMODULES);
  const folder = join(dir, SUBMODULE_PATH);
  const found = lstatSync(folder, { throwIfNoEntry: false });
  const entries = submoduleEntries(dir);
  // A lone .git file is what a clone that was cut short leaves. It only points elsewhere.
  const vacant = entries.every((name) => name === '.git' && lstatSync(join(folder, name)).isFile());
  if (found === undefined || (found.isDirectory() && vacant)) return 'free';
  const isClone = found.isDirectory() && entries.includes('.git');
  const remote = isClone ? await findRemote(await openSubmodule(dir)) : undefined;
  if (remote && sameRepository(remote.url, url)) return 'clone';
  throw new Refusal({
    message: `${SUBMODULE_PATH} exists, and is not a clone of ${redact(url)}`,
    fix: 'Move it away, then run the command again.',
  });
}

/** The git folder of a submodule that was removed may hold the only copy of someone's commits. */
function unusedName(consumer: Checkout): string {
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? SUBMODULE_PATH : `${SUBMODULE_PATH}-${attempt}`;
    if (!existsSync(join(consumer.gitDir, 'modules', name))) return name;
  }
}

/**
 * A bare repository's HEAD often names a branch that was never pushed, and git then leaves its clone
 * empty. Checks out `main`, `master` or the newest branch. False if that was not the trouble.
 */
async function fillEmptyClone(root: string): Promise<boolean> {
  const shared = isInitialised(root) && (await openSubmodule(root).catch(() => undefined));
  if (!shared || (await findCommit(shared.dir, 'HEAD'))) return false;
  const { dir } = shared;
  const query = ['for-each-ref', '--sort=-committerdate', '--format=%(refname)', 'refs/remotes/'];
  const branches = lines(await git(dir, query));
  const branch =
    branches.find((ref) => /^refs\/remotes\/[^/]+\/(main|master)$/.test(ref)) ?? branches[0];
  return branch !== undefined && (await tryGit(dir, ['checkout', '--detach', branch, '--'])).ok;
}

async function cloneAndStage({ consumer, signal }: Job, url: string, name: string): Promise<void> {
  const add = ['submodule', 'add', '--progress', '--name', name, '--', url, SUBMODULE_PATH];
  const settings = isLocalUrl(url) ? ALLOW_LOCAL : {};
  const attempt = (): Promise<GitResult> =>
    tryGit(consumer.dir, add, { signal, settings, reachesRemote: true });
  const first = await attempt();
  const { ok, reason } =
    !first.ok && (await fillEmptyClone(consumer.dir)) ? await attempt() : first;
  if (ok) return;
  throw new Refusal({
    message: `could not add ${redact(url)}:${reason}`,
    fix: reason.includes('.gitignore')
      ? `Stop ignoring ${SUBMODULE_PATH}, then run the command again.`
      : 'Check the URL, the network, your access and that the repository has commits, then run the command again.',
  });
}

/** Clones and registers the submodule, as part of the transaction. */
export async function addSubmodule(job: Job, url: string, transaction: Transaction): Promise<void> {
  const { consumer } = job;
  const { dir } = consumer;
  const site = await inspectSite(consumer, url);
  const name = unusedName(consumer);
  const leftover = await readRegistration(dir);

  beforeCloning(transaction, consumer, { name, isNew: true, hadClone: site === 'clone' });
  if (site === 'free') rmSync(join(dir, SUBMODULE_PATH), { recursive: true, force: true });
  if (leftover && leftover.name !== name) {
    const section = `submodule.${leftover.name}`;
    await git(dir, ['config', '--file', '.gitmodules', '--remove-section', section]);
  }
  await cloneAndStage(job, url, name);
}
