import { firstFew, Refusal } from '@ws-shared/problems';
import { redact, Transaction, type FileChange } from '@ws-shared/system';
import { moveTo, type PinOptions, type PinResult } from '../pinning/pin.js';
import { readPosition, standStill, type Position } from '../pinning/plan.js';
import { requireIdle } from '../repository/checkout.js';
import { readGitlink } from '../repository/gitlink.js';
import { short } from '../repository/history.js';
import { asJob, type Context, type Job } from '../repository/job.js';
import { abandon } from '../repository/recovery.js';
import { isStable, newestAt, releasesOf } from '../versions/catalog.js';
import { defaultBranch } from '../versions/remote.js';
import { checkRef, resolveRef, tagTarget, type Target } from '../versions/resolve.js';
import { addSubmodule, inspectSite } from './add.js';
import { forgetWritten, writeAndStage } from './files.js';
import { findMove, GITMODULES, remoteHas, setOldTagsAside, startMove } from './move.js';
import { sourceUrl } from './source.js';

export interface SetupOptions extends PinOptions {
  /** Default: what is pinned already, or the newest stable release, or the default branch's tip. */
  pin?: string;
  /** Where a relative path starts. Default: the root. */
  cwd?: string;
  /** The files to write beside the submodule. */
  planFiles?: () => readonly FileChange[];
}

export interface SetupResult {
  url: string;
  /** Whether the submodule is new. */
  added: boolean;
  /** The URL that the submodule came from before, if this run moves it. */
  movedFrom: string | null;
  files: string[];
  /** How the pin moved. Null for the dry run of a new or moving submodule, which fetches nothing. */
  pin: PinResult | null;
}

async function firstTarget({ gitlink, work, catalog }: Position, added: boolean): Promise<Target> {
  const staged = added ? undefined : newestAt(catalog.tags, gitlink.staged);
  // A release staged before this run is the user's choice, but not a prerelease that is merely the
  // tip of the branch that was cloned.
  const isChosen = staged !== undefined && (isStable(staged) || work.branch === undefined);
  const release = isChosen ? staged : releasesOf(catalog.tags).find(isStable);
  return release
    ? tagTarget(catalog, release.tag, release.commit)
    : resolveRef(catalog, gitlink.staged);
}

/** Where a consumer starts whose pin belongs to another repository. */
async function newestRef({ signal }: Job, { catalog }: Position): Promise<string> {
  const release = releasesOf(catalog.tags).find(isStable);
  if (release) return `tags/${release.tag}`;
  const branch = await defaultBranch(catalog, signal);
  if (branch !== undefined) return `heads/${branch}`;
  throw new Refusal({
    message: `${redact(catalog.remote.url)} has no release and no default branch`,
    fix: 'Name a branch or a commit with --pin.',
  });
}

/** Without a ref, a second setup moves nothing: not the pin, nor work in progress beside it. */
async function choose(
  position: Position,
  added: boolean,
  ref?: string,
): Promise<[Position, Target]> {
  const { gitlink, catalog } = position;
  if (ref !== undefined) return [position, await resolveRef(catalog, ref)];
  if (gitlink.committed === undefined) return [position, await firstTarget(position, added)];
  return standStill(position, gitlink.committed);
}

/** Adds the submodule, or moves it to this URL, in one commit with the files that go with it. Can be repeated. */
export async function setup(
  context: Context,
  given: string,
  options: SetupOptions = {},
): Promise<SetupResult> {
  const url = sourceUrl(given, options.cwd ?? context.root);
  if (options.pin !== undefined) checkRef(options.pin);
  return asJob(context, async (job) => {
    const { consumer } = job;
    requireIdle(consumer);
    const added = (await readGitlink(consumer)) === undefined;
    const files = options.planFiles?.() ?? [];
    const move = added ? undefined : await findMove(consumer, url, given);
    const movedFrom = move ? redact(move.from) : null;
    const result = { url, added, movedFrom, files: files.map(({ path }) => path) };
    if (options.dryRun && (added || move?.isRecorded === false)) {
      if (added) await inspectSite(consumer, url);
      return { ...result, pin: null };
    }
    const transaction = Transaction.begin(consumer.dir);
    try {
      if (added) await addSubmodule(job, url, transaction);
      else if (move && !options.dryRun) await startMove(consumer, move, transaction);
      const found = await readPosition(job, url);
      const pinned = found.gitlink.committed ?? found.gitlink.staged;
      const isLost = !added && !(await remoteHas(found.catalog, pinned));
      const startsAnew = isLost && move !== undefined;
      const oldTags = startsAnew ? await setOldTagsAside(found.catalog, options.dryRun) : [];
      const ref = options.pin ?? (startsAnew ? await newestRef(job, found) : undefined);
      const [position, target] = await choose(found, added, ref);
      const alongWith = options.dryRun ? [] : await writeAndStage(job, files, transaction);
      if (move?.isRecorded === false) alongWith.push(GITMODULES);
      const pin = await moveTo(job, position, target, { ...options, alongWith, transaction });
      if (pin.consumerCommit === null) {
        transaction.finish();
      } else {
        transaction.keep();
        forgetWritten(consumer);
      }
      if (oldTags.length > 0)
        job.notify(`The old repository's tags are now under "previous/": ${firstFew(oldTags)}.`);
      if (isLost && pin.commit === pinned)
        job.notify(`The remote lacks the pinned commit ${short(pinned)}. Push it, or add --pin.`);
      // A URL that changed earlier, for the same history, is no news.
      return { ...result, movedFrom: move?.isRecorded && !isLost ? null : movedFrom, pin };
    } catch (error) {
      await abandon(transaction, consumer);
      throw error;
    }
  });
}
