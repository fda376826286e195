import { nearest, Refusal, UsageError } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { findCommit, short } from '../repository/history.js';
import { countUnpushed, newestAt, releasesOf, type Catalog } from './catalog.js';

/** A commit that the remote has, and what to call it. */
export interface Target {
  commit: string;
  label: string;
}

export function checkRef(ref: string): void {
  if (ref.trim() !== '' && !ref.startsWith('-') && !/\p{Cc}/u.test(ref)) return;
  throw new UsageError({
    message: `"${printable(ref)}" cannot name a version`,
    fix: 'Give a tag, a semver range, a branch or a commit, such as v1.3.0.',
  });
}

export function tagTarget(catalog: Catalog, tag: string, commit: string): Target {
  const known = catalog.localTags.get(tag) ?? commit;
  if (known === commit) return { commit, label: tag };
  throw new Refusal({
    message: `the tag ${tag} was moved on the remote: it was ${short(known)} and is now ${short(commit)}`,
    fix: `If that was meant, run "${catalog.shared.gitCommand} tag --delete ${tag}" and try again. Otherwise pin a commit.`,
  });
}

export function branchTarget(branch: string, commit: string): Target {
  return { commit, label: `${branch} (${short(commit)})` };
}

function byName(catalog: Catalog, ref: string): Target | undefined {
  const { tags, branches, remote } = catalog;
  const tag = [ref, `v${ref}`, ref.replace(/^(refs\/)?tags\//, '')].find(
    // `v` + `alues` is not what a user means by "alues".
    (name) => tags.has(name) && (name !== `v${ref}` || /^\d/.test(ref)),
  );
  const branch = [
    ref,
    ref.replace(/^(refs\/)?heads\//, ''),
    ref.startsWith(`${remote.name}/`) ? ref.slice(remote.name.length + 1) : ref,
  ].find((name) => branches.has(name));
  const [tagged, tip] = [tag && tags.get(tag), branch && branches.get(branch)];
  if (tagged && tip && tagged !== tip) {
    throw new Refusal({
      message: `"${ref}" is both a tag and a branch, at different commits`,
      fix: `Say which you mean: tags/${tag} or heads/${branch}.`,
    });
  }
  if (tag && tagged) return tagTarget(catalog, tag, tagged);
  return branch && tip ? branchTarget(branch, tip) : undefined;
}

async function byCommit(catalog: Catalog, ref: string): Promise<Target | undefined> {
  if (!/^([0-9a-fA-F]{4,64}|HEAD)$/.test(ref)) return undefined;
  const commit = await findCommit(catalog.shared.dir, ref);
  // Git would also take a local branch whose name happens to be hexadecimal.
  if (commit === undefined || !(ref === 'HEAD' || commit.startsWith(ref.toLowerCase()))) {
    return undefined;
  }
  if ((await countUnpushed(catalog, commit)) === 0) {
    return { commit, label: newestAt(catalog.tags, commit)?.tag ?? short(commit) };
  }
  throw new Refusal({
    message: `the commit ${short(commit)} is on no branch or tag of the remote, so nobody else could fetch it`,
    fix: 'Push it with "ws-shared dev push" first.',
  });
}

function byRange(catalog: Catalog, ref: string): Target | undefined {
  if (validRange(ref) === null) return undefined;
  const release = releasesOf(catalog.tags).find(({ version }) => satisfies(version, ref));
  return release && tagTarget(catalog, release.tag, release.commit);
}

function unknownRef({ tags, localTags, branches, shared, remote }: Catalog, ref: string): Refusal {
  const local = [ref, `v${ref}`].find((name) => localTags.has(name));
  if (local !== undefined) {
    return new Refusal({
      message: `the tag ${local} exists here but not on the remote`,
      fix: `Pin a published version, or push it with "${shared.gitCommand} push ${remote.name} tag ${local}".`,
    });
  }
  const guess = nearest(ref, [...releasesOf(tags).map(({ tag }) => tag), ...branches.keys()]);
  const someBranches = [...branches.keys()].slice(0, 5).join(', ');
  const hint = guess ? `Did you mean "${guess}"?` : `Its branches include ${someBranches}.`;
  return new Refusal({
    message: `the remote has no tag, release, branch or commit that matches "${printable(ref)}"`,
    fix: `${hint} "ws-shared list-versions" shows the releases.`,
  });
}

/** Reads a ref as a tag or a branch, then as a commit, then as a semver range. */
export async function resolveRef(catalog: Catalog, ref: string): Promise<Target> {
  const target = byName(catalog, ref) ?? (await byCommit(catalog, ref)) ?? byRange(catalog, ref);
  if (target === undefined) throw unknownRef(catalog, ref);
  return target;
}
