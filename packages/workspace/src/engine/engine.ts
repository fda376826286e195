// This entry point loads no parser, rule or builder, so that a stored answer costs little more than
// the looks that confirm it.
import { groupBy } from '@ws-shared/collections';
import { digest, digestOf } from '../files/content.js';
import { EditedFiles, type Edits } from '../files/edited.js';
import { FilesOnDisk } from '../files/on-disk.js';
import type { FileSource } from '../files/source.js';
import { Observer } from './observer.js';
import { noteReads, once, reading, Reads, type Answers, type Looks } from './reads.js';
import { cacheFolder, Store } from './store.js';

/** A digest of this program's sources and version, filled in by the bundler. */
declare const WS_SHARED_BUILD: string | undefined;

/** A query reads other files on another branch. This many lists of them are tried. */
const MAX_VARIANTS = 4;

/**
 * One of 16 batches: an edit reruns one, and a warm run reads an entry for each. It depends on the
 * item alone, so that a new item changes only its own batch.
 */
const batchOf = (item: string): string => digest(item).charAt(0);

interface Result {
  value?: unknown;
}

/** A query that read nothing has its value here. Any other has one for each state of its leaves. */
type Entry = { variants: Looks[] } | Result;

/** A value as every later run will get it, with the key of its entry. */
type Stored = Result & { key: string };

export interface EngineOptions {
  /** `false` neither reads nor writes the cache on disk. */
  cache?: boolean;
  /** The engine of a watch's last run. What that has read and still holds is not read again. */
  earlier?: Engine;
  /** Told of each query that runs because no stored result holds. */
  onQuery?: (name: string, key: unknown) => void;
}

export interface Keeping<Value> {
  /** A result that this refuses is not stored, but those that use it still are. */
  mayKeep?: (value: Value) => boolean;
  /** Once the result is on disk, it leaves memory and is read again if it is asked for. */
  isBulky?: boolean;
}

/** Answers queries about one source of files. */
export class Engine {
  readonly observer: Observer;
  private readonly answers: Answers<string, Promise<unknown>> = new Map();

  private constructor(
    readonly source: FileSource,
    readonly store: Store,
    private readonly onQuery: EngineOptions['onQuery'],
    sibling?: Observer,
  ) {
    this.observer = new Observer({ source, store }, sibling?.probedInRun);
  }

  /** The engine for the files on disk. */
  static open(root: string, { cache, earlier, onQuery }: EngineOptions = {}): Engine {
    const last = earlier?.source instanceof FilesOnDisk ? earlier.source : undefined;
    const source = new FilesOnDisk(root, last);
    return new Engine(source, new Store(cacheFolder(source.root), cache, earlier?.store), onQuery);
  }

  /** The engine for these files with edits. It shares every result that the edits do not reach. */
  withEdits(edits: Edits): Engine {
    return new Engine(new EditedFiles(this.source, edits), this.store, this.onQuery, this.observer);
  }

  /**
   * The result of `work`, which must be plain data and follow from the key and from what it reads
   * through the observer. It runs only if no run has stored a result for the same key and leaves.
   */
  query<Value>(
    name: string,
    key: unknown,
    work: () => Value | Promise<Value>,
    { mayKeep = () => true, isBulky }: Keeping<Value> = {},
  ): Promise<Value> {
    const build = typeof WS_SHARED_BUILD === 'string' ? WS_SHARED_BUILD : 'sources';
    const id = digest(JSON.stringify([build, name, key]));
    return once(this.answers, id, async () => {
      let stored = await this.recall(id);
      if (stored === undefined) {
        this.onQuery?.(name, key);
        const reads = new Reads();
        const value = await reading(reads, work);
        const looks = mayKeep(value) ? this.observer.looksOf(reads) : undefined;
        if (looks === undefined) return value;
        stored = await this.keep(id, looks, value);
      }
      if (isBulky && this.store.release(stored.key)) this.answers.delete(id);
      return stored.value;
    }) as Promise<Value>;
  }

  /**
   * A query for each of many items, where one result costs less than an entry would. The results are
   * stored in batches. Each is still an answer of its own, which passes on only its own reads.
   */
  async queryEach<Value>(
    name: string,
    key: unknown,
    items: readonly string[],
    work: (item: string) => Value,
  ): Promise<Answers<string, Value>> {
    const { observer } = this;
    const answer = (item: string): { item: string; value: Value; looks?: Looks } => {
      const reads = new Reads();
      const value = reading(reads, () => work(item));
      return { item, value, looks: observer.looksOf(reads) };
    };
    const batches = await Promise.all(
      [...groupBy(items, batchOf).values()].map((batch) =>
        this.query(name, [key, batch], () => batch.map(answer)),
      ),
    );
    return new Map(
      batches
        .flat()
        .map(({ item, value, looks }) => [
          item,
          { value, reads: new Reads(observer, looks, !looks) },
        ]),
    );
  }

  private async recall(id: string): Promise<Stored | undefined> {
    const { store, observer } = this;
    const entry = store.read(id) as Entry | undefined;
    if (entry === undefined || !('variants' in entry))
      return entry && { key: id, value: entry.value };
    for (const looks of entry.variants) {
      const key = digest(id + (await observer.fingerprint(looks)));
      const found = store.read(key) as Result | undefined;
      if (found === undefined) continue;
      noteReads(new Reads(observer, looks));
      return { key, value: found.value };
    }
    return undefined;
  }

  private async keep(id: string, looks: Looks, value: unknown): Promise<Stored> {
    const { store, observer } = this;
    const key = looks.length === 0 ? id : digest(id + (await observer.fingerprint(looks)));
    const stored = { key, value: store.write(key, { value }).value };
    if (key === id) return stored;
    const entry = store.read(id) as Entry | undefined;
    const known = entry && 'variants' in entry ? entry.variants : [];
    if (!known.some((other) => digestOf(other) === digestOf(looks)))
      store.write(id, { variants: [looks, ...known].slice(0, MAX_VARIANTS) });
    return stored;
  }
}
