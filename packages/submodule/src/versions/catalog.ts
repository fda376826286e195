import { git, lines } from '@ws-shared/system/git';
import type SemVer from 'semver/classes/semver.js';
import parse from 'semver/functions/parse.js';
import type { Checkout } from '../repository/checkout.js';
import { countCommits, short } from '../repository/history.js';
import type { Remote } from '../repository/remotes.js';

/** Our copy of the remote's tags. Kept apart, it can follow the remote and overwrite no local tag. */
export const REMOTE_TAGS = 'refs/ws-shared/tags/';

export interface Release {
  tag: string;
  commit: string;
  version: SemVer;
}

/** The shared repository's tags and branches. Each map gives a commit by name. */
export interface Catalog {
  shared: Checkout;
  remote: Remote;
  tags: Map<string, string>;
  localTags: Map<string, string>;
  branches: Map<string, string>;
  /** Why the remote could not be asked. The rest is then what was known before. */
  offline?: string;
}

export function parseVersion(text: string): SemVer | undefined {
  return (/^v?\d\S*$/.test(text) && parse(text)) || undefined;
}

export async function readCatalog(
  shared: Checkout,
  remote: Remote,
  offline?: string,
): Promise<Catalog> {
  const prefixes = [REMOTE_TAGS, 'refs/tags/', `refs/remotes/${remote.name}/`];
  const format = '--format=%(refname) %(objecttype) %(objectname) %(*objecttype) %(*objectname)';
  const refs = lines(await git(shared.dir, ['for-each-ref', format, ...prefixes]));
  const [tags, localTags, branches] = prefixes.map((prefix) => {
    const commits = new Map<string, string>();
    for (const ref of refs.filter((line) => line.startsWith(prefix))) {
      const name = ref.slice(prefix.length, ref.indexOf(' '));
      const commit = / commit (\w+)/.exec(ref)?.[1];
      if (commit !== undefined && name !== 'HEAD') commits.set(name, commit);
    }
    return commits;
  }) as [Map<string, string>, Map<string, string>, Map<string, string>];
  const known = offline === undefined ? tags : new Map([...localTags, ...tags]);
  return { shared, remote, tags: known, localTags, branches, offline };
}

/** The tags that are versions, newest first. */
export function releasesOf(tags: Iterable<[string, string]>): Release[] {
  return [...tags]
    .flatMap(([tag, commit]) => {
      const version = parseVersion(tag);
      return version ? [{ tag, commit, version }] : [];
    })
    .sort((a, b) => b.version.compare(a.version) || b.tag.localeCompare(a.tag));
}

export function isStable({ version }: Release): boolean {
  return version.prerelease.length === 0;
}

export function newestAt(tags: Catalog['tags'], commit: string): Release | undefined {
  return releasesOf([...tags].filter(([, tagged]) => tagged === commit))[0];
}

/** The newest release at a commit. A tag that the remote has since moved or deleted still counts. */
export function releaseAt({ tags, localTags }: Catalog, commit: string): Release | undefined {
  return newestAt(tags, commit) ?? newestAt(localTags, commit);
}

/** The highest release that any of the commits builds on. */
export async function lastReleaseBefore(
  catalog: Catalog,
  ...commits: string[]
): Promise<Release | undefined> {
  const args = ['for-each-ref', ...commits.map((commit) => `--merged=${commit}`)];
  const refs = await git(catalog.shared.dir, [...args, '--format=%(refname)', REMOTE_TAGS]);
  const merged = new Set(lines(refs));
  return releasesOf(catalog.tags).find(({ tag }) => merged.has(REMOTE_TAGS + tag));
}

export function versionName(catalog: Catalog, commit: string): string {
  return releaseAt(catalog, commit)?.tag ?? short(commit);
}

/** How many commits up to this one are on no branch or tag of the remote. */
export async function countUnpushed(catalog: Catalog, commit: string): Promise<number> {
  const { shared, remote, tags, branches, offline } = catalog;
  if ([...tags.values(), ...branches.values()].includes(commit)) return 0;
  const published = [`--remotes=${remote.name}`, `--glob=${REMOTE_TAGS}*`];
  if (offline !== undefined) published.push('--tags');
  return countCommits(shared.dir, commit, '--not', ...published);
}
