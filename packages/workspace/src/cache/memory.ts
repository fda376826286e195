// Whole results of earlier runs. This entry point loads no parser, rule or builder.
import { resolve } from 'node:path';
import { hideSecrets } from '@ws-shared/system/secrets';
import { realPath } from './files.js';
import { Observer, type Observations } from './observer.js';
import { cacheFolder, entryName, Store } from './store.js';

/** The cache of a clone, and what one run has seen of that clone. */
export class Memory {
  readonly origin: string;
  readonly store: Store;
  readonly observer: Observer;

  /** `earlier` is of the last run in this process, whose reading need not be done again. */
  constructor(clone: string, isEnabled = true, earlier?: Memory) {
    this.origin = realPath(clone) ?? resolve(clone);
    this.store = new Store(cacheFolder(this.origin), isEnabled, earlier?.store);
    this.observer = new Observer(this.store, earlier?.observer);
  }

  /** What was kept for a key of any form, if nothing that led to it has changed. */
  async recall<Result>(key: unknown): Promise<Result | undefined> {
    const entry = this.store.read(this.nameFor(key)) as [Observations, Result] | undefined;
    return entry && (await this.observer.confirm(entry[0])) ? entry[1] : undefined;
  }

  /** Keeps plain data that follows from the key and from what has been observed so far. */
  keep(key: unknown, result: unknown): void {
    if (!this.store.isEnabled || !this.observer.isRepeatable) return;
    const json = JSON.stringify(result);
    if (hideSecrets(json) !== json) return;
    this.store.write(this.nameFor(key), [this.observer.observations(), result]);
  }

  forget(key: unknown): void {
    this.store.remove(this.nameFor(key));
  }

  private nameFor(key: unknown): string {
    return entryName('observed', this.origin, key);
  }
}
