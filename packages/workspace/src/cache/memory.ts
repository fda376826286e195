// Whole results of earlier runs. This entry point loads no parser, rule or builder.
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hideSecrets } from '@ws-shared/system/secrets';
import { realPath } from './files.js';
import { Observer, type Observations } from './observer.js';
import { cacheFolder, entryName, Store } from './store.js';

/** The cache of a clone, and what one run has seen of that clone. */
export class Memory {
  readonly origin: string;
  readonly store: Store;
  readonly observer: Observer;
  private readonly values = new Map<string, unknown>();
  private readonly earlierValues: ReadonlyMap<string, unknown> | undefined;

  /** A watch passes its last run's memory as `earlier`, so that unchanged files are not read again. */
  constructor(clone: string, isEnabled = true, earlier?: Memory) {
    this.origin = realPath(clone) ?? resolve(clone);
    this.store = new Store(cacheFolder(this.origin), isEnabled, earlier?.store);
    this.observer = new Observer(this.store, earlier?.observer);
    this.earlierValues = earlier?.values;
  }

  /** False without a cache, and once the run has used what may not be kept. */
  get mayWrite(): boolean {
    return this.store.isEnabled && this.observer.isRepeatable;
  }

  /** What was stored for a key of any form. */
  read(key: unknown): unknown {
    return this.store.read(entryName(key));
  }

  /** Stores plain data that follows from the key alone, unless it may hold a Secret's value. */
  write(key: unknown, value: unknown): void {
    if (!this.mayWrite) return;
    const json = JSON.stringify(value);
    if (hideSecrets(json) === json) this.store.write(entryName(key), value);
  }

  /** What was kept for a key, if nothing that led to it has changed. */
  async recall<Result>(key: unknown): Promise<Result | undefined> {
    const entry = this.read([this.origin, key]) as [Observations, Result] | undefined;
    return entry && (await this.observer.confirm(entry[0])) ? entry[1] : undefined;
  }

  /** Stores plain data that follows from the key and from what has been observed so far. */
  keep(key: unknown, result: unknown): void {
    if (this.mayWrite) this.write([this.origin, key], [this.observer.observations(), result]);
  }

  forget(key: unknown): void {
    this.store.remove(entryName([this.origin, key]));
  }

  /**
   * Gives the earlier run's object if it equals `value`. Slow results are memoized by the identity
   * of such objects, so they then carry over.
   */
  settle<Value>(key: string, value: Value): Value {
    const earlier = this.earlierValues?.get(key);
    const kept =
      earlier !== undefined && isDeepStrictEqual(earlier, value) ? (earlier as Value) : value;
    this.values.set(key, kept);
    return kept;
  }
}
