import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { counted, Refusal, type Problem } from '@ws-shared/problems';
import { redact, writeFiles, type FileChange } from '@ws-shared/system';
import inc from 'semver/functions/inc.js';
import { devCommit } from '../developing/commit.js';
import { checkBranchName, chosenBranch, defaultDestination } from '../developing/destination.js';
import { devPush, type PushOptions } from '../developing/push.js';
import { describeEdits, readWork, requireIdle } from '../repository/checkout.js';
import { contains } from '../repository/history.js';
import { asJob, type Context, type Job } from '../repository/job.js';
import { countUnpushed, isStable, releasesOf, type Catalog } from '../versions/catalog.js';
import { checkRemote } from '../versions/reach.js';
import { fetchCatalog } from '../versions/remote.js';
import { versionChanges } from './charts.js';
import { orderingProblems } from './ordering.js';
import { checkoutToRelease, requireVersion, tag, type TagResult } from './tag.js';

const STEPS = ['major', 'minor', 'patch'] as const;

export interface ReleaseOptions extends Pick<PushOptions, 'branch' | 'rebase' | 'dryRun'> {
  /** Commits the edits in the submodule. Without it, edits are refused. */
  message?: string;
}

export interface ReleaseResult extends TagResult {
  /** The files that got the version. */
  bumped: string[];
}

function nextVersion({ tags }: Catalog, given: string): string {
  const step = STEPS.find((name) => name === given);
  if (step === undefined) return given;
  return inc(releasesOf(tags).find(isStable)?.version.version ?? '0.0.0', step) ?? given;
}

/** Finds what would stop the release before any of it is done. There is no plan if `tag` can do it all. */
async function prepare(
  job: Job,
  given: string,
  options: ReleaseOptions,
): Promise<[string, ReleaseResult?]> {
  const shared = await checkoutToRelease(job);
  const isSubmodule = shared !== job.consumer;
  requireIdle(shared);
  if (options.branch !== undefined) await checkBranchName(shared.dir, options.branch);
  if (isSubmodule) await checkRemote(job, shared);
  const [work, catalog] = await Promise.all([readWork(shared), fetchCatalog(shared, job.signal)]);
  const version = requireVersion(nextVersion(catalog, given));
  const bumped = versionChanges(shared.dir, version.version).map(({ path }) => path);
  const unpushed = await countUnpushed(catalog, work.head);
  if (!isSubmodule || bumped.length + work.edits.length + unpushed === 0) return [version.version];

  const problems: Problem[] = await orderingProblems(catalog, version, work.head);
  if (work.edits.length > 0 && options.message === undefined) {
    const fix = 'Say what they change with -m <text>, or set them aside.';
    problems.push({ message: describeEdits(shared, work.edits), fix });
  }
  const branch =
    options.branch ??
    chosenBranch(catalog, work, unpushed) ??
    (await defaultDestination(catalog, unpushed, job.signal));
  const tip = catalog.branches.get(branch);
  if (tip && !options.rebase && !(await contains(shared.dir, work.head, tip))) {
    problems.push({
      message: `${branch} on the remote has commits that yours do not build on`,
      fix: 'Add --rebase to release them too, or --branch <name> to release from a new branch.',
    });
  }
  if (problems.length > 0) throw new Refusal(problems);
  const remote = redact(catalog.remote.url);
  return [version.version, { tag: `v${version.version}`, commit: work.head, remote, bumped }];
}

async function commitVersion(context: Context, version: string): Promise<string[]> {
  const { root } = context;
  const changes = versionChanges(join(root, SUBMODULE_PATH), version);
  const inRoot = changes.map((change) => ({ ...change, path: `${SUBMODULE_PATH}/${change.path}` }));
  const reverse = ({ path, before, after }: FileChange): FileChange => ({
    path,
    before: after,
    after: before,
  });
  writeFiles(root, inRoot);
  try {
    await devCommit(context, `Release v${version}`);
  } catch (error) {
    writeFiles(root, inRoot.map(reverse));
    throw error;
  }
  return changes.map(({ path }) => path);
}

function mentionChangesets({ root, notify }: Context): void {
  const folder = join(root, SUBMODULE_PATH, '.changeset');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const count = names.filter((name) => name.endsWith('.md') && name !== 'README.md').length;
  if (count === 0) return;
  notify?.(
    `The changelog was not written: it gets ${counted(count, 'changeset')} with the next "changeset version".`,
  );
}

/**
 * Takes the submodule to a pushed release: commits the edits, then the new version, pushes and
 * tags. What a failure leaves is ordinary commits, and a second run goes on from them.
 */
export async function release(
  context: Context,
  given: string,
  options: ReleaseOptions = {},
): Promise<ReleaseResult> {
  if (!STEPS.some((step) => step === given)) requireVersion(given);
  const [version, planned] = await asJob(context, (job) => prepare(job, given, options));
  if (planned === undefined) return { ...(await tag(context, version, options)), bumped: [] };
  if (options.dryRun) return planned;
  if (options.message !== undefined) await devCommit(context, options.message);
  // Before the version changes, which would conflict with that of a later release.
  if (options.rebase) await devPush(context, options);
  const bumped = await commitVersion(context, version);
  await devPush(context, options);
  const result = await tag(context, version);
  if (bumped.length > 0) mentionChangesets(context);
  return { ...result, bumped };
}
