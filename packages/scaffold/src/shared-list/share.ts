import { posix } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import { listAt } from '@ws-shared/manifests';
import { Refusal, UsageError } from '@ws-shared/problems';
import { Draft, tidyPath, whyOffLimits, type FileTree, type Plan } from '../files/index.js';
import { writeDerived } from '../overlays/derived.js';
import { environmentOrLocal, readConfig } from '../overlays/environment.js';
import { readKustomization } from '../overlays/kustomization.js';
import {
  releasesUnder,
  releaseEntries,
  usesSharedList,
  type Release,
} from '../overlays/releases.js';
import { appendIn, removeIn, removeWithParents } from '../yaml/index.js';
import { appendComments } from '../yaml/comments.js';
import { itemComments } from '../yaml/lists.js';
import { COPY_FILE, entriesFor, entryName, findList, LIST_FILE, readList } from './format.js';
import { storeEntry } from './store.js';

const NEW_LIST = `# The ingresses of every overlay below. After an edit, run "ws-shared generate".
ingresses: []
`;

function refuse({ kustomization }: Release, message: string, fix: string): never {
  throw new Refusal({ file: kustomization.file, message, fix });
}

/** Takes the entries out of the release, and has it read the copy. */
function switchToCopy(draft: Draft, release: Release): void {
  const { kustomization, path, entriesLayer } = release;
  const list = [...entriesLayer.path, 'ingresses'];
  if (entriesLayer.file === kustomization.file) removeWithParents(draft, kustomization.file, list);
  else removeIn(draft, entriesLayer.file, list);
  appendIn(draft, kustomization.file, [...path, 'additionalValuesFiles'], COPY_FILE);
}

function refuseUnshareable(
  draft: Draft,
  release: Release,
  earlier: Release | undefined,
  environment: string,
): void {
  const { folder } = release.kustomization;
  if (earlier) {
    refuse(
      release,
      `has a second list for the environment ${environment}, beside that of ${earlier.kustomization.file}`,
      'Name the folder of one application, with one release of the chart for each environment.',
    );
  }
  if (usesSharedList(release)) return;
  if (!isWithin(release.entriesLayer.file, folder)) {
    refuse(
      release,
      `takes its ingresses from ${release.entriesLayer.file}`,
      'Move them into the overlay first.',
    );
  }
  if (draft.exists(posix.join(folder, COPY_FILE)))
    refuse(release, `has a ${COPY_FILE} beside it`, 'Rename that file.');
  const names = releaseEntries(release).map(entryName);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) refuse(release, `has two entries named "${twice}"`, 'Give one another ingress.name.');
}

/** Moves the entries of the overlays below the folder into one list there. */
export function shareList(draft: Draft, application: string): void {
  const listFile = posix.join(application, LIST_FILE);
  const config = readConfig(draft);
  const releases = new Map<string, Release>();
  // A base's own release serves every environment already.
  const isBase = ({ kustomization }: Release): boolean =>
    /(?:^|\/)base(?:\/|$)/.test(kustomization.folder);
  // Reading the kustomization again refuses, with the line at fault.
  const onUnreadable = (folder: string): void => void readKustomization(draft, folder);
  for (const release of releasesUnder(draft, application, { onUnreadable }).filter(
    (it) => !isBase(it),
  )) {
    const { folder } = release.kustomization;
    const nearest = findList(draft, folder);
    const isNearer =
      nearest !== undefined && nearest !== listFile && isWithin(nearest, application);
    if (isNearer || (nearest !== listFile && usesSharedList(release))) {
      refuse(release, `has the list ${nearest} above it already`, 'Name the folder of that list.');
    }
    const { name } = environmentOrLocal(draft, config, folder);
    refuseUnshareable(draft, release, releases.get(name), name);
    releases.set(name, release);
  }
  if (releases.size === 0) {
    const fix = 'Name the folder that holds its overlays, such as apps/web.';
    throw new UsageError({
      file: application,
      message: 'has no overlay with the ingress chart',
      fix,
    });
  }

  if (!draft.isFile(listFile)) draft.write(listFile, NEW_LIST);
  const list = readList(
    draft,
    listFile,
    config.environments.map(({ name }) => name),
  );
  const joining = [...releases.values()].filter((release) => !usesSharedList(release));
  const entries = new Map([
    ...Object.keys(list.environments ?? {}).map((name) => [name, entriesFor(list, name)] as const),
    ...[...releases].map(
      ([name, release]) =>
        [
          name,
          joining.includes(release) ? releaseEntries(release) : entriesFor(list, name),
        ] as const,
    ),
  ]);
  const comments = new Map<string, string[]>();
  for (const release of joining) {
    const { file, path } = release.entriesLayer;
    const found = itemComments(draft.read(file) ?? '', [...path, 'ingresses']);
    for (const [index, entry] of releaseEntries(release).entries()) {
      const name = entryName(entry);
      comments.set(name, [...new Set([...(comments.get(name) ?? []), ...(found[index] ?? [])])]);
    }
  }
  const names = new Set(
    [...listAt(list, 'ingresses'), ...[...entries.values()].flat()].map(entryName),
  );
  for (const name of joining.length > 0 ? names : []) {
    const wanted = new Map(
      [...entries].map(([key, all]) => [key, all.find((it) => entryName(it) === name)]),
    );
    storeEntry(draft, listFile, name, wanted, comments.get(name));
  }
  keepComments(draft, listFile, [...comments.values()].flat());

  for (const release of joining) switchToCopy(draft, release);
  for (const {
    kustomization: { folder },
  } of releases.values()) {
    writeDerived(draft, posix.join(folder, COPY_FILE), () =>
      environmentOrLocal(draft, config, folder),
    );
  }
}

/** The comments of entries that are not shared, or were there already, go to the end of the file. */
function keepComments(draft: Draft, file: string, comments: string[]): void {
  const text = draft.read(file) ?? '';
  appendComments(
    draft,
    file,
    comments.filter((comment) => !text.includes(comment)),
  );
}

export function planShare(
  tree: FileTree,
  { applications }: { applications: readonly string[] },
): Plan {
  const draft = new Draft(tree);
  for (const given of applications) {
    const folder = tidyPath(given);
    const fault = whyOffLimits(folder);
    if (fault)
      throw new UsageError({ file: given, message: fault, fix: 'Name a folder such as apps/web.' });
    shareList(draft, folder);
  }
  return draft.plan();
}
