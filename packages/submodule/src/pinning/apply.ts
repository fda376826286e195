import { SUBMODULE_PATH } from '@ws-shared/layout';
import { firstFew, Refusal, type Problem } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import { git, lines, listGit, tryGit } from '@ws-shared/system/git';
import { readWork } from '../repository/checkout.js';
import { stagePin } from '../repository/gitlink.js';
import { short } from '../repository/history.js';
import type { Job } from '../repository/job.js';
import { clearJournal, writeJournal, type Journal } from '../repository/journal.js';
import { CHECKOUT, settle } from '../repository/recovery.js';
import { commitMessage, describeUpgrade } from './message.js';
import type { PinPlan, Position } from './plan.js';

/**
 * Judges a move before anything is checked out. The submodule's clone has both commits, and its files
 * may be those of either or of a third. Any problem that it returns stops the move.
 */
export type PinCheck = (context: {
  root: string;
  from: string;
  to: string;
  signal: AbortSignal;
}) => Promise<Problem[]>;

export interface ApplyOptions {
  /** False leaves the pin staged. */
  commit?: boolean;
  check?: PinCheck;
  /** Files that the index knows, to commit with the pin. */
  alongWith?: readonly string[];
  /** Writes those files, once the new version has passed its check. */
  afterCheck?: () => Promise<void>;
}

/** Commits the pin and nothing else: whatever the user has staged stays staged. */
async function commitPin(job: Job, plan: PinPlan, paths: string[]): Promise<string> {
  const { consumer, signal, notify } = job;
  // --allow-empty, because a submodule set to `ignore = all` looks like no change to git.
  const args = ['commit', '--only', '--allow-empty', '--cleanup=whitespace', '--file=-'];
  await git(consumer.dir, [...args, '--', ...paths], {
    // A changelog may be longer than an argument can be.
    input: commitMessage(plan),
    signal,
    failure: {
      message: 'git could not commit the pin',
      fix: 'Mend what git or its hook reports, then run the command again.',
    },
  });
  const names = ['HEAD', `HEAD:${SUBMODULE_PATH}`, '--symbolic-full-name', 'HEAD'];
  const { stdout } = await tryGit(consumer.dir, ['rev-parse', ...names]);
  const [commit = '', pinned, branch] = lines(stdout);
  if (pinned !== plan.to.commit) {
    await git(consumer.dir, ['reset', '--soft', 'HEAD^', '--']);
    if (plan.from) await stagePin(consumer, plan.from.commit);
    throw new Refusal({
      message: 'the pin was left out of its commit, so that commit was taken back',
      fix: 'Look for a commit hook that unstages submodules, or use --no-commit.',
    });
  }
  if (branch === 'HEAD') notify('HEAD is detached: keep this commit with "git switch -c <name>".');
  return commit;
}

/** git exits with 0 from a checkout that could not replace or remove some of the files. */
async function filesNotSwitched(dir: string, from: string, to: string): Promise<string[]> {
  const differing = new Set(await listGit(dir, ['ls-files', '-z', '--modified', '--others']));
  if (differing.size === 0) return [];
  const changed = await listGit(dir, ['diff-tree', '-r', '-z', '--name-only', from, to]);
  return changed.filter((path) => differing.has(path));
}

async function runCheck(
  { consumer, signal, notify }: Job,
  { work, catalog: { shared } }: Position,
  { from, to, changes, changelog }: PinPlan,
  check: PinCheck,
): Promise<void> {
  // Without an old version, nothing can be said to have worked before.
  if (from === undefined || changes === undefined || from.commit === to.commit) return;
  const problems = await check({
    root: consumer.dir,
    from: from.commit,
    to: to.commit,
    signal,
  }).finally(
    // Ctrl-C reaches the builds too, whose failure then says nothing of the version.
    () => signal.throwIfAborted(),
  );
  if (problems.length > 0) {
    describeUpgrade(changelog).forEach((steps) => notify(steps));
    throw new Refusal([
      ...problems,
      {
        message: `${to.label} breaks what works with ${from.label}, so the pin stays as it was`,
        fix: 'Mend the problems above. To mend them on the new version, add --no-validate --no-commit.',
      },
    ]);
  }
  // A check can take minutes, and the checkout would leave behind a commit that was made meanwhile.
  const { head, edits } = await readWork(shared);
  if (head === work.head && edits.length === 0) return;
  throw new Refusal({
    message: `${shared.name} was changed while ${to.label} was checked, so the pin stays as it was`,
    fix: 'Run the command again.',
  });
}

/** Carries out a plan, or restores everything. Returns the consumer's new commit, if any. */
export async function applyPin(
  job: Job,
  position: Position,
  plan: PinPlan,
  { commit = true, check, alongWith = [], afterCheck }: ApplyOptions,
): Promise<string | undefined> {
  const { consumer, signal, notify } = job;
  const {
    work,
    gitlink,
    catalog: { shared },
  } = position;
  const { from, to, rescueBranch } = plan;
  if (check) await runCheck(job, position, plan, check);

  let journal: Journal = {
    head: work.head,
    branch: work.branch,
    from: from?.commit,
    to: to.commit,
    step: 'checking',
  };
  const enter = (step: Journal['step']): void => {
    signal.throwIfAborted();
    journal = { ...journal, step };
    writeJournal(consumer, journal);
  };
  let current = work.head;
  const switchTo = async (target: string): Promise<void> => {
    enter('switching');
    await git(shared.dir, [...CHECKOUT, '--detach', target, '--']);
    const stuck = await filesNotSwitched(shared.dir, current, target);
    // The files were as committed a moment ago, so force loses nothing.
    if (stuck.length > 0)
      await tryGit(shared.dir, ['checkout', '--force', '--detach', current, '--']);
    else current = target;
    enter('checking');
    if (stuck.length === 0) return;
    throw new Refusal({
      message: `git could not replace ${printable(firstFew(stuck))} in ${shared.name}, so the pin stays as it was`,
      fix: 'Check the owner and permissions of those files and their folders, and the free disk space.',
    });
  };

  if (rescueBranch !== undefined) {
    await git(shared.dir, ['branch', '--force', rescueBranch, work.head]);
    notify(`The remote lacks ${short(work.head)}. It is kept on the branch ${rescueBranch}.`);
  }
  try {
    // A new submodule leaves the branch that it was cloned on, even if that is at the target.
    if (work.head !== to.commit || from === undefined) await switchTo(to.commit);
    if (afterCheck) {
      const before = await git(shared.dir, ['rev-parse', 'HEAD']);
      await afterCheck();
      // An install script that runs `git submodule update` has moved the checkout back.
      current = await git(shared.dir, ['rev-parse', 'HEAD']);
      if (current !== before) await switchTo(before);
    }
    enter('recording');
    let made: string | undefined;
    const moves = from?.commit !== to.commit;
    const paths = [
      ...(moves ? [SUBMODULE_PATH] : []),
      ...(from ? [] : ['.gitmodules']),
      ...alongWith,
    ];
    if (commit && paths.length > 0) made = await commitPin(job, plan, paths);
    if (!(made && moves) && gitlink.staged !== to.commit) await stagePin(consumer, to.commit);
    clearJournal(consumer);
    return made;
  } catch (error) {
    const ending = await settle(job, shared, journal);
    // Ctrl-C reaches git too, whose death may be noticed before the signal is.
    if (ending !== 'completed') throw signal.aborted ? signal.reason : error;
    // Stopped in a post-commit hook, which may already have pushed the commit.
    return git(consumer.dir, ['rev-parse', 'HEAD']);
  }
}
