import { posix } from 'node:path';
import { field, isResource, listAt, textAt } from '@ws-shared/manifests';
import { Refusal, type FieldPath } from '@ws-shared/problems';
import { generatedLabel, whyOffLimits, type Draft } from '../files/index.js';
import { filesUnder, noteList, placesSpelling } from '../files/search.js';
import { RELEASE_FOLDER } from '../overlays/environment.js';
import {
  includedKustomizations,
  kustomizationFolders,
  pathsIn,
  type Kustomization,
} from '../overlays/kustomization.js';
import { findObject } from '../overlays/objects.js';
import { releaseEntries, releasesUnder, type Release } from '../overlays/releases.js';
import { entryName } from '../shared-list/format.js';
import { readDocuments, rewriteDocument } from '../yaml/documents.js';
import { setIn, withValueAt } from '../yaml/index.js';
import type { FoundEntry } from './find.js';

interface Renaming {
  name: string;
  newName: string;
}

function serviceFields(entry: unknown): FieldPath[] {
  const paths = listAt(entry, 'ingress', 'paths').map((_, index) => ['ingress', 'paths', index]);
  return [[], ...paths, ['ingress', 'defaultBackend']].map((path) => [...path, 'service', 'name']);
}

export function withService(entry: unknown, from: string, to: string): unknown {
  return serviceFields(entry)
    .filter((path) => field(entry, ...path) === from)
    .reduce((edited, path) => withValueAt(edited, path, to), entry);
}

/** The overlay that builds the release, which may be in a folder of its own. */
function overlayFolder({ kustomization: { folder } }: Release): string {
  return posix.basename(folder) === RELEASE_FOLDER ? posix.dirname(folder) : folder;
}

function withServiceRenamed(text: string, file: string, { name, newName }: Renaming): string {
  const documents = readDocuments(text, file).map((document) => {
    const { value } = document;
    if (!isResource(value) || value.kind !== 'Service' || value.metadata?.name !== name)
      return document.text;
    return rewriteDocument(document, file, withValueAt(value, ['metadata', 'name'], newName));
  });
  return documents.join('');
}

function renameInFile(draft: Draft, file: string, request: Renaming): void {
  const text = whyOffLimits(file) ? undefined : draft.read(file);
  if (!text?.includes(request.name) || generatedLabel(text) !== undefined) return;
  draft.write(file, withServiceRenamed(text, file, request));
}

/** The Service's manifest, and the patches that name it. */
function renameInKustomization(
  draft: Draft,
  kustomization: Kustomization,
  request: Renaming,
): void {
  const { folder, file, content } = kustomization;
  const files = pathsIn(kustomization, 'resources', 'patchesStrategicMerge');
  for (const list of ['patches', 'patchesJson6902']) {
    for (const [index, patch] of listAt(content, list).entries()) {
      if (
        textAt(patch, 'target', 'kind') === 'Service' &&
        textAt(patch, 'target', 'name') === request.name
      ) {
        setIn(draft, file, [list, index, 'target', 'name'], request.newName);
      }
      const [path, inline] = [textAt(patch, 'path'), textAt(patch, 'patch')];
      if (path) files.push(posix.join(folder, path));
      if (!inline?.includes(request.name)) continue;
      setIn(draft, file, [list, index, 'patch'], withServiceRenamed(inline, file, request));
    }
  }
  for (const path of files) renameInFile(draft, path, request);
}

/** Renames the Service where it is written, with all else that builds on that manifest. */
export function renameService(
  draft: Draft,
  found: FoundEntry[],
  request: Renaming,
  ignored: ReadonlySet<string>,
): void {
  const { name, newName } = request;
  const manifests = new Set<string>();
  for (const { release } of found.filter(
    ({ entry }) => textAt(entry, 'service', 'name') === name,
  )) {
    const folder = overlayFolder(release);
    const service = findObject(draft, folder, 'Service', name);
    if (service && findObject(draft, folder, 'Service', newName)) {
      const fix = 'Choose another name, or add --keep-service.';
      throw new Refusal({ file: folder, message: `has a Service "${newName}" already`, fix });
    }
    if (service?.object.metadata?.name === name && !whyOffLimits(service.file))
      manifests.add(service.file);
    else if (!findObject(draft, folder, 'Service', newName)) {
      draft.note(
        `${folder} has no manifest of a Service named ${name}: rename that to ${newName} where it is made, or use --keep-service`,
      );
    }
  }
  if (manifests.size === 0) return;

  const builds = (folder: string): boolean =>
    includedKustomizations(draft, folder).some((it) =>
      pathsIn(it, 'resources').some((path) => manifests.has(path)),
    );
  const isChosen = ({ kustomization }: Release, index: number): boolean =>
    found.some((it) => it.release.kustomization.file === kustomization.file && it.index === index);
  for (const release of releasesUnder(draft, '.', { ignored }).filter((it) =>
    builds(overlayFolder(it)),
  )) {
    for (const [index, entry] of releaseEntries(release).entries()) {
      if (isChosen(release, index) || withService(entry, name, newName) === entry) continue;
      throw new Refusal({
        file: release.entriesLayer.file,
        message: `its entry "${entryName(entry)}" sends requests to the Service ${name} too`,
        fix: 'Choose every overlay that has this Service, or add --keep-service.',
      });
    }
  }
  const users = kustomizationFolders(draft, '.', ignored).filter(builds);
  const kustomizations = users.flatMap((folder) => includedKustomizations(draft, folder));
  // Another base of these overlays is left out, since it may have a Service of the same name.
  for (const kustomization of new Map(kustomizations.map((it) => [it.file, it])).values()) {
    if (users.includes(kustomization.folder) || kustomization.content.kind === 'Component') {
      renameInKustomization(draft, kustomization, request);
    }
  }
  const files = [...new Set(users.flatMap((folder) => filesUnder(draft, folder, ignored)))];
  const heading = `the Service is now ${newName}, also in the cluster's DNS; check whether these files mean it by "${name}"`;
  noteList(draft, heading, placesSpelling(draft, { names: [name], files }));
}
