import { entryName, type Store } from './store.js';

const NAME = entryName('facts');
/** How many facts are kept besides those that a run uses. They serve another branch, and the base of a comparison. */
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

  /** Nothing is kept if `work` gives undefined. */
  remember<Value>(key: string, work: () => Value): Value {
    this.stored ??= new Map(this.store.read(NAME) as [string, unknown][] | undefined);
    const known = (this.used.get(key) ?? this.stored.get(key)) as Value | undefined;
    const value = known ?? work();
    if (value !== undefined) this.used.set(key, value);
    this.hasNews ||= value !== known;
    return value;
  }

  save(): void {
    if (!this.hasNews) return;
    const spare = [...(this.stored ?? [])].filter(([key]) => !this.used.has(key));
    this.store.write(NAME, [...this.used, ...spare.slice(0, SPARE_FACTS)]);
    this.hasNews = false;
  }
}
