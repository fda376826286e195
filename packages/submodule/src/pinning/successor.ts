import { counted, nearest, Refusal } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import { contains, countCommits } from '../repository/history.js';
import type { Job } from '../repository/job.js';
import {
  isStable,
  versionName,
  releaseAt,
  releasesOf,
  lastReleaseBefore,
  type Catalog,
} from '../versions/catalog.js';
import { defaultBranch } from '../versions/remote.js';
import { branchTarget, tagTarget, type Target } from '../versions/resolve.js';

/** The target if it lies ahead, nothing if it lies behind, and a refusal if it lies to the side. */
async function ifAhead(
  { notify }: Job,
  catalog: Catalog,
  current: string,
  target: Target,
): Promise<Target | undefined> {
  const { dir } = catalog.shared;
  if (await contains(dir, target.commit, current)) return target;
  const label = versionName(catalog, current);
  if (await contains(dir, current, target.commit)) {
    notify(`${target.label} is behind ${label}, and an update never moves backwards.`);
    return undefined;
  }
  const lost = await countCommits(dir, `${target.commit}..${current}`);
  throw new Refusal({
    message: `${target.label} lacks ${counted(lost, 'commit')} of ${label}, and an update never drops any`,
    fix: `To move there all the same, run "ws-shared pin ${target.label.split(' ')[0]}".`,
  });
}

export async function nextOnBranch(
  job: Job,
  catalog: Catalog,
  current: string,
  name?: string,
): Promise<Target | undefined> {
  const branch = name ?? (await defaultBranch(catalog, job.signal));
  const tip = branch && catalog.branches.get(branch);
  if (branch && tip) return ifAhead(job, catalog, current, branchTarget(branch, tip));
  const guess = branch && nearest(branch, catalog.branches.keys());
  throw new Refusal({
    message: `the remote has no ${branch ? `branch "${printable(branch)}"` : 'default branch'}`,
    fix: guess ? `Did you mean "${guess}"?` : 'Name one of its branches with --branch <name>.',
  });
}

async function mentionUnreleased(job: Job, catalog: Catalog): Promise<void> {
  const branch = await defaultBranch(catalog, job.signal);
  const tip = branch && catalog.branches.get(branch);
  const last = tip && (await lastReleaseBefore(catalog, tip));
  const count = last ? await countCommits(catalog.shared.dir, `${last.commit}..${tip}`) : 0;
  if (count === 0) return;
  job.notify(
    `${branch} has ${counted(count, 'unreleased commit')}. "ws-shared update --branch" follows it.`,
  );
}

export async function nextRelease(
  job: Job,
  catalog: Catalog,
  current: string,
  anyMajor: boolean,
): Promise<Target | undefined> {
  const exact = releaseAt(catalog, current);
  const base = exact ?? (await lastReleaseBefore(catalog, current));
  const stable = releasesOf(catalog.tags).filter(isStable);
  const [newest] = stable;
  if (newest === undefined && exact === undefined) {
    throw new Refusal({
      message: 'the remote has no stable release',
      fix: 'Follow its default branch with "ws-shared update --branch".',
    });
  }
  const major = anyMajor ? undefined : base?.version.major;
  const best = stable.find(({ version }) => major === undefined || version.major === major);
  if (newest && major !== undefined && newest.version.major > major) {
    job.notify(`${newest.tag} is a newer major. "ws-shared update --major" moves to it.`);
  }
  await mentionUnreleased(job, catalog);

  if (best === undefined || (exact && best.version.compare(exact.version) < 0)) return undefined;
  const target = tagTarget(catalog, best.tag, best.commit);
  // Between releases the numbers decide: a patch from a maintenance branch leads to the next minor.
  if (exact && !(await contains(catalog.shared.dir, current, best.commit))) return target;
  return ifAhead(job, catalog, current, target);
}
