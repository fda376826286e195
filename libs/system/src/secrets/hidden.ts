import { MASK } from './lines.js';

/** Compares as its value does, but cannot be printed. */
export class Hidden {
  readonly #value: string;
  readonly #shown: string;

  /** `shown` is for a text of which only a part is secret. */
  constructor(value: unknown, shown = MASK) {
    this.#value = typeof value === 'string' ? value : JSON.stringify(value);
    this.#shown = shown;
  }

  get shown(): string {
    return this.#shown;
  }

  equals(other: unknown): boolean {
    return other instanceof Hidden && other.#value === this.#value;
  }
}

export function mapValues(map: object, change: (value: unknown, key: string) => unknown): unknown {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}
