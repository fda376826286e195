// The deployers that a kustomization leaves out, and what only they lead to.
import { posix } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import { foldersAbove, type Repository } from '../repository.js';
import type { Unit } from '../unit.js';
import type { SetAside } from './deployment.js';
import { notApplied } from './guesses.js';
import type { DeployerFile } from './scan.js';

/** The files and folders that kustomizations list only in comments. */
function commentedOut({ graph, disk }: Repository, folders: readonly string[]): Set<string> {
  return new Set(
    folders.flatMap((folder) => {
      const { file, inputs, edges } = graph.node(folder);
      const listed = [...inputs, ...edges].map(({ path }) => path);
      return [...disk.text(file).matchAll(/^\s*#[\s#]*- +["']?([\w./-]+)/gm)]
        .map(([, entry = '']) => posix.join(folder, entry).replace(/\/$/, ''))
        .filter((path) => path !== '.' && !listed.some((one) => isWithin(one, path)));
    }),
  );
}

export const isUnder = (path: string, folders: ReadonlySet<string>): boolean =>
  foldersAbove(path).some((folder) => folders.has(folder));

/** Whether the file deploys only folders below its own, as the Kustomization of one application does. */
function deploysOwnFolder({ file, targets }: DeployerFile): boolean {
  const own = `/${posix.basename(posix.dirname(file))}/`;
  return targets.length > 0 && targets.every(({ path }) => `/${path}`.includes(own));
}

/** `apps/web/shop/ks.yaml` and `apps/media/blog/ks.yaml` have one pattern, since applications are often grouped. */
const patternOf = (file: string): string => posix.join(file, '../../../*/*', posix.basename(file));

/** Tells why a file, an overlay or a chart was switched off on purpose, if it was. */
export function switchFinder(
  repo: Repository,
  folders: readonly string[],
  listed: readonly DeployerFile[],
  unlisted: readonly DeployerFile[],
  isNamedRoot: (path: string) => boolean,
): (candidate: Pick<Unit, 'source' | 'path'>) => SetAside | undefined {
  const comments = commentedOut(repo, folders);
  const isCommentedOut = (path: string): boolean => comments.has(path) || isUnder(path, comments);
  // Where a kustomization lists deployers, one that it does not list was left out on purpose.
  const withListedDeployers = new Set(
    listed.filter(({ flaw }) => flaw !== 'unreadable').map(({ file }) => posix.dirname(file)),
  );
  // An overlay picks the applications of its cluster from a common folder, and leaves the rest unlisted.
  const picked = new Set(
    listed
      .filter((one) => deploysOwnFolder(one) && !repo.graph.has(posix.dirname(one.file)))
      .map(({ file }) => patternOf(file)),
  );
  const passedOver = new Set(
    unlisted.flatMap((one) =>
      deploysOwnFolder(one) && picked.has(patternOf(one.file)) ? one.file : [],
    ),
  );
  const abandoned = new Set(
    unlisted
      .filter(({ file }) => !isNamedRoot(file))
      .filter(({ file }) => isCommentedOut(file) || isUnder(file, withListedDeployers))
      .flatMap(({ targets }) => targets.map(({ path }) => path)),
  );
  return ({ source, path }) => {
    if (isCommentedOut(path)) return notApplied(path, 'a kustomization has it commented out');
    const isFile = source.kind === 'manifest';
    const folder = isFile ? posix.dirname(path) : path;
    if (isFile && (repo.graph.has(folder) || isUnder(path, withListedDeployers)))
      return notApplied(path, 'a kustomization beside or above it does not list it');
    if (passedOver.has(path))
      return notApplied(
        path,
        'a kustomization lists its namesakes in other applications, but not it',
      );
    if (abandoned.has(path) || abandoned.has(folder))
      return notApplied(path, 'only a deployer that is switched off leads to it');
    return undefined;
  };
}
