// What a change does to the clusters. `diff` and `validate --base` both show it.
import { compareText } from '@ws-shared/collections';
import { isWithin } from '@ws-shared/layout';
import { counted, firstFew } from '@ws-shared/problems';
import { hideSecrets } from '@ws-shared/system/secrets';
import type { Workspace } from '@ws-shared/workspace';
import type { ChangeSinceBase } from '../change/base.js';
import { reachedUnits, secretsOf, type Change, type Reached } from '../change/change.js';
import { compareClusters } from '../change/clusters.js';
import { deletionsIn, type Deletion } from '../change/deletions.js';
import type { Diff, OverlayChange } from '../change/model.js';
import { versionChanges } from '../change/versions.js';
import { foldersNotCheckedOut, NOT_CHECKED_OUT } from '../checkout.js';
import { withoutIgnored } from './ignore.js';

export function sidesSince(ref: string, { mergeBase }: ChangeSinceBase): Pick<Diff, 'from' | 'to'> {
  return { from: `${ref} (${mergeBase.slice(0, 7)})`, to: 'the working tree' };
}

/** Files that a sparse checkout lacks can be read neither before nor after the change. */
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

/** Without resources, no unit is built in full, and `overlays` lists only what a sparse checkout lacks. */
export async function describeChange(
  change: Change,
  { from, to, warnings }: Pick<Diff, 'from' | 'to' | 'warnings'>,
  { pairs = change.pairs, withResources = true } = {},
): Promise<Diff> {
  const { after: workspace } = change;
  const reached = change.paths.length > 0 ? await reachedUnits(change, pairs) : [];
  const overlaysOf = withResources ? await import('../change/overlays.js') : undefined;
  const compared =
    (await overlaysOf?.compareOverlays(change, reached)) ?? new Map<Reached, OverlayChange>();
  const isCompared = (pair: Reached): boolean =>
    !['broken', 'not-compared'].includes(compared.get(pair)?.status ?? '');
  const clusters = await compareClusters(change, reached, { isCompared });
  const sparse = await sparseLimits(workspace, change.paths);

  const asked = new Set(pairs);
  const others = new Set(
    change.pairs.flatMap((pair) => (asked.has(pair) ? [] : (pair.before?.id ?? []))),
  );
  const environments = new Set(pairs.map(({ before }) => before?.destination.cluster));
  // A removed deployer takes along the objects of units whose own files are as they were.
  const isAsked = ({ unit, environment, deletedWith }: Deletion): boolean =>
    !others.has(unit) || (deletedWith !== undefined && environments.has(environment));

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
    deletions: reached.length > 0 ? (await deletionsIn(change)).filter(isAsked) : [],
    versions: await versionChanges(change, reached),
    overlays: overlays.sort((a, b) => compareText(a.unit ?? a.path, b.unit ?? b.path)),
    ignored,
    warnings: [
      ...warnings,
      ...sparse.warnings,
      ...(overlaysOf?.partialWarnings(change, compared) ?? []),
      ...clusters.warnings,
    ],
  };
  return hideSecrets(result, secretsOf(change));
}
