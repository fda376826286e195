import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { INGRESS_CHART, SUBMODULE_PATH } from '@ws-shared/layout';
import { counted, firstFew, Refusal, type Problem } from '@ws-shared/problems';
import { printable, redact } from '@ws-shared/system';
import { git, lines } from '@ws-shared/system/git';
import type SemVer from 'semver/classes/semver.js';
import { describeEdits, readWork, requireIdle } from '../repository/checkout.js';
import type { Checkout, WorkState } from '../repository/checkout.js';
import { readGitlink } from '../repository/gitlink.js';
import { requireSubmodule } from '../repository/initialise.js';
import { asJob, type Context, type Job } from '../repository/job.js';
import { countUnpushed, parseVersion, REMOTE_TAGS, type Catalog } from '../versions/catalog.js';
import { checkRemote } from '../versions/reach.js';
import { fetchCatalog, PUSH } from '../versions/remote.js';
import { chartMismatches, packageMismatch } from './charts.js';
import { checkRelease, type ReleaseCheck } from './check.js';
import { orderingProblems } from './ordering.js';
import { findChangesets } from './waiting.js';

/** A ref here names the commit of a tag that is being pushed, so that a kill leaves a trace. */
const UNFINISHED = 'refs/ws-shared/releasing/';

export interface TagOptions {
  dryRun?: boolean;
  check?: ReleaseCheck;
}

export interface TagResult {
  tag: string;
  commit: string;
  remote: string;
}

/** The submodule, or this repository if it is the shared one. Never a consumer. */
async function checkoutToRelease(job: Job): Promise<Checkout> {
  const { consumer } = job;
  if (await readGitlink(consumer)) return (await requireSubmodule(job)).shared;
  if (existsSync(join(consumer.dir, 'helm', INGRESS_CHART, 'Chart.yaml'))) return consumer;
  throw new Refusal({
    message: `this repository is not workspace-shared, and has no submodule at ${SUBMODULE_PATH}`,
    fix: 'Run this in a clone of workspace-shared or in one of its consumers.',
  });
}

/** The tag gets its local name only once the remote has it, so that a failed push leaves none. */
export async function publishTag(
  { shared, remote }: Catalog,
  version: SemVer,
  commit: string,
  signal: AbortSignal,
): Promise<TagResult> {
  const tag = `v${version.version}`;
  const ref = `refs/tags/${tag}`;
  await git(shared.dir, ['update-ref', UNFINISHED + tag, commit]);
  await git(shared.dir, ['tag', '--annotate', `--message=Release ${tag}`, tag, commit]);
  const object = await git(shared.dir, ['rev-parse', ref]);
  await git(shared.dir, ['tag', '--delete', tag]);
  await git(shared.dir, [...PUSH, '--', remote.name, `${object}:${ref}`], {
    signal,
    reachesRemote: true,
    failure: {
      message: `could not push ${tag} to ${redact(remote.url)}`,
      fix: 'Check that you may push tags, then run the command again. No local tag was kept.',
    },
  });
  await git(shared.dir, ['update-ref', ref, object]);
  await git(shared.dir, ['update-ref', '-d', UNFINISHED + tag]);
  return { tag, commit, remote: redact(remote.url) };
}

/** Clears up after tags that were cut short, and returns the one that did reach the remote. */
async function settleTags(catalog: Catalog, dryRun?: boolean): Promise<TagResult | undefined> {
  const { shared, remote, tags, localTags } = catalog;
  const query = ['for-each-ref', '--format=%(refname:lstrip=3) %(objectname)', UNFINISHED];
  let pushed: TagResult | undefined;
  for (const line of lines(await git(shared.dir, query))) {
    const [tag = '', commit = ''] = line.split(' ');
    const steps = [['-d', UNFINISHED + tag]];
    if (tags.get(tag) === commit) {
      pushed = { tag, commit, remote: redact(remote.url) };
      steps.unshift([`refs/tags/${tag}`, REMOTE_TAGS + tag]);
    } else if (localTags.get(tag) === commit) {
      localTags.delete(tag);
      steps.unshift(['-d', `refs/tags/${tag}`]);
    }
    for (const step of dryRun ? [] : steps) await git(shared.dir, ['update-ref', ...step]);
  }
  return pushed;
}

/** Reads where things stand. `finished` is set if an interrupted run did all that this one would. */
export async function startRelease(
  job: Job,
  version: SemVer | undefined,
  { dryRun }: TagOptions,
): Promise<{ catalog: Catalog; work: WorkState; finished?: TagResult }> {
  const shared = await checkoutToRelease(job);
  requireIdle(shared);
  if (shared !== job.consumer) await checkRemote(job, shared);
  const [work, catalog] = await Promise.all([readWork(shared), fetchCatalog(shared, job.signal)]);
  const pushed = await settleTags(catalog, dryRun);
  if (pushed === undefined) return { catalog, work };
  job.notify(`An earlier release was interrupted after it pushed ${pushed.tag}, which stays.`);
  const isRepeat =
    pushed.commit === work.head &&
    work.edits.length === 0 &&
    (version === undefined || pushed.tag === `v${version.version}`);
  return { catalog, work, finished: isRepeat ? pushed : undefined };
}

export function requireVersion(given: string): SemVer {
  const version = parseVersion(given);
  if (version === undefined || version.build.length > 0) {
    throw new Refusal({
      message: `"${printable(given)}" is not a semantic version${version ? ' without build metadata' : ''}`,
      fix: 'Give one such as v1.3.0 or v2.0.0-rc.1.',
    });
  }
  return version;
}

/** Releases HEAD as an annotated tag on the remote. */
export async function tag(
  context: Context,
  given: string,
  options: TagOptions = {},
): Promise<TagResult> {
  const version = requireVersion(given);
  return asJob(context, async (job) => {
    const { catalog, work, finished } = await startRelease(job, version, options);
    if (finished) return finished;
    const { shared, remote } = catalog;
    const { head, edits } = work;
    const inSubmodule = shared !== job.consumer;
    const problems: Problem[] = [
      ...(await orderingProblems(catalog, version, head)),
      ...chartMismatches(job.consumer.dir, shared.dir, version.version),
      ...packageMismatch(job.consumer.dir, shared.dir, version.version),
    ];
    const changesets = findChangesets(shared.dir);
    if (changesets.length > 0) {
      problems.push({
        message: `the changelog of this version would lack ${printable(firstFew(changesets))}`,
        fix: 'Run "ws-shared release", which takes the waiting changesets in.',
      });
    }
    if (edits.length > 0) {
      const commit = inSubmodule ? 'ws-shared dev commit -m <text>' : 'git commit';
      const fix = `Commit them with "${commit}" and push, or set them aside.`;
      problems.push({ message: describeEdits(shared, edits), fix });
    }
    const unpushed = await countUnpushed(catalog, head);
    if (unpushed > 0) {
      problems.push({
        message: `${shared.name} has ${counted(unpushed, 'unpushed commit')}`,
        fix: `Push with "${inSubmodule ? 'ws-shared dev push' : 'git push'}" first.`,
      });
    }
    if (problems.length > 0) throw new Refusal(problems);
    if (options.dryRun) {
      return { tag: `v${version.version}`, commit: head, remote: redact(remote.url) };
    }
    await checkRelease(job, shared, head, options.check);
    return publishTag(catalog, version, head, job.signal);
  });
}
