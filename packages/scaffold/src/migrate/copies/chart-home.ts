// Points a kustomization's releases of the ingress chart at the submodule.
import { posix } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import { field } from '@ws-shared/manifests';
import { referenceTo, tidyPath, type Draft } from '../../files/index.js';
import {
  ensureKustomization,
  pathsRead,
  type Kustomization,
} from '../../overlays/kustomization.js';
import { ownFolderFor, writeOwnValues } from '../../overlays/use-chart.js';
import { lostComments } from '../../yaml/comments.js';
import { setIn } from '../../yaml/index.js';
import { appendItems, removeCommentedItem } from '../../yaml/lists.js';
import { giveUp, type Repository } from '../model.js';
import { hasOtherCharts, ingressReleases, SHARED_CHART } from './find.js';

/** kustomize may not read values from above a folder, so the overlay's files go along. */
function takeValuesAlong(draft: Draft, repository: Repository, overlay: string, to: string): void {
  const home = ensureKustomization(draft, to);
  const stillRead = pathsRead(ensureKustomization(draft, overlay));
  const files = ingressReleases(home).flatMap(({ valuesFiles }) => valuesFiles);
  const taken = new Set<string>();
  for (const { field, reference } of files) {
    const file = tidyPath(posix.join(overlay, reference));
    if (taken.has(file) || reference.includes('://')) continue;
    if (!isWithin(file, overlay)) {
      setIn(draft, home.file, field, referenceTo(file, to));
      continue;
    }
    const moved = posix.join(to, referenceTo(file, overlay));
    if (draft.exists(moved)) giveUp(`${moved} is in the way`, 'Rename it.');
    draft.write(moved, draft.read(file) ?? '');
    draft.mark(moved, 'copied');
    draft.copyMode(file, moved);
    taken.add(file);
    if (stillRead.includes(file) || repository.readers(file).some((other) => other !== overlay))
      draft.note(`${moved} is a copy of ${file}, which has other readers`);
    else draft.delete(file);
  }
}

/** A kustomization has one `chartHome`, so beside other charts the releases get a folder of their own. */
function moveReleases(draft: Draft, repository: Repository, overlay: Kustomization): string {
  const releases = ingressReleases(overlay);
  const home = ownFolderFor(draft, overlay);
  if (home.content.helmCharts) giveUp(`${home.file} has releases already`, 'Rename its folder.');
  const items = releases.toReversed().map(({ field: path, namespace }) => {
    const before = draft.read(overlay.file) ?? '';
    removeCommentedItem(draft, overlay.file, ['helmCharts'], Number(path[1]));
    return {
      // A release would otherwise lose the namespace that the overlay gives it.
      value: { ...(field(overlay.content, ...path) as object), ...(namespace && { namespace }) },
      comments: lostComments(before, draft.read(overlay.file) ?? ''),
    };
  });
  appendItems(draft, home.file, ['helmCharts'], items.reverse());
  draft.mark(home.file, 'copied');
  takeValuesAlong(draft, repository, overlay.folder, home.folder);
  return home.folder;
}

export function useSharedChart(draft: Draft, repository: Repository, overlay: string): void {
  const before = ensureKustomization(draft, overlay);
  const copy = tidyPath(posix.join(overlay, ingressReleases(before)[0]?.chart ?? ''));
  const folder = hasOtherCharts(before) ? moveReleases(draft, repository, before) : overlay;
  const home = ensureKustomization(draft, folder);
  const chartHome = referenceTo(posix.dirname(SHARED_CHART), folder);
  setIn(draft, home.file, ['helmGlobals', 'chartHome'], chartHome);

  // A copy inside the overlay was read without lifting the load restrictor, and that must stay so.
  if (!isWithin(copy, overlay)) return;
  let valuesFile: string | undefined;
  for (const { field: path } of ingressReleases(home)) {
    if (field(home.content, ...path, 'valuesFile') != null) continue;
    setIn(
      draft,
      home.file,
      [...path, 'valuesFile'],
      (valuesFile ??= writeOwnValues(draft, folder)),
    );
  }
}
