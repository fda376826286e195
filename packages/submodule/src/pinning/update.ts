import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import { contains, findCommit, short } from '../repository/history.js';
import { asJob, type Context } from '../repository/job.js';
import { countUnpushed, versionName, releaseAt } from '../versions/catalog.js';
import { moveTo, type PinOptions, type PinResult } from './pin.js';
import { readPosition, standStill } from './plan.js';
import { nextOnBranch, nextRelease } from './successor.js';

export interface UpdateOptions extends PinOptions {
  /** Follow releases, whatever is pinned now. */
  release?: boolean;
  /** Follow this branch; `true` means the remote's default one. */
  branch?: string | boolean;
  /** Follow releases, into a newer major too. */
  major?: boolean;
}

function lost(commit: string): Refusal {
  return new Refusal({
    message: `the remote lacks the pinned commit ${short(commit)}, so nothing can be called newer`,
    fix: 'Have its author push it, or choose a version with "ws-shared pin <ref>". After a change of URL, run "ws-shared setup <url>".',
  });
}

/** Moves the pin forwards: from a release to a newer one, from anything else along a branch. */
export function update(context: Context, options: UpdateOptions = {}): Promise<PinResult> {
  const { release = false, branch = false, major = false } = options;
  return asJob(context, async (job) => {
    const position = await readPosition(job);
    const { gitlink, catalog, work } = position;
    const { dir, name } = catalog.shared;
    const current = gitlink.committed ?? gitlink.staged;
    if ((await findCommit(dir, current)) === undefined) throw lost(current);
    const followsReleases = branch === false && (release || major || releaseAt(catalog, current));
    const named = typeof branch === 'string' ? branch : undefined;
    const next = followsReleases
      ? await nextRelease(job, catalog, current, major)
      : await nextOnBranch(job, catalog, current, named);
    if (next === undefined && (await countUnpushed(catalog, current)) > 0) throw lost(current);
    const target = next ?? { commit: current, label: versionName(catalog, current) };

    if (gitlink.staged !== current && gitlink.staged !== target.commit) {
      throw new Refusal({
        message: `a pin to ${versionName(catalog, gitlink.staged)} is staged but not committed`,
        fix: `Commit it, or drop it with "git restore --staged ${SUBMODULE_PATH}".`,
      });
    }
    if (target.commit === gitlink.committed && !(await contains(dir, current, work.head))) {
      // With nothing to update to, a checkout that has gone ahead is not pulled back.
      job.notify(`${name} is at ${versionName(catalog, work.head)}, which is not pinned.`);
      return moveTo(job, ...standStill(position, current), options);
    }
    return moveTo(job, position, target, options);
  });
}
