import { entryName, type Store } from './store.js';

const NAME = entryName('facts');
/** Beyond those that a run uses. They serve another branch, and the base of a comparison. */
const SPARE_FACTS = 1000;

/**
 * Small results that each follow from one file's content. There are too many for a file each, so they
 * share one entry. Runs at the same time may lose each other's additions, which only costs time.
 */
export class Facts {
  private stored: Map<string, unknown> | undefined;
  private readonly used = new Map<string, unknown>();
  private hasNews = false;

  constructor(private readonly store: Store) {}

  get(key: string): unknown {
    this.stored ??= new Map(this.store.read(NAME) as [string, unknown][] | undefined);
    const value = this.used.get(key) ?? this.stored.get(key);
    if (value !== undefined) this.used.set(key, value);
    return value;
  }

  set(key: string, value: unknown): void {
    this.used.set(key, value);
    this.hasNews = true;
  }

  save(): void {
    if (!this.hasNews) return;
    const spare = [...(this.stored ?? [])].filter(([key]) => !this.used.has(key));
    this.store.write(NAME, [...this.used, ...spare.slice(0, SPARE_FACTS)]);
    this.hasNews = false;
  }
}
