import { SUBMODULE_PATH } from '@ws-shared/layout';
import { firstFew, Refusal } from '@ws-shared/problems';
import { Transaction } from '@ws-shared/system';
import {
  changedAt,
  clearDeadCommitLocks,
  clearLocksNear,
  git,
  keepOrUnstage,
  tryGit,
  type GitResult,
} from '@ws-shared/system/git';
import {
  isInitialised,
  openRoot,
  openSubmodule,
  readWork,
  requireIdle,
  type Checkout,
} from './checkout.js';
import { isCloneInUse, undoClone } from './cloning.js';
import { committedPin, stagePin } from './gitlink.js';
import { findCommit, short } from './history.js';
import { clearJournal, journalPath, readJournal, type Journal } from './journal.js';
import { undoRepoint } from './repointing.js';

interface Repair {
  consumer: Checkout;
  notify: (text: string) => void;
}

/** What a transaction notes before it runs the consumer's package manager. */
export interface InstallNote {
  program: string;
  lock?: string;
  hadModules: boolean;
}

/** Never overwrites a file that git does not hold, an ignored one included. */
export const CHECKOUT = ['checkout', '--no-overwrite-ignore', '--no-recurse-submodules'];

async function switchBack(job: Repair, shared: Checkout, journal: Journal): Promise<void> {
  const { head, branch, step } = journal;
  const onBranch = branch && (await findCommit(shared.dir, `refs/heads/${branch}`)) === head;
  const goBack = async (): Promise<GitResult> => {
    const place = onBranch ? [branch] : ['--detach', head];
    const result = await tryGit(shared.dir, [...CHECKOUT, ...place, '--']);
    // A failing post-checkout hook fails a checkout that did take place.
    return { ...result, ok: result.ok || (await findCommit(shared.dir, 'HEAD')) === head };
  };
  if (step !== 'switching' && (await goBack()).ok) return;

  // Half of a checkout cannot be told from the user's edits, so all of it is kept.
  if ((await readWork(shared)).edits.length > 0) {
    await git(shared.dir, ['stash', 'push', '--include-untracked', '--message=Kept by ws-shared']);
    job.notify(
      `Changed files in ${shared.name} were set aside. "${shared.gitCommand} stash pop" brings them back.`,
    );
  }
  const { ok, reason } = await goBack();
  if (ok) return;
  throw new Refusal({
    message: `could not put ${shared.name} back at ${short(head)}:${reason}`,
    fix: 'Mend what git reports, then run "ws-shared status", which tries again.',
  });
}

/** Ends a move that was cut short: one that reached its commit is kept, any other is undone. */
export async function settle(
  job: Repair,
  shared: Checkout,
  journal: Journal,
): Promise<'completed' | 'undone' | 'overtaken'> {
  const { consumer } = job;
  const { from, to } = journal;
  const finish = <T>(outcome: T): T => {
    clearJournal(consumer);
    return outcome;
  };
  const [pinned, work] = await Promise.all([committedPin(consumer.dir), readWork(shared)]);
  const movedByUser = work.branch !== undefined && work.branch !== journal.branch;
  if (movedByUser || ![journal.head, from, to].includes(work.head)) return finish('overtaken');
  if (pinned === to && from !== to && work.head === to) {
    await stagePin(consumer, to);
    return finish('completed');
  }
  requireIdle(shared);
  await switchBack(job, shared, journal);
  return finish('undone');
}

/** Settles the move that a killed command left, if there is one, and says how it ended. */
export async function repairPin(job: Repair): Promise<void> {
  const { consumer } = job;
  const journal = readJournal(consumer);
  if (journal === undefined || !isInitialised(consumer.dir)) return clearJournal(consumer);
  if (journal.step === 'recording') {
    clearDeadCommitLocks(consumer.gitDir);
    // The killed command's git may live on, and still make its commit.
    requireIdle(consumer);
  }
  const shared = await openSubmodule(consumer.dir);
  if (journal.step === 'switching')
    await clearLocksNear(shared.gitDir, changedAt(journalPath(consumer)));
  const ending = {
    completed: 'Its commit was made, and stays.',
    undone: `${shared.name} is back at ${short(journal.head)}.`,
    overtaken: `${shared.name} has been moved since, and stays as it is.`,
  }[await settle(job, shared, journal)];
  job.notify(`An earlier pin to ${short(journal.to)} was interrupted. ${ending}`);
}

/** Ends a transaction that failed in this process: it is undone, unless its commit was made. */
export async function abandon(transaction: Transaction, consumer: Checkout): Promise<void> {
  if (await keepOrUnstage(transaction)) return transaction.keep();
  await undoClone(transaction, consumer);
  await undoRepoint(transaction);
  transaction.undo();
}

/** Finishes or undoes the file transactions of killed commands, and says which. */
export async function repairFiles(root: string, notify: (text: string) => void): Promise<void> {
  for (const transaction of Transaction.claimAbandoned(root)) {
    const isClone = 'clone' in transaction.notes;
    const paths = [...(isClone ? [SUBMODULE_PATH] : []), ...new Set(transaction.paths)];
    const say = (ending: string): void => {
      if (paths.length === 0) return;
      notify(`An earlier command was interrupted while it wrote ${firstFew(paths)}. ${ending}`);
    };
    if (await keepOrUnstage(transaction)) {
      transaction.keep();
      say('Its changes were finished, and stay.');
    } else if (await isCloneInUse(transaction)) {
      transaction.keep();
      say('You have worked on that since, so it stays. "ws-shared setup <url>" finishes it.');
    } else {
      if (isClone) await undoClone(transaction, await openRoot(root));
      await undoRepoint(transaction);
      const install = transaction.notes.install as InstallNote | undefined;
      // Unless the user has changed dependencies since, only our install wrote the lock file.
      if (install?.lock && !transaction.isEdited('package.json')) transaction.adopt([install.lock]);
      const edited = transaction.undo();
      const advice = install ? [`Run "${install.program} install" to restore node_modules.`] : [];
      say(['Its changes were undone.', ...edited, ...advice].join(' '));
    }
  }
}
