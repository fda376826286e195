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

/** Looking at the file again is cheaper than asking git again. A worktree's is elsewhere. */
function remotesOf({ origin, memory: { observer } }: Repository): Promise<string[]> {
  const hasOwnSettings = observer.file(join(origin, '.git/config')).type === 'file';
  return hasOwnSettings ? remoteUrls(origin) : observer.ask('remoteUrls', origin);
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
