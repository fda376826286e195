import { resolve, sep } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { Transaction } from '@ws-shared/system';
import { git, tryGit } from '@ws-shared/system/git';
import {
  findSubmodule,
  isInitialised,
  openSubmodule,
  submoduleEntries,
  type Checkout,
} from './checkout.js';
import { beforeCloning } from './cloning.js';
import { readRegistration, requireGitlink, type Gitlink } from './gitlink.js';
import { findCommit, short } from './history.js';
import type { Job } from './job.js';
import { abandon } from './recovery.js';
import { ALLOW_LOCAL, findRemote, isLocalUrl } from './remotes.js';

/**
 * A repository from a server must not make git read this machine's folders, and none may name a
 * folder of its own. What is left is a consumer that the user made or cloned locally.
 */
async function mayCloneLocally(consumer: Checkout, url: string): Promise<boolean> {
  const origin = await findRemote(consumer);
  if (!isLocalUrl(url) || (origin && !isLocalUrl(origin.url))) return false;
  const path = resolve(consumer.dir, url.replace(/^file:\/\//, ''));
  return !`${path}${sep}`.startsWith(`${consumer.dir}${sep}`);
}

async function initialise(
  job: Job,
  transaction: Transaction,
  pinned: string,
  givenUrl?: string,
): Promise<void> {
  const { consumer, signal, notify } = job;
  const registration = await readRegistration(consumer.dir);
  if (registration === undefined) {
    throw new Refusal({
      message: `.gitmodules gives no URL for ${SUBMODULE_PATH}`,
      fix: `Restore .gitmodules, or run "git rm --cached ${SUBMODULE_PATH}" and "ws-shared setup <url>".`,
    });
  }
  if (submoduleEntries(consumer.dir).some((name) => name !== '.git')) {
    throw new Refusal({
      message: `${SUBMODULE_PATH} holds files but is not a git checkout`,
      fix: 'Move them away, then run the command again.',
    });
  }
  const { url } = registration;
  const local = givenUrl ? isLocalUrl(givenUrl) : await mayCloneLocally(consumer, url);
  const update = ['submodule', 'update', '--init', '--checkout', '--progress'];
  beforeCloning(transaction, consumer, { name: registration.name, isNew: false, hadClone: false });
  const { ok, reason } = await tryGit(consumer.dir, [...update, '--', SUBMODULE_PATH], {
    signal,
    reachesRemote: true,
    settings: local ? ALLOW_LOCAL : {},
  });
  if (ok) return notify(`Initialised ${SUBMODULE_PATH}.`);

  const shared = isInitialised(consumer.dir) && (await openSubmodule(consumer.dir));
  if (!shared || (await findCommit(shared.dir, pinned))) {
    throw new Refusal({
      message: `could not initialise ${SUBMODULE_PATH}:${reason}`,
      fix:
        isLocalUrl(url) && !local
          ? 'If you trust the URL in .gitmodules, give it to "ws-shared setup <url>".'
          : 'Check the network, your access and the URL in .gitmodules, then run the command again.',
    });
  }
  // Pinning another version is the way out of a lost pin, and needs a checkout to start from.
  await git(shared.dir, ['checkout', '--detach', 'HEAD', '--']);
  notify(`The remote lacks the pinned commit ${short(pinned)}, so its default branch was cloned.`);
}

/** The submodule, cloned first if need be. `givenUrl` is its URL if the user has just named it. */
export async function requireSubmodule(
  job: Job,
  givenUrl?: string,
): Promise<{ shared: Checkout; gitlink: Gitlink }> {
  const root = job.consumer.dir;
  const [gitlink, found] = await Promise.all([requireGitlink(job.consumer), findSubmodule(root)]);
  if (found) return { shared: found, gitlink };
  const transaction = Transaction.begin(root);
  try {
    await initialise(job, transaction, gitlink.staged, givenUrl);
    transaction.finish();
  } catch (error) {
    await abandon(transaction, job.consumer);
    throw error;
  }
  return { shared: await openSubmodule(root), gitlink };
}
