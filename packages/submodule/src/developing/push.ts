import { counted, Refusal } from '@ws-shared/problems';
import { redact } from '@ws-shared/system';
import { git, tryGit } from '@ws-shared/system/git';
import { describeEdits, readWork, requireIdle, type Checkout } from '../repository/checkout.js';
import { contains, countCommits } from '../repository/history.js';
import { requireSubmodule } from '../repository/initialise.js';
import { asJob, type Context } from '../repository/job.js';
import { countUnpushed, newestAt, type Catalog } from '../versions/catalog.js';
import { asNote, checkRemote } from '../versions/reach.js';
import { fetchCatalog, PUSH } from '../versions/remote.js';
import { parkedWork, WORK_BRANCH } from '../versions/work-branches.js';
import { checkBranchName, chosenBranch, defaultDestination } from './destination.js';

export interface PushOptions {
  /** The remote's branch. Default: the one checked out, or else the remote's default branch. */
  branch?: string;
  /** Replay the commits on the remote's branch if that has moved on. */
  rebase?: boolean;
  /** Refuse when there are uncommitted changes, which the push would leave behind. */
  requireClean?: boolean;
  dryRun?: boolean;
}

export interface PushResult {
  commit: string;
  /** The remote's release at that commit. */
  version: string | null;
  /** The branch that was pushed to. Null when the remote had everything and no branch was named. */
  branch: string | null;
  /** How many commits the branch gained. */
  pushed: number;
}

export async function rebaseOnto({ dir, gitCommand }: Checkout, upstream: string): Promise<void> {
  const { ok, reason } = await tryGit(dir, [
    'rebase',
    '--no-autosquash',
    '--rebase-merges',
    `refs/remotes/${upstream}`,
  ]);
  if (ok) return;
  await tryGit(dir, ['rebase', '--abort']);
  throw new Refusal({
    message: `your commits could not be replayed on ${upstream}, and are as they were:${reason}`,
    fix: `Run "${gitCommand} rebase ${upstream}" and resolve the conflicts, or push to a new branch with --branch <name>.`,
  });
}

export async function pushHead(
  { shared: { dir }, remote }: Catalog,
  branch: string,
  signal: AbortSignal,
): Promise<void> {
  const own = await git(dir, ['branch', '--show-current']);
  const track = own.startsWith(WORK_BRANCH) ? ['--set-upstream'] : [];
  await git(dir, [...PUSH, ...track, '--', remote.name, `HEAD:refs/heads/${branch}`], {
    signal,
    reachesRemote: true,
    failure: {
      message: `could not push to ${branch} of ${redact(remote.url)}`,
      fix: 'Check your access and try again. If the branch is protected, push to a new one with --branch <name>.',
    },
  });
}

/** Pushes the submodule's commits, never by force, and nothing of the consumer's. */
export function devPush(context: Context, options: PushOptions = {}): Promise<PushResult> {
  return asJob(context, async (job) => {
    const { signal, notify } = job;
    const { shared } = await requireSubmodule(job);
    const { dir } = shared;
    requireIdle(shared);
    if (options.branch !== undefined) await checkBranchName(dir, options.branch);
    const work = await readWork(shared);
    if (work.edits.length > 0) {
      const message = describeEdits(shared, work.edits);
      const fix = 'Commit them with "ws-shared dev commit -m <text>" first.';
      if (options.requireClean || options.rebase) throw new Refusal({ message, fix });
      notify(`${message}. They are not pushed.`);
    }

    await checkRemote(job, shared);
    const catalog = await fetchCatalog(shared, signal);
    const { remote } = catalog;
    for (const problem of await parkedWork(catalog)) notify(asNote(problem));
    const unpushed = await countUnpushed(catalog, work.head);
    const version = newestAt(catalog.tags, work.head)?.tag ?? null;
    const chosen = options.branch ?? chosenBranch(catalog, work, unpushed);
    const nothing = { commit: work.head, version, branch: chosen ?? null, pushed: 0 };
    if (chosen === undefined && unpushed === 0) return nothing;
    const branch = chosen ?? (await defaultDestination(catalog, unpushed, signal));
    const tip = catalog.branches.get(branch);
    const pushed = tip ? await countCommits(dir, `${tip}..${work.head}`) : unpushed;
    if (tip && pushed === 0) return nothing;

    const behind = tip !== undefined && !(await contains(dir, work.head, tip));
    if (behind && !options.rebase) {
      const count = await countCommits(dir, `${work.head}..${tip}`);
      throw new Refusal({
        message: `${branch} on the remote has ${counted(count, 'commit')} that yours do not build on`,
        fix: 'Add --rebase to replay your commits on top, or --branch <name> to push to a new branch.',
      });
    }
    if (options.dryRun) return { commit: work.head, version, branch, pushed };

    if (behind) await rebaseOnto(shared, `${remote.name}/${branch}`);
    try {
      await pushHead(catalog, branch, signal);
    } catch (error) {
      if (behind) await git(dir, ['reset', '--keep', work.head, '--']);
      throw error;
    }
    if (!behind) return { commit: work.head, version, branch, pushed };
    return { commit: await git(dir, ['rev-parse', 'HEAD']), version: null, branch, pushed };
  });
}
