import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PIN_TRAILER, SUBMODULE_PATH } from '@ws-shared/layout';
import { counted } from '@ws-shared/problems';
import { askGit } from '@ws-shared/system/git';
import { committedPin, declaredUrl, stagedPin } from '../repository/gitlink.js';
import { asNote } from '../versions/reach.js';
import { commitsBehind, localHistory, remoteHistory, wasPinnedOnPurpose } from './history.js';

export interface PinCheckOptions {
  base: string;
  offline?: boolean;
  /** How long the remote may take to answer. */
  timeoutMs?: number;
}

export interface PinFinding {
  rule: 'pin-regression' | 'pin-unreachable';
  /** The move is not committed yet, so it may still be undone. */
  isUnproven?: true;
  message: string;
  fix: string;
  file: string;
  line: number;
}

export interface PinCheckResult {
  findings: PinFinding[];
  notChecked: Record<string, number>;
  /** Why a check could not be made, and what may go wrong later. */
  notices: string[];
}

/** A pin has no line of its own; its entry in `.gitmodules` is the nearest thing. */
function findingAtPin(
  root: string,
  text: Pick<PinFinding, 'rule' | 'message' | 'fix'>,
): PinFinding {
  const file = '.gitmodules';
  const path = join(root, file);
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  const index = lines.findIndex((line) => /^\s*path\b/.test(line) && line.includes(SUBMODULE_PATH));
  const line = Math.max(index, 0) + 1;
  return { ...text, file, line };
}

function short(commit: string): string {
  return commit.slice(0, 12);
}

function unreachable(root: string, pin: string): PinFinding {
  return findingAtPin(root, {
    rule: 'pin-unreachable',
    message: `${SUBMODULE_PATH} is pinned to ${short(pin)}, which is on no branch or tag of its remote, so others cannot check it out`,
    fix: 'Push that commit with "ws-shared dev push", or pin a published version with "ws-shared pin <version>".',
  });
}

function regression(root: string, from: string, to: string, behind: number): PinFinding {
  return findingAtPin(root, {
    rule: 'pin-regression',
    message: `${SUBMODULE_PATH} moves back by ${counted(behind, 'commit')}, from ${short(from)} to ${short(to)}, and not through "ws-shared pin"`,
    fix: `Restore it with "ws-shared pin ${short(from)}". To go back on purpose, end a commit message with "${PIN_TRAILER}: ${to}".`,
  });
}

/** Checks how the pin has moved since the merge base. The remote is asked only if it has. */
export async function checkPin(
  root: string,
  { base, offline = false, timeoutMs }: PinCheckOptions,
): Promise<PinCheckResult> {
  const result: PinCheckResult = { findings: [], notChecked: {}, notices: [] };
  const leaveUnchecked = (rule: string, reason: string): void => {
    result.notChecked[rule] = 1;
    result.notices.push(`${rule} was not checked: ${reason}`);
  };
  const to = await stagedPin(root);
  if (to === undefined) return result;
  const since = await askGit(root, 'merge-base', '--end-of-options', base, 'HEAD');
  const [from, oldUrl, url] = await Promise.all([
    since && committedPin(root, since),
    since && declaredUrl(root, since),
    declaredUrl(root),
  ]);
  if (from === to && oldUrl === url) return result;

  const remote =
    offline || url === undefined
      ? { failure: offline ? '--offline was given' : '.gitmodules gives no URL' }
      : await remoteHistory(root, url, to, timeoutMs);
  if ('failure' in remote) leaveUnchecked('pin-unreachable', remote.failure);
  else if (!remote.history.has(to)) result.findings.push(unreachable(root, to));
  else if (remote.throwaway) result.notices.push(asNote(remote.throwaway));

  if (since === undefined) leaveUnchecked('pin-regression', `HEAD shares no history with ${base}`);
  if (!since || !from || from === to) return result;
  const behind =
    ('failure' in remote ? undefined : commitsBehind(remote.history, from, to)) ??
    commitsBehind(await localHistory(root, from), from, to);
  if (behind === 0) return result;
  const isCommitted = (await committedPin(root, 'HEAD')) === to;
  if (isCommitted && (await wasPinnedOnPurpose(root, since, to))) return result;

  if (behind === undefined) {
    leaveUnchecked('pin-regression', `the history of ${short(from)} is not at hand`);
  } else {
    // A staged move may come from `pin --no-commit`: it has no message to tell by yet.
    result.findings.push({
      ...regression(root, from, to, behind),
      ...(!isCommitted && { isUnproven: true }),
    });
  }
  return result;
}
