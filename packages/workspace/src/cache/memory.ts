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

  /** `earlier` is of the last run in this process, whose reading need not be done again. */
  constructor(clone: string, isEnabled = true, earlier?: Memory) {
    this.origin = realPath(clone) ?? resolve(clone);
    this.store = new Store(cacheFolder(this.origin), isEnabled, earlier?.store);
    this.observer = new Observer(this.store, earlier?.observer);
    this.earlierValues = earlier?.values;
  }

  /** What was stored for a key of any form. */
  read(key: unknown): unknown {
    return this.store.read(entryName(key));
  }

  /** Stores plain data that follows from the key alone, unless it may hold a Secret's value. */
  write(key: unknown, value: unknown): void {
    if (!this.store.isEnabled || !this.observer.isRepeatable) return;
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
    if (this.store.isEnabled)
      this.write([this.origin, key], [this.observer.observations(), result]);
  }

  forget(key: unknown): void {
    this.store.remove(entryName([this.origin, key]));
  }

  /** The earlier run's value in place of an equal one, with all that was worked out about it. */
  settle<Value>(key: string, value: Value): Value {
    const earlier = this.earlierValues?.get(key);
    const kept =
      earlier !== undefined && isDeepStrictEqual(earlier, value) ? (earlier as Value) : value;
    this.values.set(key, kept);
    return kept;
  }
}
