// Which folder a git URL stands for.
import { posix } from 'node:path';
import { groupBy } from '@ws-shared/collections';
import { CONFIG_FILE } from '@ws-shared/layout';
import { printable } from '@ws-shared/system';
import { yamlFiles } from '../graph/discover.js';
import { checkoutFolder, type Repository } from '../repository.js';
import type { SetAside } from './deployment.js';
import { fixedPart } from './reader.js';
import type { DeployerFile } from './scan.js';

/** A URL without what its spellings differ in: the scheme, user, port, letter case and `.git`. */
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

const LOCAL_URL = /\b(?:repoURL|url)["']?: *["']?(?:\/|file:)/;

export type FindRepository = (url: string, paths?: readonly string[]) => string | undefined;

/** The folder of each remote and each entry of `repositories`, by its normal URL. Null if it has none. */
export async function knownRepositories(repo: Repository): Promise<Map<string, string | null>> {
  const { observer } = repo.engine;
  // Only a result that may name the clone by its folder has to depend on where that is.
  const namesFolders = yamlFiles(repo.files).some(repo.disk.matcher(LOCAL_URL));
  const own = namesFolders ? [await observer.ask('root')] : [];
  const remotes = [...own, ...(await observer.ask('remoteUrls'))];
  return new Map([
    ...remotes.map((url) => [normaliseUrl(url), '.'] as const),
    ...(repo.config.repositories ?? []).map(
      ({ url, path, external }) =>
        [normaliseUrl(url), external ? null : checkoutFolder(path)] as const,
    ),
  ]);
}

/** Whether most of the paths pass a test. Every repository has a `.`, so that is no evidence. */
function holdsForMost(
  paths: readonly string[],
  test: (path: string) => boolean,
): boolean | undefined {
  const distinct = [...new Set(paths)].filter((path) => path !== '.');
  return distinct.length === 0 ? undefined : 2 * distinct.filter(test).length > distinct.length;
}

/** `guesses` grows as `find` meets URLs that only look like this repository's. */
export async function repositoryFinder(
  repo: Repository,
  scanned: readonly DeployerFile[],
): Promise<{ find: FindRepository; guesses: Map<string, SetAside> }> {
  const known = await knownRepositories(repo);
  const named = groupBy(
    scanned.flatMap(({ targets }) => targets),
    ({ url = '' }) => normaliseUrl(url),
  );
  const exists = (path: string): boolean => repo.graph.disk.at(path).type !== 'missing';
  // A fork or a mirror keeps the repository's name.
  const ownNames = new Set(
    [...known].flatMap(([address, folder]) => (folder === '.' ? posix.basename(address) : [])),
  );
  const hasOwnName = (address: string): boolean => ownNames.has(posix.basename(address));
  const ownPaths = new Set(
    [...named].flatMap(([address, targets]) =>
      hasOwnName(address) && (known.get(address) === '.' || !known.has(address))
        ? targets.map(({ path }) => path)
        : [],
    ),
  );

  const guesses = new Map<string, SetAside>();
  const verdicts = new Map<string, boolean>();
  const isThisRepository = (url: string, address: string, asked: readonly string[]): boolean => {
    const targets = named.get(address) ?? [];
    const written = targets.map(({ path }) => path).filter((path) => path !== '.');
    const paths = written.length > 0 ? written : asked.map(fixedPart);
    const looksAlike = holdsForMost(paths, exists) === true;
    // Nobody deploys the same folders from one repository under two names.
    const isTwin =
      !hasOwnName(address) &&
      holdsForMost(paths.filter(exists), (path) => ownPaths.has(path)) === true;
    if (looksAlike) {
      const reason = isTwin
        ? `it is taken to be another repository, since this one deploys the same paths under its own URL; if it is this one, list it under repositories in ${CONFIG_FILE}`
        : `it is taken to be this repository, since most of its paths are here; if it is another, list it under repositories in ${CONFIG_FILE} with "external: true"`;
      guesses.set(address, { path: printable(url), reason });
    }
    if (written.length > 0) verdicts.set(address, looksAlike && !isTwin);
    return looksAlike && !isTwin;
  };
  const find: FindRepository = (url, paths = []) => {
    const address = normaliseUrl(url);
    const folder = known.get(address);
    if (folder !== undefined) return folder !== null && exists(folder) ? folder : undefined;
    return (verdicts.get(address) ?? isThisRepository(url, address, paths)) ? '.' : undefined;
  };
  return { find, guesses };
}
