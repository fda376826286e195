import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { redact, Transaction, type FileChange } from '@ws-shared/system';
import { tryGit } from '@ws-shared/system/git';
import { moveTo, type PinOptions, type PinResult } from '../pinning/pin.js';
import { readPosition, standStill, type Position } from '../pinning/plan.js';
import { requireIdle, type Checkout } from '../repository/checkout.js';
import { readGitlink, readRegistration } from '../repository/gitlink.js';
import { asJob, type Context } from '../repository/job.js';
import { abandon } from '../repository/recovery.js';
import { sameRepository } from '../repository/remotes.js';
import { isStable, newestAt, releasesOf } from '../versions/catalog.js';
import { checkRef, resolveRef, tagTarget, type Target } from '../versions/resolve.js';
import { addSubmodule, inspectSite } from './add.js';
import { forgetWritten, writeAndStage } from './files.js';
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
  files: string[];
  /** Null for the dry run of a new submodule, which clones nothing. */
  pin: PinResult | null;
}

async function requireSameSource(consumer: Checkout, url: string, given: string): Promise<void> {
  const registration = await readRegistration(consumer.dir);
  if (registration === undefined) return;
  const known = registration.url;
  // The setting holds what a relative URL in .gitmodules stands for.
  const setting = await tryGit(consumer.dir, ['config', `submodule.${registration.name}.url`]);
  const same = (name: string): boolean => sameRepository(url, name) || sameRepository(given, name);
  if (same(known) || same(setting.stdout)) return;
  throw new Refusal({
    message: `${SUBMODULE_PATH} already comes from ${redact(known)}`,
    fix: `To change that, run "git submodule set-url ${SUBMODULE_PATH} <url>" and commit .gitmodules.`,
  });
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

/** Adds the submodule and the files that go with it, in one commit. Can be repeated. */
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
    const result = { url, added, files: files.map(({ path }) => path) };
    if (added && options.dryRun) {
      await inspectSite(consumer, url);
      return { ...result, pin: null };
    }
    const transaction = Transaction.begin(consumer.dir);
    try {
      if (added) await addSubmodule(job, url, transaction);
      else await requireSameSource(consumer, url, given);
      const [position, target] = await choose(await readPosition(job, url), added, options.pin);
      const alongWith = options.dryRun ? [] : await writeAndStage(job, files, transaction);
      const pin = await moveTo(job, position, target, { ...options, alongWith, transaction });
      if (pin.consumerCommit === null) {
        transaction.finish();
      } else {
        transaction.keep();
        forgetWritten(consumer);
      }
      return { ...result, pin };
    } catch (error) {
      await abandon(transaction, consumer);
      throw error;
    }
  });
}
