import { compareText } from '@ws-shared/collections';
import { isWithin, SUBMODULE_PATH } from '@ws-shared/layout';
import { counted, firstFew, Refusal } from '@ws-shared/problems';
import { differingFiles, sharedCheckout, stagedPin } from '@ws-shared/submodule';
import { askGit } from '@ws-shared/system/git';
import {
  changesSince,
  openWorkspace,
  type Workspace,
  type WorkspaceOptions,
} from '@ws-shared/workspace';
import { foldersNotCheckedOut, NOT_CHECKED_OUT } from '../checkout.js';
import { generatedClusterNotices } from '../pin-check.js';
import { withRevisions, type Revisions } from '../revisions/revision.js';
import { compareClusters } from './clusters.js';
import { withoutIgnored } from './ignore.js';
import type { Diff, OverlayChange } from './model.js';
import { compareOverlays, partialWarnings } from './overlays.js';
import { reachedUnits, type Sides } from './units.js';

export type { Cause, DeclaredChange, Diff, FieldChange } from './model.js';
export type { OverlayChange, ResourceChange, RouteChange } from './model.js';
export { NOT_CHECKED_OUT } from '../checkout.js';
export { ROUTE_TRAITS } from './routes.js';

/** A pin's commit must be in the submodule already. */
export type Comparison = { base: string } | { pin: { commit: string; label: string } };

interface Compared extends Pick<Diff, 'from' | 'to' | 'warnings'> {
  /** Missing when nothing differs. */
  sides?: Sides;
  changed: string[];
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

async function sinceBase(after: Workspace, base: string, revisions: Revisions): Promise<Compared> {
  const changes = await changesSince(after.root, base);
  const labels = { from: `${base} (${changes.mergeBase.slice(0, 7)})`, to: 'the working tree' };
  if (changes.paths.length === 0) return { ...labels, changed: [], warnings: [] };
  const { workspace: before, warnings } = await revisions.atBase(changes);
  return { ...labels, sides: { before, after }, changed: changes.paths, warnings };
}

async function withPin(
  before: Workspace,
  { commit, label }: { commit: string; label: string },
  revisions: Revisions,
): Promise<Compared> {
  const changed = await differingFiles(`${before.root}/${SUBMODULE_PATH}`, commit);
  const isUsed = before.units.some((unit) => before.inputs(unit).usesSubmodule);
  const after = isUsed && changed.length > 0 && (await revisions.withPin(commit)).workspace;
  return {
    from: 'the working tree',
    to: `${SUBMODULE_PATH} at ${label}`,
    ...(after && { sides: { before, after } }),
    changed,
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
  const workspace = await openWorkspace(root, options);
  return withRevisions(workspace, options, async (revisions) => {
    const checkout = await submoduleWarnings(workspace);
    const { from, to, sides, changed, warnings } = await ('base' in comparison
      ? sinceBase(workspace, comparison.base, revisions)
      : withPin(workspace, comparison.pin, revisions));
    const compared = sides && (await compareOverlays(sides, await reachedUnits(sides, changed)));
    const clusters = compared && (await compareClusters(sides, compared));
    const sparse = await sparseLimits(workspace, changed);

    let ignored = 0;
    const overlays = [...(compared?.values() ?? []), ...sparse.overlays].map((overlay) => {
      const { shown, hidden } = withoutIgnored(
        overlay.resources,
        workspace.config.diff?.ignore ?? [],
      );
      ignored += hidden;
      const isSame = overlay.status === 'changed' && shown.length === 0;
      return { ...overlay, status: isSame ? 'unchanged' : overlay.status, resources: shown };
    });
    return {
      from,
      to,
      routes: clusters?.routes ?? [],
      declared: clusters?.declared ?? [],
      overlays: overlays.sort((a, b) => compareText(a.unit ?? a.path, b.unit ?? b.path)),
      ignored,
      warnings: [
        ...checkout,
        ...warnings,
        ...sparse.warnings,
        ...(compared ? partialWarnings(sides, compared) : []),
        ...(clusters?.warnings ?? []),
      ],
    };
  });
}
