// Whether others, Argo CD among them, will get the same shared files as this clone does.
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { firstFew, Refusal, type Problem } from '@ws-shared/problems';
import { printable, redact } from '@ws-shared/system';
import { askGit, lines } from '@ws-shared/system/git';
import { declaredUrl } from '../repository/gitlink.js';
import { short } from '../repository/history.js';
import type { Job } from '../repository/job.js';
import {
  absoluteUrl,
  findRemote,
  isLocalUrl,
  sameRepository,
  type Remote,
} from '../repository/remotes.js';
import { REMOTE_TAGS, type Catalog } from './catalog.js';

/** Branches that teams keep, besides the default one. */
const LASTING_BRANCH =
  /^(?:main|master|trunk|develop|(?:release|stable|maint)\w*(?:[/-].*)?|v?\d[\d.x]*)$/;

/** `branches` are those that hold the commit, which no tag does. */
export function throwawayProblem(
  commit: string,
  branches: readonly string[],
  defaultBranch?: string,
): Problem | undefined {
  const lasts = (name: string): boolean => name === defaultBranch || LASTING_BRANCH.test(name);
  if (branches.length === 0 || branches.some(lasts)) return undefined;
  return {
    message: `the pinned commit ${short(commit)} is only on ${printable(firstFew(branches))}, and no clone or sync will find it once that is squashed or deleted`,
    fix: 'Pin a release, or a commit of the default branch, before you merge.',
  };
}

export async function throwawayPin(catalog: Catalog, commit: string): Promise<Problem | undefined> {
  const { shared, remote, tags } = catalog;
  if ([...tags.values()].includes(commit)) return undefined;
  const prefix = `refs/remotes/${remote.name}/`;
  const tagHomes = catalog.offline === undefined ? [REMOTE_TAGS] : [REMOTE_TAGS, 'refs/tags/'];
  const query = ['for-each-ref', `--contains=${commit}`, '--format=%(refname)', prefix];
  const holders = lines((await askGit(shared.dir, ...query, ...tagHomes)) ?? '');
  if (holders.some((ref) => !ref.startsWith(prefix))) return undefined;
  // The remote's HEAD stands for its default branch.
  return throwawayProblem(
    commit,
    holders.map((ref) => ref.slice(prefix.length)),
    'HEAD',
  );
}

/** Argo CD lends a submodule the credentials of its repository, and a token is no SSH key. */
export async function mixedProtocols(root: string, url?: string): Promise<Problem | undefined> {
  const isSsh =
    url !== undefined && !isLocalUrl(url) && /^(?:(?:git\+)?ssh:|[^/]*:(?!\/\/))/.test(url);
  if (!isSsh || !/^https?:/i.test((await findRemote({ dir: root }))?.url ?? '')) return undefined;
  return {
    message: `this repository is fetched over HTTPS but ${SUBMODULE_PATH} over SSH, for which Argo CD may have no key`,
    fix: `Give it an HTTPS or a relative URL: "git submodule set-url ${SUBMODULE_PATH} <url>".`,
  };
}

/** A checkout keeps the URL that it was cloned with, whatever .gitmodules says later. */
export async function otherRemote(
  root: string,
  url: string | undefined,
  remote: Remote | undefined,
): Promise<Problem | undefined> {
  if (url === undefined || remote === undefined) return undefined;
  if (sameRepository(await absoluteUrl(root, url), remote.url)) return undefined;
  return {
    message: `${SUBMODULE_PATH} fetches from ${redact(remote.url)}, but .gitmodules names ${redact(url)}`,
    fix: 'Unless that is a mirror, run "git submodule sync".',
  };
}

async function wasDeclared(root: string, { url }: Remote): Promise<boolean> {
  const commits = await askGit(root, 'rev-list', '--max-count=20', 'HEAD', '--', '.gitmodules');
  for (const commit of lines(commits ?? '')) {
    const earlier = await declaredUrl(root, commit);
    if (earlier && sameRepository(await absoluteUrl(root, earlier), url)) return true;
  }
  return false;
}

/** Refuses a remote that .gitmodules has left behind. Any other may be the user's own mirror. */
export async function checkRemote(
  { consumer, notify }: Job,
  shared: { dir: string },
): Promise<{ url?: string; remote?: Remote }> {
  const [url, remote] = await Promise.all([declaredUrl(consumer.dir), findRemote(shared)]);
  const problem = await otherRemote(consumer.dir, url, remote);
  if (problem && remote && (await wasDeclared(consumer.dir, remote))) {
    throw new Refusal({ ...problem, fix: 'Run "git submodule sync", then run the command again.' });
  }
  if (problem) notify(asNote(problem));
  return { url, remote };
}

export function asNote({ message, fix }: Problem): string {
  return `${message}. ${fix}`;
}
