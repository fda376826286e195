import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { INGRESS_CHART, SUBMODULE_PATH } from '@ws-shared/layout';
import { counted, Refusal, type Problem } from '@ws-shared/problems';
import { printable, redact } from '@ws-shared/system';
import { git } from '@ws-shared/system/git';
import type SemVer from 'semver/classes/semver.js';
import { describeEdits, readWork, requireIdle, type Checkout } from '../repository/checkout.js';
import { readGitlink } from '../repository/gitlink.js';
import { requireSubmodule } from '../repository/initialise.js';
import { asJob, type Context, type Job } from '../repository/job.js';
import { countUnpushed, parseVersion, type Catalog } from '../versions/catalog.js';
import { checkRemote } from '../versions/reach.js';
import { fetchCatalog, PUSH } from '../versions/remote.js';
import { chartMismatches, packageMismatch } from './charts.js';
import { orderingProblems } from './ordering.js';

export interface TagResult {
  tag: string;
  commit: string;
  remote: string;
}

/** The submodule, or this repository if it is the shared one. Never a consumer. */
export async function checkoutToRelease(job: Job): Promise<Checkout> {
  const { consumer } = job;
  if (await readGitlink(consumer)) return (await requireSubmodule(job)).shared;
  if (existsSync(join(consumer.dir, 'helm', INGRESS_CHART, 'Chart.yaml'))) return consumer;
  throw new Refusal({
    message: `this repository is not workspace-shared, and has no submodule at ${SUBMODULE_PATH}`,
    fix: 'Run this in a clone of workspace-shared or in one of its consumers.',
  });
}

/** The tag gets its local name only once the remote has it, so that a failed push leaves none. */
async function publish(catalog: Catalog, tag: string, signal: AbortSignal): Promise<void> {
  const { shared, remote } = catalog;
  const ref = `refs/tags/${tag}`;
  await git(shared.dir, ['tag', '--annotate', `--message=Release ${tag}`, tag]);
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
  { dryRun = false } = {},
): Promise<TagResult> {
  const version = requireVersion(given);
  const name = `v${version.version}`;
  return asJob(context, async (job) => {
    const shared = await checkoutToRelease(job);
    const inSubmodule = shared !== job.consumer;
    requireIdle(shared);
    if (inSubmodule) await checkRemote(job, shared);
    const [{ head, edits }, catalog] = await Promise.all([
      readWork(shared),
      fetchCatalog(shared, job.signal),
    ]);
    const problems: Problem[] = [
      ...(await orderingProblems(catalog, version, head)),
      ...chartMismatches(job.consumer.dir, shared.dir, version.version),
      ...packageMismatch(job.consumer.dir, shared.dir, version.version),
    ];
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
    if (!dryRun) await publish(catalog, name, job.signal);
    return { tag: name, commit: head, remote: redact(catalog.remote.url) };
  });
}
