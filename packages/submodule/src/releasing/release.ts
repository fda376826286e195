import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal, type Problem } from '@ws-shared/problems';
import { redact, Transaction, type FileChange } from '@ws-shared/system';
import { beforeStaging, git, listGit, tryGit } from '@ws-shared/system/git';
import { commitEdits, requireMessage } from '../developing/commit.js';
import { checkBranchName, chosenBranch, defaultDestination } from '../developing/destination.js';
import { pushHead, rebaseOnto, type PushOptions } from '../developing/push.js';
import { describeEdits, readWork, type Checkout, type WorkState } from '../repository/checkout.js';
import { contains } from '../repository/history.js';
import { asJob, type Context, type Job } from '../repository/job.js';
import { abandon } from '../repository/recovery.js';
import { countUnpushed, type Catalog } from '../versions/catalog.js';
import { CHANGELOG, LEVELS, type Notes } from '../versions/changelog.js';
import { versionChanges } from './charts.js';
import { checkRelease } from './check.js';
import { orderingProblems } from './ordering.js';
import type { ReleasePlan } from './plan.js';
import { publishTag, requireVersion, startRelease } from './tag.js';
import type { TagOptions, TagResult } from './tag.js';
import { readWaiting } from './waiting.js';

export interface ReleaseOptions extends TagOptions, Pick<PushOptions, 'branch' | 'rebase'> {
  /** The commit message of the edits. With a level or a version, it is a changeset too. */
  message?: string;
}

export interface ReleaseResult extends TagResult {
  /** The files that got the version. */
  bumped: string[];
  /** The release's notes. Null when the command only finished an interrupted release. */
  changelog: Notes | null;
}

interface Destination {
  branch: string;
  /** The remote's tip of the branch, if HEAD does not build on it. */
  ahead?: string;
}

function changesFor(dir: string, { version, changelog, consumed }: ReleasePlan): FileChange[] {
  const change = (path: string, after: Buffer | null): FileChange => {
    const before = existsSync(join(dir, path)) ? readFileSync(join(dir, path)) : null;
    return { path, before, after };
  };
  return [
    ...versionChanges(dir, version.version),
    change(CHANGELOG, Buffer.from(changelog)),
    ...[...consumed.keys()].map((path) => change(path, null)),
  ].filter(({ before, after }) => !(before && after?.equals(before)));
}

async function findDestination(
  { signal }: Job,
  catalog: Catalog,
  work: WorkState,
  named?: string,
): Promise<Destination> {
  const { dir } = catalog.shared;
  if (named !== undefined) await checkBranchName(dir, named);
  const unpushed = await countUnpushed(catalog, work.head);
  const branch =
    named ??
    chosenBranch(catalog, work, unpushed) ??
    (await defaultDestination(catalog, unpushed, signal));
  const tip = catalog.branches.get(branch);
  return { branch, ahead: tip && !(await contains(dir, work.head, tip)) ? tip : undefined };
}

/** Edits that bring their own changeset need no other description. */
async function describeByChangesets(dir: string, plan: ReleasePlan): Promise<string | undefined> {
  const committed = await listGit(dir, ['ls-tree', '-z', '--name-only', 'HEAD', '.changeset/']);
  const fresh = [...plan.consumed].filter(([path]) => !committed.includes(path));
  const text = fresh.map(([, summary]) => summary).join('\n\n');
  return text.trim() || undefined;
}

async function commitRelease(job: Job, shared: Checkout, plan: ReleasePlan): Promise<void> {
  const changes = changesFor(shared.dir, plan);
  const transaction = Transaction.begin(shared.dir);
  try {
    transaction.apply(changes);
    await beforeStaging(transaction, transaction.paths);
    await commitEdits(job, shared, `Release v${plan.version.version}`);
    transaction.keep();
  } catch (error) {
    await abandon(transaction, shared);
    throw error;
  }
}

/**
 * Takes back the commits of a release that was not pushed. `edited` is the commit that holds the
 * user's files, which become edits again.
 */
async function takeBack(
  { notify }: Job,
  shared: Checkout,
  start: WorkState & { index: Buffer },
  edited: string,
): Promise<void> {
  const { dir, gitDir, name } = shared;
  if (!(await tryGit(dir, ['reset', '--keep', edited, '--'])).ok) {
    return notify(`${name} was edited meanwhile, so it keeps the release's unpushed commits.`);
  }
  const { branch } = await readWork(shared);
  await git(dir, ['reset', '--soft', start.head, '--']);
  writeFileSync(join(gitDir, 'index'), start.index);
  if (branch === undefined || start.branch !== undefined) return;
  await git(dir, ['switch', '--detach', start.head]);
  await git(dir, ['branch', '--delete', '--force', branch]);
}

/**
 * Commits the edits, then the version and the changelog, checks that commit, pushes and tags it.
 * A failure before the push restores everything, and after it a second run finishes the release.
 */
export async function release(
  context: Context,
  given?: string,
  options: ReleaseOptions = {},
): Promise<ReleaseResult> {
  const level = LEVELS.find((name) => name === given);
  const exact = given === undefined || level ? undefined : requireVersion(given);
  if (options.message !== undefined) requireMessage(options.message);
  const { planRelease } = await import('./plan.js');

  return asJob(context, async (job) => {
    const { catalog, work, finished } = await startRelease(job, exact, options);
    if (finished) return { ...finished, bumped: [], changelog: null };
    const { shared, remote } = catalog;
    const { branch, ahead } = await findDestination(job, catalog, work, options.branch);
    const makePlan = async (onto?: string): Promise<ReleasePlan> => {
      const waiting = await readWaiting(catalog, work.edits.length > 0, onto);
      return planRelease(waiting, level ?? exact, options.message);
    };
    if (ahead && !options.rebase) {
      throw new Refusal({
        message: `${branch} on the remote has commits that yours do not build on`,
        fix: 'Add --rebase to release them too, or --branch <name> to release from a new branch.',
      });
    }

    let plan = await makePlan(ahead);
    const message = options.message ?? (await describeByChangesets(shared.dir, plan));
    const problems: Problem[] = await orderingProblems(catalog, plan.version, ahead ?? work.head);
    if (work.edits.length > 0 && message === undefined) {
      const fix = 'Say what they change with -m <text> or in a changeset, or set them aside.';
      problems.push({ message: describeEdits(shared, work.edits), fix });
    }
    if (problems.length > 0) throw new Refusal(problems);
    const result = {
      tag: `v${plan.version.version}`,
      commit: work.head,
      remote: redact(remote.url),
      bumped: versionChanges(shared.dir, plan.version.version).map(({ path }) => path),
      changelog: plan.notes,
    };
    if (options.dryRun) return result;

    const start = { ...work, index: readFileSync(join(shared.gitDir, 'index')) };
    let edited = work.head;
    try {
      if (message) edited = (await commitEdits(job, shared, message)).commit ?? edited;
      if (ahead) await rebaseOnto(shared, `${remote.name}/${branch}`);
      // The rebase, or a commit hook, may have changed what the plan was made from.
      plan = await makePlan();
      await commitRelease(job, shared, plan);
      result.commit = await git(shared.dir, ['rev-parse', 'HEAD']);
      await checkRelease(job, shared, result.commit, options.check);
      await pushHead(catalog, branch, job.signal);
    } catch (error) {
      await takeBack(job, shared, start, edited);
      throw error;
    }
    const tagged = await publishTag(catalog, plan.version, result.commit, job.signal);
    return { ...result, ...tagged, changelog: plan.notes };
  });
}
