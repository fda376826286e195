// What git knows of the revisions that deployers name.
import { posix } from 'node:path';
import { field } from '@ws-shared/manifests';
import { printable } from '@ws-shared/system';
import type { Repository } from '../repository.js';

/** The keys of a GitRepository's `ref`, the one that wins first. */
const FLUX_REFS = ['commit', 'name', 'semver', 'tag', 'branch'];
const COMMIT = /^[\da-f]{7,64}$/;
const VERSION = /(?:^|[-/])v?\d+(?:\.|$)|[*<>=^~]/;

/** The revision that the `spec` of a Flux GitRepository names, and its key under `ref`. */
export function fluxRevision(spec: unknown): { key?: string; revision?: string } {
  const key = FLUX_REFS.find((one) => field(spec, 'ref', one));
  return { key, revision: key && String(field(spec, 'ref', key)) };
}

const shortName = (ref: string): string =>
  ref.replace(/^refs\/(?:heads|tags|remotes\/[^/]+)\//, '');

/** Empty unless the clone has the revision as a tag or a commit. */
function pathsAt({ engine }: Repository, clone: string, revision: string): Promise<string[]> {
  const name = COMMIT.test(revision) ? revision : `refs/tags/${shortName(revision)}`;
  return engine.observer.ask('pathsAt', JSON.stringify([clone, name]));
}

async function hasRef({ engine }: Repository, clone: string, revision: string): Promise<boolean> {
  const refs = await engine.observer.ask('refNames', clone);
  return refs.some((ref) => ref === revision || shortName(ref) === shortName(revision));
}

/** Whether the clone has a branch, tag or commit of that name. */
export async function isKnownRevision(repo: Repository, revision: string): Promise<boolean> {
  if (revision === 'HEAD' || (await hasRef(repo, '.', revision))) return true;
  return COMMIT.test(revision) && (await pathsAt(repo, '.', revision)).length > 0;
}

/**
 * A deployer that is pinned to a tag or a commit still finds a path that the working tree has lost.
 * This gives the reason why such a path is not checked. A branch follows the working tree instead.
 */
export async function pinnedPathReason(
  repo: Repository,
  root: string,
  revision: string | undefined,
  path: string,
): Promise<string | undefined> {
  const { disk } = repo.graph;
  if (!revision || revision === 'HEAD' || disk.at(path).type !== 'missing') return undefined;
  const clone = disk.real(root);
  const paths = await pathsAt(repo, clone, revision);
  const shown = printable(revision);
  if (paths.length > 0) {
    const isThere = paths.includes(posix.normalize(path.slice(root === '.' ? 0 : root.length + 1)));
    return isThere ? `${path} is only in ${shown}, which its deployer is pinned to` : undefined;
  }
  // The shallow clone of a CI job has no tags.
  const looksPinned = COMMIT.test(revision) || VERSION.test(revision);
  return looksPinned && !(await hasRef(repo, clone, revision))
    ? `${path} is not in the working tree, and this clone lacks ${shown}, which its deployer is pinned to`
    : undefined;
}
