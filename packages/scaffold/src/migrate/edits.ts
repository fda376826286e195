import { groupBy } from '@ws-shared/collections';
import { whyOffLimits, type Draft } from '../files/index.js';
import { useComponent } from '../overlays/component.js';
import { appendEntries } from '../overlays/entries.js';
import { ensureKustomization } from '../overlays/kustomization.js';
import { addRelease, writeOwnValues } from '../overlays/use-chart.js';
import { appendComments, commentsIn } from '../yaml/comments.js';
import { rewriteDocument } from '../yaml/documents.js';
import { setIn } from '../yaml/index.js';
import { appendItems, removeItems } from '../yaml/lists.js';
import { useSharedChart } from './copies/chart-home.js';
import { type DocumentPlace, type Edit, type ReleaseHome, type Repository } from './model.js';
import { changeRelease } from './releases.js';

/** Collects the comments of what is removed, so that they can be written beside what replaces it. */
type CommentSink = string[];

interface DocumentChange extends DocumentPlace {
  becomes?: unknown;
  sink: CommentSink;
}

interface ItemRemoval {
  kustomization: string;
  list: string;
  index: number;
  sink: CommentSink;
}

/** Gives a kustomization that is in no environment a release without root values. */
export function prepareRelease(draft: Draft, { folder, hasRootValues }: ReleaseHome): void {
  const kustomization = ensureKustomization(draft, folder);
  const { helmCharts } = kustomization.content;
  if (hasRootValues || (Array.isArray(helmCharts) && helmCharts.length > 0)) return;
  addRelease(draft, kustomization, writeOwnValues(draft, folder));
}

/** A file with no document left is deleted. Returns the places that listed such files. */
function changeDocuments(
  draft: Draft,
  repository: Repository,
  changes: DocumentChange[],
): ItemRemoval[] {
  return [...groupBy(changes, ({ file }) => file)].flatMap(([file, inFile]) => {
    const byDocument = groupBy(inFile, ({ document }) => document);
    const documents = repository.documents(file) ?? [];
    const kept = documents.flatMap((document, index) => {
      const [change, ...others] = byDocument.get(index) ?? [];
      if (change === undefined) return document;
      if (change.becomes)
        return { ...document, text: rewriteDocument(document, file, change.becomes) };
      for (const { sink } of [change, ...others]) sink.push(...commentsIn(document.text));
      return [];
    });
    const text = kept.map((document) => document.text).join('');
    if (kept.some(({ value }) => value !== null)) {
      const lostFirst = byDocument.has(0) && !byDocument.get(0)?.[0].becomes;
      draft.write(file, lostFirst ? text.replace(/^---[ \t]*\r?\n/, '') : text);
      return [];
    }
    draft.delete(file);
    const { sink } = inFile[0];
    sink.unshift(...commentsIn(text));
    return repository.mentionsOf(file).map(({ file: kustomization, field }) => ({
      kustomization,
      list: String(field[0]),
      index: Number(field[1]),
      sink,
    }));
  });
}

function removeListItems(draft: Draft, removals: ItemRemoval[]): void {
  const byList = groupBy(removals, ({ kustomization, list }) => `${kustomization}\0${list}`);
  for (const items of byList.values()) {
    const [{ kustomization, list }] = items;
    const indexes = new Set(items.map(({ index }) => index));
    // kustomize refuses a kustomization with nothing in it, but takes `resources: []`.
    const keepEmpty = list === 'resources';
    const comments = removeItems(draft, kustomization, [list], indexes, { keepEmpty });
    for (const { index, sink } of items) sink.unshift(...(comments.get(index) ?? []));
  }
}

/** A patch's file goes with the last item that names it. */
function deleteUnlistedPatches(draft: Draft, repository: Repository, edits: readonly Edit[]): void {
  const items = edits.flatMap(({ patches = [] }) => patches.filter((patch) => 'list' in patch));
  for (const [file, removed] of groupBy(items, ({ file }) => file)) {
    if (file === undefined || whyOffLimits(file)) continue;
    const places = new Set(removed.map((it) => `${it.kustomization} ${it.list} ${it.index}`));
    if (places.size === repository.mentionsOf(file).length) draft.delete(file);
  }
}

/** Makes all the edits. Each file is edited a fixed number of times, however many touch it. */
export function applyEdits(draft: Draft, repository: Repository, edits: readonly Edit[]): void {
  for (const { file, path, value } of edits.flatMap(({ settings = [] }) => settings))
    setIn(draft, file, path, value);
  const documents: DocumentChange[] = [];
  const items: ItemRemoval[] = [];
  const commented = edits.map((edit) => {
    const ofManifest: CommentSink = [];
    if (edit.manifest) documents.push({ ...edit.manifest, sink: ofManifest });
    const ofPatches = (edit.patches ?? []).map((patch) => {
      const sink = 'list' in patch ? [...patch.comments] : [];
      if ('list' in patch) items.push({ ...patch, sink });
      else documents.push({ ...patch, sink });
      return { overlay: patch.overlay, sink };
    });
    const commentsFor = (folder: string): string[] => [
      ...ofManifest,
      ...ofPatches.flatMap(({ overlay, sink }) => (overlay === folder ? sink : [])),
    ];
    return { edit, commentsFor };
  });
  removeListItems(draft, [...items, ...changeDocuments(draft, repository, documents)]);
  deleteUnlistedPatches(draft, repository, edits);

  for (const { release } of edits) if (release) changeRelease(draft, release);

  const entries = commented.flatMap(({ edit, commentsFor }) =>
    (edit.entries ?? []).map((it) => ({
      ...it,
      value: it.entry,
      comments: commentsFor(it.folder),
    })),
  );
  for (const [folder, added] of groupBy(entries, ({ folder }) => folder)) {
    prepareRelease(draft, added[0]);
    appendEntries(draft, folder, added, added[0].environment);
  }

  const components = commented.flatMap(({ edit, commentsFor }) =>
    (edit.components ?? []).map((it) => ({ ...it, comments: commentsFor(it.folder) })),
  );
  for (const [folder, uses] of groupBy(components, ({ folder }) => folder)) {
    useComponent(draft, folder, { environment: uses[0].environment });
    const { file } = repository.kustomization(folder);
    const patches = uses.flatMap(({ patch }) => (patch ? { value: patch } : []));
    appendItems(draft, file, ['patches'], patches);
    appendComments(
      draft,
      file,
      uses.flatMap(({ comments }) => comments),
    );
  }
  // This comes last, because it may move the releases that the edits above have changed.
  for (const { sharedChartIn: folder } of edits)
    if (folder !== undefined) useSharedChart(draft, repository, folder);
  for (const note of edits.flatMap(({ notes = [] }) => notes)) draft.note(note);
}
