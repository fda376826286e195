import { join } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { counted, Refusal } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import { lines, tryGit } from '@ws-shared/system/git';
import {
  describeEdits,
  findSubmodule,
  isInitialised,
  readWork,
  requireIdle,
  type WorkState,
} from '../repository/checkout.js';
import { requireGitlink, type Gitlink } from '../repository/gitlink.js';
import { short } from '../repository/history.js';
import { requireSubmodule } from '../repository/initialise.js';
import type { Job } from '../repository/job.js';
import { countUnpushed, versionName, type Catalog } from '../versions/catalog.js';
import { changelogBetween, type ChangelogEntry } from '../versions/changelog.js';
import { asNote, checkRemote, mixedProtocols } from '../versions/reach.js';
import { fetchCatalog } from '../versions/remote.js';
import type { Target } from '../versions/resolve.js';

/** Where things stand, with fresh word from the remote. */
export interface Position {
  gitlink: Gitlink;
  work: WorkState;
  catalog: Catalog;
}

export interface Change {
  commit: string;
  subject: string;
  /** True for a commit that the old version has and the new one lacks. */
  removed: boolean;
}

export interface PinPlan {
  /** The committed pin. Absent when the submodule is new. */
  from?: Target;
  to: Target;
  /** The commits gained and given up, newest first. Absent when the clone lacks the old commit. */
  changes?: Change[];
  changelog: ChangelogEntry[];
  /** A branch to make first, for a pinned commit that only this clone has. */
  rescueBranch?: string;
}

/** Starts the fetch as early as it can, and reads the rest while that runs. */
export async function readPosition(job: Job, givenUrl?: string): Promise<Position> {
  const { consumer, signal } = job;
  requireIdle(consumer);
  const [found, { url, remote } = {}] = isInitialised(consumer.dir)
    ? await Promise.all([
        findSubmodule(consumer.dir),
        checkRemote(job, { dir: join(consumer.dir, SUBMODULE_PATH) }),
      ])
    : [];
  const shared = found ?? (await requireSubmodule(job, givenUrl)).shared;
  requireIdle(shared);
  const mixed = await mixedProtocols(consumer.dir, url);
  if (mixed) job.notify(asNote(mixed));

  const fetching = fetchCatalog(shared, signal, remote);
  const reading = Promise.all([requireGitlink(consumer), readWork(shared)]);
  // No git outlives the lock, and a local fault is reported before the remote's.
  await Promise.allSettled([fetching, reading]);
  const [gitlink, work] = await reading;
  return { gitlink, work, catalog: await fetching };
}

/** The position and target of a move that leaves the pin, the index and the checkout alone. */
export function standStill({ work, catalog }: Position, commit: string): [Position, Target] {
  const gitlink = { committed: commit, staged: commit };
  return [
    { catalog, gitlink, work: { ...work, head: commit } },
    { commit, label: versionName(catalog, commit) },
  ];
}

async function changesBetween(dir: string, from: string, to: string): Promise<PinPlan['changes']> {
  if (from === to) return [];
  const { ok, stdout } = await tryGit(dir, [
    'rev-list',
    '--left-right',
    '--no-merges',
    '--pretty=oneline',
    `${from}...${to}`,
    '--',
  ]);
  if (!ok) return undefined;
  return lines(stdout).map((line) => {
    const [, side, commit = '', subject = ''] = /^([<>])(\w+) ?(.*)$/s.exec(line) ?? [];
    return { commit, subject: printable(subject), removed: side === '<' };
  });
}

/** Refuses a move that would leave work behind or validate files that nobody else will get. */
export async function planPin({ gitlink, work, catalog }: Position, to: Target): Promise<PinPlan> {
  const { shared } = catalog;
  const { committed } = gitlink;
  const from = committed
    ? { commit: committed, label: versionName(catalog, committed) }
    : undefined;
  if (work.head === to.commit && committed === to.commit) {
    return { from, to, changes: [], changelog: [] };
  }

  const [unpushed, changes, changelog] = await Promise.all([
    countUnpushed(catalog, work.head),
    committed ? changesBetween(shared.dir, committed, to.commit) : undefined,
    committed ? changelogBetween(shared.dir, committed, to.commit) : [],
  ]);
  const problems = [];
  if (work.edits.length > 0) {
    problems.push({
      message: describeEdits(shared, work.edits),
      fix: `Commit them with "ws-shared dev commit -m <text>", or set them aside with "${shared.gitCommand} stash --include-untracked".`,
    });
  }
  // A pin that the remote has lost must not block the move to one that it has.
  if (unpushed > 0 && work.head !== committed) {
    const keep = work.branch ? '' : `"${shared.gitCommand} branch <name>" and `;
    problems.push({
      message: `${shared.name} has ${counted(unpushed, 'unpushed commit')}`,
      fix: `Push with "ws-shared dev push", or set the work aside with ${keep}"git submodule update".`,
    });
  }
  if (problems.length > 0) throw new Refusal(problems);
  const stranded = unpushed > 0 && work.branch === undefined;
  const rescueBranch = stranded ? `ws-shared/kept-${short(work.head)}` : undefined;
  return { from, to, changes, changelog: changes ? changelog : [], rescueBranch };
}
