import { posix } from 'node:path';
import { cached } from '@ws-shared/collections';
import type { FileChange } from '@ws-shared/system';
import { Content, NO_FILE } from './content.js';
import type { EntryType, FileSource, Listing } from './source.js';

/** What a path holds instead. `null` takes away a file, or a folder with all that is not edited in it. */
export type Edit = Content | { target: string } | null;

/** Paths start at the root. */
export type Edits = ReadonlyMap<string, Edit>;

/** The edits that a plan would make. */
export function editsOf(changes: readonly Pick<FileChange, 'path' | 'after'>[]): Edits {
  return new Map(changes.map(({ path, after }) => [path, after && new Content(after)]));
}

function* upwards(path: string): Generator<string> {
  for (let step = path; step !== '.' && step !== '..'; step = posix.dirname(step)) yield step;
}

/**
 * A source with some files replaced. A commit is the working tree with its changes undone, so both
 * sides of a comparison share every file that did not change, and every result that reads only those.
 */
export class EditedFiles implements FileSource {
  readonly root: string;
  /** For each folder above an edit, the names in it that lead to one. */
  private readonly touched = new Map<string, Set<string>>();
  private readonly listings = new Map<string, Listing | undefined>();
  private clonedFiles: Promise<string[]> | undefined;

  constructor(
    private readonly original: FileSource,
    private readonly edits: Edits,
  ) {
    this.root = original.root;
    for (const path of [...edits.keys()].flatMap((edited) => [...upwards(edited)])) {
      cached(this.touched, posix.dirname(path), () => new Set<string>()).add(posix.basename(path));
    }
  }

  list(folder: string): Listing | undefined {
    if (!this.touched.has(folder)) return this.original.list(folder);
    return cached(this.listings, folder, () => {
      const listing = new Map(this.isReplaced(folder) ? [] : this.original.list(folder));
      for (const name of this.touched.get(folder) ?? []) {
        const type = this.typeOf(posix.join(folder, name));
        if (type) listing.set(name, type);
        else listing.delete(name);
      }
      return listing;
    });
  }

  read(file: string): Content {
    const edit = this.edits.get(file);
    if (edit === undefined) return this.original.read(file);
    return edit === null || 'target' in edit ? NO_FILE : edit;
  }

  target(link: string): string {
    const edit = this.edits.get(link);
    return edit && 'target' in edit ? edit.target : this.original.target(link);
  }

  cloned(): Promise<string[]> {
    return (this.clonedFiles ??= this.original.cloned().then((files) => {
      const kept = new Set(files.filter((file) => this.edits.get(file) !== null));
      // A submodule stays one entry, whatever changes in it.
      const isListed = (path: string): boolean => [...upwards(path)].some((one) => kept.has(one));
      const added = [...this.edits].flatMap(([path, edit]) =>
        !edit || isListed(path) ? [] : path,
      );
      return [...kept, ...added].sort();
    }));
  }

  private isReplaced(path: string): boolean {
    return [...upwards(path)].some((step) => this.edits.has(step));
  }

  /** As in git, a folder goes with its last file. */
  private typeOf(path: string): EntryType | undefined {
    const edit = this.edits.get(path);
    if (edit) return 'target' in edit ? 'link' : 'file';
    return this.touched.has(path) && this.list(path)?.size ? 'folder' : undefined;
  }
}
