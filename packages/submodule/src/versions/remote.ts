import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@ws-shared/problems';
import { redact } from '@ws-shared/system';
import { git, tryGit } from '@ws-shared/system/git';
import type { Checkout } from '../repository/checkout.js';
import { findRemote, type Remote } from '../repository/remotes.js';
import { readCatalog, REMOTE_TAGS, type Catalog } from './catalog.js';

const RECONNECT = 'Check the network and your access, then run the command again.';

async function requireRemote(shared: Checkout): Promise<Remote> {
  const remote = await findRemote(shared);
  if (remote !== undefined) return remote;
  throw new Refusal({
    message: `${shared.name} has no remote`,
    fix: `Add it with "${shared.gitCommand} remote add origin <url>".`,
  });
}

/** What is known without asking the remote. */
export async function localCatalog(shared: Checkout): Promise<Catalog> {
  return readCatalog(shared, await requireRemote(shared), 'the remote was not asked');
}

/** Asks the remote, and falls back on local knowledge. */
export async function tryFetchCatalog(
  shared: Checkout,
  signal: AbortSignal,
  known?: Remote,
): Promise<Catalog> {
  const remote = known ?? (await requireRemote(shared));
  const { ok, reason } = await tryGit(
    shared.dir,
    [
      'fetch',
      '--progress',
      '--prune',
      '--no-prune-tags',
      '--no-recurse-submodules',
      '--no-auto-gc',
      // Without the history, older and newer cannot be told apart.
      ...(existsSync(join(shared.gitDir, 'shallow')) ? ['--unshallow'] : []),
      '--refmap=',
      '--',
      remote.name,
      `+refs/heads/*:refs/remotes/${remote.name}/*`,
      `+refs/tags/*:${REMOTE_TAGS}*`,
    ],
    { signal, reachesRemote: true },
  );
  const failure = `could not fetch from ${redact(remote.url)}:${reason || ' git gave no reason'}`;
  return readCatalog(shared, remote, ok ? undefined : failure);
}

export async function fetchCatalog(
  shared: Checkout,
  signal: AbortSignal,
  known?: Remote,
): Promise<Catalog> {
  const catalog = await tryFetchCatalog(shared, signal, known);
  if (catalog.offline === undefined) return catalog;
  throw new Refusal({ message: catalog.offline, fix: RECONNECT });
}

/** Asks the remote, because the local origin/HEAD does not follow a rename. */
export async function defaultBranch(
  { shared, remote, branches }: Catalog,
  signal: AbortSignal,
): Promise<string | undefined> {
  const output = await git(shared.dir, ['ls-remote', '--symref', '--', remote.name, 'HEAD'], {
    signal,
    reachesRemote: true,
    failure: { message: `could not reach ${redact(remote.url)}`, fix: RECONNECT },
  });
  const named = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(output)?.[1];
  // A bare repository's HEAD often names a branch that was never pushed.
  return named ?? (branches.size === 1 ? [...branches.keys()][0] : undefined);
}

/** Pushes what is named and no more, whatever the user's settings would add. */
export const PUSH = ['push', '--progress', '--no-follow-tags', '--recurse-submodules=no'];
