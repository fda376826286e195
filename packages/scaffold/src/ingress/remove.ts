import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ENVIRONMENT_VALUES_FILE, INGRESS_CHART } from '@ws-shared/layout';
import { field, listAt, textAt } from '@ws-shared/manifests';
import { committedText } from '../files/committed.js';
import { Draft, generatedLabel, type FileTree } from '../files/index.js';
import { noteList, placesSpelling } from '../files/search.js';
import { ignoredFolders } from '../generate/ignored.js';
import { disclaim, RELEASE_FOLDER } from '../overlays/environment.js';
import {
  ensureKustomization,
  KUSTOMIZATION_HEAD,
  pathsIn,
  readKustomization,
} from '../overlays/kustomization.js';
import { releaseEntries, type Release } from '../overlays/releases.js';
import { RELEASE_NAME } from '../overlays/use-chart.js';
import { saveEditedCopies } from '../shared-list/store.js';
import { removeWithParents, setIn } from '../yaml/index.js';
import { removeCommentedItem } from '../yaml/lists.js';
import {
  findEntries,
  renderEntry,
  requireWholeApplications,
  tlsSecrets,
  type EntryChoice,
} from './find.js';
import { servedRoutes, type IngressPlan } from './plan.js';

/** A release as `add` writes it, before it has an entry. */
const BARE_RELEASE = {
  name: INGRESS_CHART,
  releaseName: RELEASE_NAME,
  valuesFile: ENVIRONMENT_VALUES_FILE,
};

function removeRelease(draft: Draft, { kustomization: { folder, file }, path }: Release): void {
  const { content } = ensureKustomization(draft, folder);
  if (!isDeepStrictEqual(field(content, ...path), BARE_RELEASE)) return;
  removeWithParents(draft, file, path);
  if (listAt(content, 'helmCharts').length > 1) return;
  if (textAt(content, 'helmGlobals', 'chartHome')?.endsWith('helm')) {
    removeWithParents(draft, file, ['helmGlobals', 'chartHome']);
  }
  const values = posix.join(folder, ENVIRONMENT_VALUES_FILE);
  if (generatedLabel(draft.read(values)) !== undefined) draft.delete(values);
}

/** kustomize refuses a kustomization with nothing in it, so that one goes whatever git says. */
function removeOverlay(
  draft: Draft,
  { kustomization: { folder, file } }: Release,
  wasNeverCommitted: boolean,
): void {
  const { resources, ...rest } = ensureKustomization(draft, folder).content;
  const isBare = Object.keys(rest).every((key) => key in KUSTOMIZATION_HEAD);
  const onlyListsBase =
    Array.isArray(resources) && resources.length === 1 && /\/base$/.test(String(resources[0]));
  if (!isBare || draft.read(file)?.includes('#')) {
    if (isBare && resources === undefined) setIn(draft, file, ['resources'], []);
    return;
  }
  if (resources !== undefined && !(onlyListsBase && wasNeverCommitted)) return;
  draft.delete(file);
  disclaim(draft, folder);
  const parent =
    posix.basename(folder) === RELEASE_FOLDER
      ? readKustomization(draft, posix.dirname(folder))
      : undefined;
  const index = parent ? pathsIn(parent, 'resources').indexOf(folder) : -1;
  if (parent && index >= 0) removeWithParents(draft, parent.file, ['resources', index]);
  else if (!wasNeverCommitted)
    draft.note(`${folder} has nothing left, so it is removed: remove what deploys it too`);
}

/**
 * With a release's last entry goes what `add` made for the first: the list, the release and the
 * overlay. The files do not say which of these were there before, so the last commit does.
 */
async function removeLeftovers(draft: Draft, release: Release): Promise<void> {
  const { file } = release.kustomization;
  const committed = await committedText(draft.root, file);
  const steps = [
    () => removeWithParents(draft, file, [...release.entriesLayer.path, 'ingresses']),
    () => removeRelease(draft, release),
    () => removeOverlay(draft, release, committed === null),
  ];
  const lines = (text?: string | null): string | undefined =>
    text?.replace(/^\uFEFF|\r/g, '').trimEnd();
  const isAsCommitted = (): boolean =>
    draft.isFile(file) && lines(draft.read(file)) === lines(committed);
  for (const step of steps) if (!isAsCommitted()) step();
  // Adding had to end the file's last line.
  if (committed && !/[\r\n]$/.test(committed) && isAsCommitted())
    draft.write(file, draft.read(file)?.trimEnd() ?? '');
}

/** `routes` are the routes that the removal takes away. */
export async function planRemoveIngress(tree: FileTree, choice: EntryChoice): Promise<IngressPlan> {
  const draft = new Draft(tree);
  const ignored = await ignoredFolders(tree);
  const found = findEntries(draft, choice, 'remove', ignored);
  if (!choice.environments?.length) await requireWholeApplications(draft, found);
  // Entries are removed from the last, so that removing a release does not move those that are still to come.
  for (const { release, index } of found.toReversed()) {
    const { file, path } = release.entriesLayer;
    removeCommentedItem(draft, file, [...path, 'ingresses'], index);
    if (file === release.kustomization.file && releaseEntries(release).length === 1) {
      await removeLeftovers(draft, release);
    }
  }
  saveEditedCopies(
    draft,
    found.map(({ release }) => release.entriesLayer.file),
  );

  const rendered = found.map(({ release, entry }) => ({
    folder: release.kustomization.folder,
    resources: renderEntry(release, entry),
  }));
  const routes = rendered.flatMap(({ folder, resources }) => servedRoutes(folder, resources));
  const secrets = tlsSecrets(rendered.flatMap(({ resources }) => resources));
  noteList(draft, 'it no longer uses these Secrets, which stay in the cluster', secrets);
  const names = routes.map(({ url }) => url.split('/')[2] ?? url);
  noteList(draft, 'these files still spell its host', placesSpelling(draft, { names, ignored }));
  return { ...draft.plan(), routes };
}
