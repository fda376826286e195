import { SUBMODULE_PATH } from '@ws-shared/layout';
import { Refusal } from '@ws-shared/problems';
import type { FailOn } from '@ws-shared/rules/outcomes';
import { sharedCheckout, stagedPin } from '@ws-shared/submodule';
import { askGit } from '@ws-shared/system/git';
import { hideSecrets } from '@ws-shared/system/secrets';
import { openWorkspace, type Workspace, type WorkspaceOptions } from '@ws-shared/workspace';
import { readBase, type Base } from '@ws-shared/workspace/commit';
import { acceptedAmong, type Judged } from '../accept/findings.js';
import { Judge } from '../accept/judge.js';
import { judgeOutcomes } from '../accept/outcomes.js';
import { today } from '../accept/today.js';
import { changeSince, changeToPin, type ChangeSinceBase } from '../change/base.js';
import { secretsOf, type Change } from '../change/change.js';
import type { Diff } from '../change/model.js';
import { generatedClusterNotices } from '../pin-check.js';
import { allowedByBase } from '../change/allowances.js';
import { describeChange, sidesSince } from './describe.js';

export type { Cause, DeclaredChange, Diff, FieldChange } from '../change/model.js';
export type { OverlayChange, ResourceChange, RouteChange, VersionChange } from '../change/model.js';
export type { Deletion } from '../change/deletions.js';
export { NOT_CHECKED_OUT } from '../checkout.js';

/** A pin's commit must be in the submodule already. */
export type Comparison = { base: string } | { pin: { commit: string; label: string } };

interface DiffOptions extends WorkspaceOptions {
  failOn?: readonly FailOn[];
}

interface Compared extends Pick<Diff, 'from' | 'to' | 'warnings'> {
  change: Change;
}

/** The working tree is built with the submodule as it is on disk, which may not be the pin. */
async function submoduleWarnings(workspace: Workspace): Promise<string[]> {
  const [pin, folder] = [await stagedPin(workspace.root), sharedCheckout(workspace.root)];
  if (pin === undefined) return [];
  if (folder === undefined) {
    if (!workspace.units.some((unit) => workspace.inputs(unit).usesSubmodule)) return [];
    throw new Refusal({
      message: `${SUBMODULE_PATH} is not checked out, and overlays need it`,
      fix: 'Run "git submodule update --init".',
    });
  }
  const head = (await askGit(folder, 'rev-parse', 'HEAD')) ?? '';
  if (head === pin) return [];
  return [
    `${SUBMODULE_PATH} is compared as it is checked out (${head.slice(0, 12)}), not as it is pinned (${pin.slice(0, 12)})`,
  ];
}

async function sinceBase(after: Workspace, base: Base & { ref: string }): Promise<Compared> {
  const change = await changeSince(after, base);
  if (change.refusal) throw change.refusal;
  return { ...sidesSince(base.ref, change), change, warnings: change.warnings };
}

async function withPin(
  before: Workspace,
  { commit, label }: { commit: string; label: string },
): Promise<Compared> {
  return {
    from: 'the working tree',
    to: `${SUBMODULE_PATH} at ${label}`,
    change: await changeToPin(before, commit),
    warnings: await generatedClusterNotices(before.root, commit),
  };
}

/** Holds what `--fail-on` asks about against the settings, the commits and the accepted findings. */
async function judgeDiff(
  change: Change | ChangeSinceBase,
  result: Diff,
  { failOn = [] }: DiffOptions,
  base?: string,
): Promise<Diff['failOn']> {
  const { after } = change;
  const since = 'mergeBase' in change ? change : undefined;
  const judge = new Judge(after, today(), since);
  // The rules run only where something would fail, and an accepted finding could explain it.
  const check = async (): Promise<readonly Judged[]> => {
    if (!since || !(await judge.hasAcceptances())) return [];
    const { validateUnits } = await import('../run/validate.js');
    const asked = { base, affected: true, offline: true, listsUnchecked: false };
    return (await validateUnits(after, [...after.units], asked, since)).judged;
  };
  let checked: ReturnType<typeof check> | undefined;
  const judged = await judgeOutcomes(change, result, failOn, {
    judge,
    findings: () => (checked ??= check()),
  });
  const findings = judged.flatMap(({ shown, acceptance }) => (acceptance ? [] : shown));
  return hideSecrets({ findings, accepted: acceptedAmong(judged) }, secretsOf(change));
}

/** What a branch, or a pin that is not made yet, does to the clusters. */
export async function diff(
  root: string,
  comparison: Comparison,
  options: DiffOptions = {},
): Promise<Diff> {
  const other =
    'base' in comparison
      ? { ...(await readBase(root, comparison.base)), ref: comparison.base }
      : comparison;
  const allowed = await allowedByBase(root, 'ref' in other ? other : undefined, options);
  const workspace = await openWorkspace(root, allowed.options);
  const checkout = await submoduleWarnings(workspace);
  const { from, to, change, warnings } = await ('ref' in other
    ? sinceBase(workspace, other)
    : withPin(workspace, other.pin));
  const notices = [...allowed.notices, ...checkout, ...warnings];
  const result = await describeChange(change, { from, to, warnings: notices });
  if (!options.failOn?.length) return result;
  const base = 'ref' in other ? other.ref : undefined;
  return { ...result, failOn: await judgeDiff(change, result, options, base) };
}
