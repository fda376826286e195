import { counted, Refusal, UsageError } from '@ws-shared/problems';
import { printable } from '@ws-shared/system';
import { tryGit } from '@ws-shared/system/git';
import type { WorkState } from '../repository/checkout.js';
import { countCommits } from '../repository/history.js';
import type { Catalog } from '../versions/catalog.js';
import { defaultBranch } from '../versions/remote.js';
import { WORK_BRANCH } from '../versions/work-branches.js';

const NAME_A_BRANCH = 'Say where the commits belong with --branch <name>.';

export async function checkBranchName(dir: string, name: string): Promise<void> {
  const plausible = !/^(-|HEAD$|refs\/)/.test(name);
  const args = ['check-ref-format', '--normalize', `refs/heads/${name}`];
  if (plausible && (await tryGit(dir, args)).stdout === `refs/heads/${name}`) return;
  throw new UsageError({
    message: `"${printable(name)}" cannot name a branch`,
    fix: 'Give a name such as fix/tls-secret.',
  });
}

/** The branch that the user has chosen by checking it out, or by an earlier push. */
export function chosenBranch(
  { remote, branches }: Catalog,
  { branch, upstream }: WorkState,
  unpushed: number,
): string | undefined {
  const prefix = `${remote.name}/`;
  const tracked = upstream?.startsWith(prefix) ? upstream.slice(prefix.length) : undefined;
  const chosen = branch?.startsWith(WORK_BRANCH) ? tracked : branch;
  if (chosen === undefined || chosen !== tracked || branches.has(chosen)) return chosen;
  if (unpushed === 0) return undefined;
  throw new Refusal({
    message: `the branch ${chosen} is gone from the remote: it was merged, renamed or deleted`,
    fix: NAME_A_BRANCH,
  });
}

/** The remote's default branch, unless that would merge some other branch into it on the way. */
export async function defaultDestination(
  catalog: Catalog,
  unpushed: number,
  signal: AbortSignal,
): Promise<string> {
  const branch = await defaultBranch(catalog, signal);
  const tip = branch && catalog.branches.get(branch);
  if (!branch || !tip)
    throw new Refusal({ message: 'the remote has no default branch', fix: NAME_A_BRANCH });
  const foreign = (await countCommits(catalog.shared.dir, `${tip}..HEAD`)) - unpushed;
  if (foreign === 0) return branch;
  throw new Refusal({
    message: `your work builds on ${counted(foreign, 'commit')} of another branch or tag that ${branch} lacks`,
    fix: NAME_A_BRANCH,
  });
}
