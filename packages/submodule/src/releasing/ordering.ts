import type { Problem } from '@ws-shared/problems';
import type SemVer from 'semver/classes/semver.js';
import { contains } from '../repository/history.js';
import { isStable, releasesOf, type Catalog, type Release } from '../versions/catalog.js';

function sameMinor(a: SemVer, b: SemVer): boolean {
  return a.major === b.major && a.minor === b.minor;
}

/**
 * The release that a new version would fall below. A version's line is its major, except for a
 * backport: a further patch of a released minor, on a commit that lacks the later releases.
 */
async function higherInLine(
  catalog: Catalog,
  version: SemVer,
  head: string,
): Promise<Release | undefined> {
  const releases = releasesOf(catalog.tags).filter((r) => r.version.major === version.major);
  const higher = releases.filter(
    (release) =>
      release.version.compare(version) > 0 &&
      (isStable(release) || release.version.compareMain(version) === 0),
  );
  const inMinor = higher.find((release) => sameMinor(release.version, version));
  const next = higher.at(-1);
  if (inMinor || next === undefined) return inMinor;
  const isBackport =
    releases.some((release) => sameMinor(release.version, version)) &&
    !(await contains(catalog.shared.dir, head, next.commit));
  return isBackport ? undefined : higher[0];
}

export async function orderingProblems(
  catalog: Catalog,
  version: SemVer,
  head: string,
): Promise<Problem[]> {
  const existing = (tags: Catalog['tags']): string | undefined =>
    releasesOf(tags).find((release) => release.version.compare(version) === 0)?.tag;
  const [published, local] = [existing(catalog.tags), existing(catalog.localTags)];
  if (published) {
    const fix = 'A release never moves: choose a higher version.';
    return [{ message: `${published} already exists`, fix }];
  }
  if (local) {
    const fix = `Delete it with "${catalog.shared.gitCommand} tag --delete ${local}", then try again.`;
    return [{ message: `${local} already exists here, though not on the remote`, fix }];
  }
  const higher = await higherInLine(catalog, version, head);
  if (higher === undefined) return [];
  const message = `v${version.version} is lower than ${higher.tag}, the latest of its line`;
  return [{ message, fix: `Choose a version above ${higher.tag}.` }];
}
