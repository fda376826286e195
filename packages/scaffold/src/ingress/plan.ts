import { posix } from 'node:path';
import { describeTarget, routesOf, urlOf } from '@ws-shared/routing';
import { snapshotOf } from '@ws-shared/routing/snapshot';
import { KUSTOMIZATION_FILES } from '@ws-shared/layout';
import { resourceId, textAt, type Resource } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { Draft, type FileTree, type Plan } from '../files/index.js';
import { addEntry } from '../overlays/entries.js';
import { RELEASE_FOLDER } from '../overlays/environment.js';
import { readKustomization, startOverlay } from '../overlays/kustomization.js';
import { findObject } from '../overlays/objects.js';
import { applicationFolder, chosenOverlays } from '../overlays/targets.js';
import { shareList } from '../shared-list/share.js';
import { saveEditedCopies } from '../shared-list/store.js';
import { withServiceDetails } from './infer.js';
import { requestedEntry, type IngressRequest } from './request.js';

export interface IngressPlan extends Plan {
  /** What the entry serves in each overlay. */
  routes: { overlay: string; url: string; backend: string }[];
}

/** kustomize would refuse to build an overlay that has the same object twice. */
export function refuseTakenNames(draft: Draft, folder: string, resources: Resource[]): void {
  const overlay = readKustomization(draft, folder)?.content;
  const [prefix, suffix] = ['namePrefix', 'nameSuffix'].map((key) => textAt(overlay, key) ?? '');
  // The entry itself is in a release of one of these two.
  const isBase = (other: string): boolean =>
    other !== folder && other !== posix.join(folder, RELEASE_FOLDER);
  for (const resource of resources) {
    const { name, namespace = 'default' } = resource.metadata ?? {};
    const found = findObject(draft, folder, resource.kind, `${prefix}${name}${suffix}`, isBase);
    if (found === undefined || (found.namespace ?? 'default') !== namespace) continue;
    throw new Refusal({
      file: found.file,
      message: `already has ${resourceId(resource)}, so ${folder} would not build`,
      fix: KUSTOMIZATION_FILES.includes(posix.basename(found.file))
        ? 'Choose another name with --name, or change the entry there.'
        : 'Choose another name with --name, or convert that one with "ws-shared migrate".',
    });
  }
}

export function servedRoutes(overlay: string, resources: Resource[]): IngressPlan['routes'] {
  return routesOf(snapshotOf(resources))
    .filter(({ redirect }) => redirect === undefined)
    .map((route) => ({ overlay, url: urlOf(route), backend: describeTarget(route) }));
}

/** `destination` gives the namespace that an overlay is deployed to, if that is known. */
export function planIngress(
  tree: FileTree,
  request: IngressRequest,
  destination: (folder: string) => string | undefined = () => undefined,
): IngressPlan {
  const asked = requestedEntry(request);
  const draft = new Draft(tree);
  const edited = new Set<string>();
  const overlays = chosenOverlays(draft, request);
  const routes = overlays.flatMap(({ folder, environment }) => {
    startOverlay(draft, folder);
    const resources = addEntry(draft, folder, asked, {
      environment,
      release: request.release,
      update: request.update,
      complete: (entry, release, present) =>
        withServiceDetails(draft, folder, entry, release, { present, destination }),
      onEdit: (file) => edited.add(file),
    });
    refuseTakenNames(draft, folder, resources);
    return servedRoutes(folder, resources);
  });
  saveEditedCopies(draft, edited);
  if (request.shared) {
    for (const folder of new Set(overlays.map(({ folder }) => applicationFolder(folder))))
      shareList(draft, folder);
  }
  return { ...draft.plan(), routes };
}
