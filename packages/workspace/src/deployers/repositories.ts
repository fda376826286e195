// Which folder a git URL stands for.
import { join } from 'node:path';
import { cached, groupBy } from '@ws-shared/collections';
import { remoteUrls } from '../cache/probes.js';
import { checkoutFolder, type Repository } from '../repository.js';
import { fixedPart } from './reader.js';
import type { DeployerFile } from './scan.js';

/** The same for each spelling: any scheme, user, port or letter case, with `.git` or without. */
export function normaliseUrl(url: string): string {
  return url
    .trim()
    .toLowerCase()
    .replace(
      /^[a-z+]+:\/\/(?:[^/@]*@)?([^/:]*)(?::\d+)?|^(?:[^/@]*@)?([^/:]+):\/?/,
      (_, host?: string, sshHost?: string) => host ?? `${sshHost}/`,
    )
    .replace(/\/+$/, '')
    .replace(/\.git$/, '');
}

export type FindRepository = (url: string, paths?: readonly string[]) => string | undefined;

/** Observes `.git/config` where it can, so that the next run need not start git to see a change. */
async function remotesOf({ origin, memory: { observer } }: Repository): Promise<string[]> {
  const settings = observer.file(join(origin, '.git/config'));
  // A worktree's settings are elsewhere.
  if (settings.type !== 'file') return observer.ask('remoteUrls', origin);
  const urls = await remoteUrls(origin);
  // git may refuse a clone for now, as it does one that another user owns.
  const hasFailed = urls.length === 0 && settings.text.includes('[remote ');
  return hasFailed ? observer.ask('remoteUrls', origin) : urls;
}

export async function repositoryFinder(
  repo: Repository,
  scanned: readonly DeployerFile[],
): Promise<FindRepository> {
  const remotes = [repo.origin, ...(await remotesOf(repo))];
  const known = new Map([
    ...remotes.map((url) => [normaliseUrl(url), '.'] as const),
    ...(repo.config.repositories ?? []).map(
      ({ url, path }) => [normaliseUrl(url), checkoutFolder(path)] as const,
    ),
  ]);
  const named = groupBy(
    scanned.flatMap(({ targets }) => targets),
    ({ url = '' }) => normaliseUrl(url),
  );
  const exists = (path: string): boolean => repo.graph.disk.at(path).type !== 'missing';
  /** Every repository has a `.`, so that is no evidence. */
  const isMostlyHere = (paths: readonly string[]): boolean | undefined => {
    const distinct = [...new Set(paths)].filter((path) => path !== '.');
    return distinct.length === 0 ? undefined : 2 * distinct.filter(exists).length > distinct.length;
  };
  const verdicts = new Map<string, boolean | undefined>();
  return (url, paths = []) => {
    const address = normaliseUrl(url);
    const folder = known.get(address);
    if (folder !== undefined) return exists(folder) ? folder : undefined;
    const verdict = cached(verdicts, address, () =>
      isMostlyHere(named.get(address)?.map(({ path }) => path) ?? []),
    );
    return (verdict ?? isMostlyHere(paths.map(fixedPart))) ? '.' : undefined;
  };
}
