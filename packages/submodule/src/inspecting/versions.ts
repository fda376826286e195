import { printable } from '@ws-shared/system';
import { askGit, git, lines } from '@ws-shared/system/git';
import { requireSubmodule } from '../repository/initialise.js';
import { asJob, type Context } from '../repository/job.js';
import { releasesOf, type Release } from '../versions/catalog.js';
import { changelogAt, type Notes } from '../versions/changelog.js';
import { checkRemote } from '../versions/reach.js';
import { tryFetchCatalog } from '../versions/remote.js';

const RECENT = 10;

export interface Version {
  version: string;
  commit: string;
  /** The release's date, in ISO 8601. */
  date: string;
  /** The release's age in words, such as "3 weeks ago". */
  age: string;
  subject: string;
  author: string;
  /** Whether the consumer pins it. */
  current: boolean;
  /** Whether the pin lacks it, and lacks every higher version too. */
  newer: boolean;
  changelog: Notes | null;
}

export interface VersionList {
  /** The releases, newest first. */
  versions: Version[];
  total: number;
  offline: boolean;
}

/** A release's changelog holds the older ones too, except for backports, so few are read. */
async function readNotes(dir: string, releases: Release[]): Promise<Map<string, Notes>> {
  const known = new Map<string, Notes>();
  for (const { version, commit } of releases) {
    if (known.has(version.version)) continue;
    for (const notes of await changelogAt(dir, commit)) {
      if (!known.has(notes.version)) known.set(notes.version, notes);
    }
  }
  return known;
}

/** The recent releases and the current one, or all of them. */
export function listVersions(context: Context, { all = false } = {}): Promise<VersionList> {
  return asJob(context, async (job) => {
    const { shared, gitlink } = await requireSubmodule(job);
    await checkRemote(job, shared);
    const catalog = await tryFetchCatalog(shared, job.signal);
    if (catalog.offline) job.notify(`Offline, so this is local knowledge; ${catalog.offline}`);
    const pinned = gitlink.committed ?? gitlink.staged;
    const releases = releasesOf(catalog.tags);
    const shown = releases.filter(
      ({ commit }, place) => all || place < RECENT || commit === pinned,
    );

    const log = [
      'log',
      '--no-walk',
      '--no-show-signature',
      '--format=%H%x00%cI%x00%cr%x00%an%x00%s',
    ];
    const output = await git(shared.dir, [...log, 'HEAD', ...shown.map((r) => r.commit), '--']);
    const details = new Map(lines(output).map((line) => [line.split('\0')[0], line.split('\0')]));
    const notes = await readNotes(shared.dir, shown);
    const held = await askGit(shared.dir, 'rev-list', pinned, '--');
    const reached = shown.findIndex(({ commit }) => held?.includes(commit));
    const versions = shown.map(({ tag, commit, version }, place) => {
      const [, date = '', age = '', author = '', subject = ''] = details.get(commit) ?? [];
      const texts = { subject: printable(subject), author: printable(author) };
      return {
        version: tag,
        commit,
        date,
        age,
        ...texts,
        current: commit === pinned,
        newer: reached < 0 || place < reached,
        changelog: notes.get(version.version) ?? null,
      };
    });
    return { versions, total: releases.length, offline: catalog.offline !== undefined };
  });
}
