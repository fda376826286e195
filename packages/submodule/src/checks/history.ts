import { rmSync } from 'node:fs';
import { PIN_TRAILER, SUBMODULE_PATH } from '@ws-shared/layout';
import type { Problem } from '@ws-shared/problems';
import { tempFolder } from '@ws-shared/system';
import { askGit, lines, tryGit } from '@ws-shared/system/git';
import { sharedCheckout } from '../repository/checkout.js';
import { askRemote } from '../repository/remotes.js';
import { throwawayProblem } from '../versions/reach.js';

/** The parents of each commit of the shared repository. */
export type History = ReadonlyMap<string, readonly string[]>;

async function readHistory(folder: string, ...starts: string[]): Promise<History> {
  const { stdout } = await tryGit(folder, ['rev-list', '--parents', '--ignore-missing', ...starts]);
  return new Map(
    lines(stdout).map((line) => [line.split(' ', 1).join(), line.split(' ').slice(1)]),
  );
}

/** What the submodule knows of the commits' past. Nothing if it is absent or shallow. */
export async function localHistory(root: string, ...commits: string[]): Promise<History> {
  const folder = sharedCheckout(root);
  if (folder === undefined) return new Map();
  const shallow = await tryGit(folder, ['rev-parse', '--is-shallow-repository']);
  return shallow.stdout.trim() === 'false' ? readHistory(folder, ...commits) : new Map();
}

async function throwawayIn(clone: string, pin: string): Promise<Problem | undefined> {
  const query = ['for-each-ref', `--contains=${pin}`, '--format=%(HEAD)%(refname)'];
  const holders = lines((await askGit(clone, ...query)) ?? '');
  // A star marks the default branch.
  if (holders.some((ref) => !ref.startsWith(' refs/heads/'))) return undefined;
  return throwawayProblem(
    pin,
    holders.map((ref) => ref.slice(' refs/heads/'.length)),
  );
}

/**
 * The commits on the remote's branches and tags, or why it could not be asked. They are fetched
 * without their files into a temporary folder, so that the submodule is never written to.
 */
export async function remoteHistory(
  root: string,
  url: string,
  pin: string,
  timeoutMs?: number,
): Promise<{ history: History; throwaway?: Problem } | { failure: string }> {
  const folder = tempFolder('history');
  try {
    const clone = ['clone', '--quiet', '--bare', '--no-local', '--filter=tree:0', '--template='];
    const failure = await askRemote(root, url, (at) => [...clone, '--', at, folder], { timeoutMs });
    if (failure !== undefined) return { failure };
    const history = await readHistory(folder, '--branches', '--tags');
    return { history, throwaway: history.has(pin) ? await throwawayIn(folder, pin) : undefined };
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function withAncestors(history: History, commit: string): Set<string> {
  const found = new Set([commit]);
  for (const next of found) history.get(next)?.forEach((parent) => found.add(parent));
  return found;
}

/** How many commits `to` is behind `from`; 0 if it is not an ancestor; unknown if `from` is. */
export function commitsBehind(history: History, from: string, to: string): number | undefined {
  if (!history.has(from)) return undefined;
  const past = withAncestors(history, from);
  return past.has(to) ? past.size - withAncestors(history, to).size : 0;
}

/**
 * Whether a commit since `base` names `pin` in its trailer and still stands. An older one, made
 * before the base's pin was merged in, says nothing about dropping that pin.
 */
export async function wasPinnedOnPurpose(
  root: string,
  base: string,
  pin: string,
): Promise<boolean> {
  const lastMove = (range: string): Promise<string | undefined> =>
    askGit(root, 'rev-list', '-1', range, '--', SUBMODULE_PATH);
  // A squash merge indents the trailer, and a message may have CRLF line ends.
  const trailer = `--grep=^[[:space:]]*${PIN_TRAILER}: ${pin}[[:space:]]*$`;
  const marked = await askGit(
    root,
    'rev-list',
    '--extended-regexp',
    trailer,
    `${base}..HEAD`,
    '--',
  );
  const baseMove = (await lastMove(base)) || base;
  for (const commit of marked ? marked.split('\n') : []) {
    const sawBasePin = await askGit(root, 'merge-base', '--is-ancestor', baseMove, commit);
    if (sawBasePin !== undefined && (await lastMove(`${commit}..HEAD`)) === '') return true;
  }
  return false;
}
