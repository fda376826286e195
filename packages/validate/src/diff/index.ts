import { compareText } from '@ws-shared/collections';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { counted, firstFew, Refusal } from '@ws-shared/problems';
import { sharedCheckout, stagedPin } from '@ws-shared/submodule';
import { askGit } from '@ws-shared/system/git';
import { hideSecrets } from '@ws-shared/system/secrets';
import { openWorkspace, type Workspace, type WorkspaceOptions } from '@ws-shared/workspace';
import { foldersNotCheckedOut, NOT_CHECKED_OUT } from '../checkout.js';
import { generatedClusterNotices } from '../pin-check.js';
import { allowedByBase } from '../change/allowances.js';
import { changeSince, changeToPin, readBase, type Base } from '../change/base.js';
import { compareClusters } from '../change/clusters.js';
import { deletionsIn } from '../change/deletions.js';
import { withoutIgnored } from './ignore.js';
import type { Diff, OverlayChange } from '../change/model.js';
import { compareOverlays, partialWarnings } from '../change/overlays.js';
import { reachedUnits, secretsOf, type Change, type Reached } from '../change/change.js';

export type { Cause, DeclaredChange, Diff, FieldChange } from '../change/model.js';
export type { OverlayChange, ResourceChange, RouteChange } from '../change/model.js';
export type { Deletion } from '../change/deletions.js';
export { NOT_CHECKED_OUT } from '../checkout.js';
export { ROUTE_TRAITS } from '../change/routes.js';

/** A pin's commit must be in the submodule already. */
export type Comparison = { base: string } | { pin: { commit: string; label: string } };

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
  const from = `${base.ref} (${base.mergeBase.slice(0, 7)})`;
  return { from, to: 'the working tree', change, warnings: change.warnings };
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

/** What a sparse checkout lacks is on neither side. */
async function sparseLimits(
  workspace: Workspace,
  changed: readonly string[],
): Promise<Pick<Diff, 'overlays' | 'warnings'>> {
  const folders = await foldersNotCheckedOut(workspace);
  if (folders.length === 0) return { overlays: [], warnings: [] };
  const overlays = folders
    .filter((folder) => changed.some((path) => isWithin(path, folder)))
    .map((path): OverlayChange => {
      const problems = [{ message: NOT_CHECKED_OUT }];
      const status = 'not-compared';
      return { path, environment: null, deployedBy: null, status, resources: [], problems };
    });
  const count = counted(folders.length, 'folder');
  const warning = `this sparse checkout lacks ${count} that the change may also reach: ${firstFew(folders)}`;
  return { overlays, warnings: [warning] };
}

/** What a branch, or a pin that is not made yet, does to the clusters. */
export async function diff(
  root: string,
  comparison: Comparison,
  options: WorkspaceOptions = {},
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
  const reached = change.paths.length > 0 ? await reachedUnits(change) : [];
  const compared = await compareOverlays(change, reached);
  const isCompared = (pair: Reached): boolean =>
    !['broken', 'not-compared'].includes(compared.get(pair)?.status ?? '');
  const clusters = await compareClusters(change, reached, { isCompared });
  const sparse = await sparseLimits(workspace, change.paths);

  let ignored = 0;
  const overlays = [...compared.values(), ...sparse.overlays].map((overlay) => {
    const { shown, hidden } = withoutIgnored(
      overlay.resources,
      workspace.config.diff?.ignore ?? [],
    );
    ignored += hidden;
    const isSame = overlay.status === 'changed' && shown.length === 0;
    return { ...overlay, status: isSame ? 'unchanged' : overlay.status, resources: shown };
  });
  const result = {
    from,
    to,
    routes: clusters.routes,
    declared: clusters.declared,
    deletions: reached.length > 0 ? await deletionsIn(change) : [],
    overlays: overlays.sort((a, b) => compareText(a.unit ?? a.path, b.unit ?? b.path)),
    ignored,
    warnings: [
      ...allowed.notices,
      ...checkout,
      ...warnings,
      ...sparse.warnings,
      ...partialWarnings(change, compared),
      ...clusters.warnings,
    ],
  };
  return hideSecrets(result, secretsOf(change));
}
