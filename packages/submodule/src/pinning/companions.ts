// Moves the files that name the version together with the pin, all or none.
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Transaction, type FileChange } from '@ws-shared/system';
import { beforeStaging, git, listGit } from '@ws-shared/system/git';
import { editText } from '../edit-text.js';
import { uncommitted } from '../repository/checkout.js';
import type { Job } from '../repository/job.js';
import { abandon } from '../repository/recovery.js';
import { newestAt } from '../versions/catalog.js';
import { applyPin, type ApplyOptions } from './apply.js';
import { planDependencyMove } from './dependency.js';
import { installPackage, restorePackage, type Install } from './install.js';
import type { PinPlan, Position } from './plan.js';

export interface Companions {
  changes: FileChange[];
  install?: Install;
  /** The files that join the pin's commit. */
  recorded: string[];
  notes: string[];
}

/** Renovate reads the pinned release from `branch`, and would propose to go back to a stale one. */
function followTag(root: string, tag: string): FileChange[] {
  const isOurs = new RegExp(`^\\s*path\\s*=\\s*"?${SUBMODULE_PATH}"?\\s*$`, 'm');
  const release = /(?<=^\s*branch\s*=\s*"?)v?\d+\.\d+\.\d+(?:-[\w.-]+)?(?="?\s*$)/m;
  return editText(root, '.gitmodules', (text) =>
    text
      .split(/^(?=[ \t]*\[)/m)
      .map((section) => (isOurs.test(section) ? section.replace(release, tag) : section))
      .join(''),
  );
}

export async function planCompanions(
  { consumer: { dir } }: Job,
  { catalog }: Position,
  { from, to }: PinPlan,
  options: { package?: boolean; alongWith?: readonly string[] },
): Promise<Companions> {
  const moves = from?.commit !== to.commit;
  const tag = newestAt(catalog.tags, to.commit)?.tag;
  const followed = tag && moves ? followTag(dir, tag) : [];
  const dependency =
    options.package === false
      ? undefined
      : await planDependencyMove(dir, catalog, to.commit, moves);
  const { changes = [], install, note } = dependency ?? {};
  const notes = note ? [note] : [];

  const recorded: string[] = [];
  const lock = install?.lock ? [{ path: install.lock }] : [];
  // A lock file is committed only with the package.json that it was made from.
  for (const group of changes.length > 0 ? [followed, [...changes, ...lock]] : [followed]) {
    const paths = group.map(({ path }) => path);
    if (paths.length === 0) continue;
    const tracked = await listGit(dir, ['ls-files', '-z', '--', ...paths]);
    const watched = paths.filter((path) => path !== install?.lock || tracked.includes(path));
    const edited = (await uncommitted(dir, watched)).find(
      (path) => !options.alongWith?.includes(path),
    );
    if (edited === undefined) recorded.push(...tracked);
    else
      notes.push(
        `${edited} has changes of yours too, so commit ${watched.join(' and ')} yourself.`,
      );
  }
  return { changes: [...followed, ...changes], install, recorded, notes };
}

/** Moves the pin and its companions. A transaction that the caller passes is the caller's to finish. */
export async function applyWithCompanions(
  job: Job,
  position: Position,
  plan: PinPlan,
  { changes, install, recorded }: Companions,
  { transaction: outer, ...options }: ApplyOptions & { transaction?: Transaction },
): Promise<string | undefined> {
  if (changes.length === 0 && !install) return applyPin(job, position, plan, options);
  const { consumer } = job;
  const transaction = outer ?? Transaction.begin(consumer.dir);
  // After the check: an install replaces the files of this very program, so nothing can be loaded.
  const afterCheck = async (): Promise<void> => {
    transaction.apply(changes);
    if (install) await installPackage(job, transaction, install);
    await beforeStaging(transaction, recorded);
    if (options.commit === false) await git(consumer.dir, ['update-index', '--', ...recorded]);
  };
  try {
    const alongWith = [...(options.alongWith ?? []), ...recorded];
    const made = await applyPin(job, position, plan, { ...options, alongWith, afterCheck });
    if (!outer && made) transaction.keep();
    else if (!outer) transaction.finish();
    return made;
  } catch (error) {
    await abandon(transaction, consumer);
    if (install) await restorePackage(job, transaction, install);
    throw error;
  }
}
