import { Refusal } from '@ws-shared/problems';
import type { Transaction } from '@ws-shared/system';
import { describeEdits, isInitialised, NOT_INITIALISED } from '../repository/checkout.js';
import { requireSubmodule } from '../repository/initialise.js';
import { asJob, type Context, type Job } from '../repository/job.js';
import type { ChangelogEntry } from '../versions/changelog.js';
import { asNote, checkRemote, throwawayPin } from '../versions/reach.js';
import { fetchCatalog, localCatalog } from '../versions/remote.js';
import { checkRef, resolveRef, type Target } from '../versions/resolve.js';
import type { ApplyOptions } from './apply.js';
import { applyWithCompanions, planCompanions } from './companions.js';
import { planPin, readPosition, type Change, type Position } from './plan.js';

export interface PinOptions extends Pick<ApplyOptions, 'commit' | 'check'> {
  dryRun?: boolean;
  /** False leaves the consumer's dependency on the CLI where it is. */
  package?: boolean;
}

type MoveOptions = PinOptions & ApplyOptions & { transaction?: Transaction };

export interface PinResult {
  /** A tag, or a short commit. Null when the submodule is new. */
  from: string | null;
  to: string;
  /** The submodule commit that `to` names. */
  commit: string;
  fromCommit: string | null;
  /** The commit made in the consumer. */
  consumerCommit: string | null;
  outcome: 'committed' | 'staged' | 'unchanged' | 'planned';
  changes: Change[];
  /** The versions gained, newest first, and then those given up. */
  changelog: ChangelogEntry[];
}

export async function moveTo(
  job: Job,
  position: Position,
  target: Target,
  options: MoveOptions,
): Promise<PinResult> {
  const { work, catalog } = position;
  const plan = await planPin(position, target);
  const companions = await planCompanions(job, position, plan, options);
  const made = options.dryRun
    ? undefined
    : await applyWithCompanions(job, position, plan, companions, options);
  companions.notes.forEach((note) => job.notify(note));
  const same = plan.from?.commit === target.commit;
  if (work.edits.length > 0) job.notify(`${describeEdits(catalog.shared, work.edits)}.`);
  if (same && work.head !== target.commit && !options.dryRun) {
    job.notify(`${catalog.shared.name} was at another commit, and is now at the pinned one.`);
  }
  const throwaway = await throwawayPin(catalog, target.commit);
  if (throwaway) job.notify(asNote(throwaway));
  if (plan.from && plan.changes === undefined) {
    job.notify(`The old commit ${plan.from.label} is lost, so nothing was compared with it.`);
  }
  return {
    from: plan.from?.label ?? null,
    to: target.label,
    commit: target.commit,
    fromCommit: plan.from?.commit ?? null,
    consumerCommit: made ?? null,
    outcome: same ? 'unchanged' : made ? 'committed' : options.dryRun ? 'planned' : 'staged',
    changes: plan.changes ?? [],
    changelog: plan.changelog,
  };
}

/** Pins a tag, a semver range, the remote's tip of a branch or a commit. */
export async function pin(
  context: Context,
  ref: string,
  options: PinOptions = {},
): Promise<PinResult> {
  checkRef(ref);
  return asJob(context, async (job) => {
    const position = await readPosition(job);
    return moveTo(job, position, await resolveRef(position.catalog, ref), options);
  });
}

/** What `pin` would pin. It fetches unless `offline`, but moves no checkout, index or HEAD. */
export async function resolvePin(
  root: string,
  ref: string,
  { offline = false } = {},
): Promise<Target & { warnings: string[] }> {
  checkRef(ref);
  const warnings: string[] = [];
  return asJob({ root, notify: (text) => warnings.push(text) }, async (job) => {
    if (offline && !isInitialised(root)) throw new Refusal(NOT_INITIALISED);
    const { shared } = await requireSubmodule(job);
    if (!offline) await checkRemote(job, shared);
    const catalog = await (offline ? localCatalog(shared) : fetchCatalog(shared, job.signal));
    return { ...(await resolveRef(catalog, ref)), warnings };
  });
}
