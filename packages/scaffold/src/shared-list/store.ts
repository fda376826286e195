import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { listAt } from '@ws-shared/manifests';
import { Refusal } from '@ws-shared/problems';
import { walkFolders, type Draft } from '../files/index.js';
import { writeDerived } from '../overlays/derived.js';
import { environmentOrLocal, readConfig } from '../overlays/environment.js';
import { kustomizationFiles } from '../overlays/kustomization.js';
import { readValue, removeWithParents, updateIn } from '../yaml/index.js';
import { appendItems, removeCommentedItem } from '../yaml/lists.js';
import {
  COPY_FILE,
  differenceFrom,
  entriesFor,
  entryName,
  findList,
  patched,
  readList,
} from './format.js';

/** The entry that each environment is to have; undefined for none. */
type Wanted = ReadonlyMap<string, unknown>;

/** The folders whose kustomization reads a copy of the list. */
function listReaders(draft: Draft, listFile: string): string[] {
  return [...walkFolders(draft, posix.dirname(listFile))]
    .map(([folder]) => folder)
    .filter(
      (folder) =>
        kustomizationFiles(draft, folder).some((file) => draft.read(file)?.includes(COPY_FILE)) &&
        findList(draft, folder) === listFile,
    );
}

/** The entry that most environments have. An entry that only one of several environments has is not shared. */
function sharedEntry(present: unknown, wanted: Wanted): unknown {
  const entries = [...wanted.values()].filter((entry) => entry !== undefined);
  if (entries.length === 0 || (present === undefined && entries.length === 1 && wanted.size > 1))
    return undefined;
  const uses = (entry: unknown): number =>
    entries.filter((other) => isDeepStrictEqual(entry, other)).length;
  const size = (entry: unknown): number => JSON.stringify(entry).length;
  const [best] = entries.toSorted((a, b) => uses(b) - uses(a) || size(a) - size(b));
  return present !== undefined && uses(present) >= uses(best) ? present : best;
}

/** Edits the list as little as gives each environment its entry of that name. */
export function storeEntry(
  draft: Draft,
  file: string,
  name: string,
  wanted: Wanted,
  comments: readonly string[] = [],
): void {
  const entries = listAt(readValue(draft, file), 'ingresses');
  const index = entries.findIndex((entry) => entryName(entry) === name);
  const shared = sharedEntry(entries[index], wanted);
  if (index < 0 && shared) appendItems(draft, file, ['ingresses'], [{ value: shared, comments }]);
  else if (shared) updateIn(draft, file, ['ingresses', index], shared);
  else if (index >= 0) removeCommentedItem(draft, file, ['ingresses'], index);

  for (const [environment, entry] of wanted) {
    const path = ['environments', environment, name];
    if (isDeepStrictEqual(entry, shared)) {
      removeWithParents(draft, file, path);
      continue;
    }
    const difference = entry === undefined ? false : differenceFrom(shared, entry);
    if (entry !== undefined && !isDeepStrictEqual(patched(shared, difference), entry)) {
      throw new Refusal({
        file,
        message: `cannot say that "${name}" has null in ${environment} where the others have a value`,
        fix: 'Give that key to each environment that needs it, not to the shared entry.',
      });
    }
    updateIn(draft, file, path, difference);
  }
}

/**
 * Commands edit an overlay's copy as they would any list. This carries those edits over to the
 * shared lists, and writes their copies anew.
 */
export function saveEditedCopies(draft: Draft, editedFiles: Iterable<string>): void {
  const edited = new Set([...editedFiles].filter((file) => posix.basename(file) === COPY_FILE));
  const config = readConfig(draft);
  const names = config.environments.map(({ name }) => name);
  for (const listFile of new Set(
    [...edited].flatMap((file) => findList(draft, posix.dirname(file)) ?? []),
  )) {
    const list = readList(draft, listFile, names);
    const copies = listReaders(draft, listFile).map((folder) => ({
      file: posix.join(folder, COPY_FILE),
      environment: environmentOrLocal(draft, config, folder),
    }));
    const involved = [
      ...copies.map(({ environment }) => environment.name),
      ...Object.keys(list.environments ?? {}),
    ];
    const before = new Map(involved.map((name) => [name, entriesFor(list, name)]));
    const after = new Map(before);
    for (const { file, environment } of copies) {
      if (edited.has(file))
        after.set(environment.name, listAt(readValue(draft, file), 'ingresses'));
    }
    const named = (entries: typeof before, name: string): Wanted =>
      new Map(
        [...entries].map(([key, all]) => [key, all.find((entry) => entryName(entry) === name)]),
      );
    const entryNames = new Set([...before.values(), ...after.values()].flat().map(entryName));
    for (const name of entryNames) {
      const wanted = named(after, name);
      if (!isDeepStrictEqual(named(before, name), wanted))
        storeEntry(draft, listFile, name, wanted);
    }
    for (const { file, environment } of copies) writeDerived(draft, file, () => environment);
  }
}
