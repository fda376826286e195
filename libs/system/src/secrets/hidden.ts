import { MASK } from './policy.js';

/** Compares as its value does, but cannot be printed. */
export class Hidden {
  readonly #value: string;
  readonly #shown: string;
  readonly #fields: unknown;

  /** `shown` is for a text of which only a part is secret, and `fields` for one that is YAML. */
  constructor(value: unknown, shown = MASK, fields?: unknown) {
    this.#value = typeof value === 'string' ? value : JSON.stringify(value);
    this.#shown = shown;
    this.#fields = fields;
  }

  get shown(): string {
    return this.#shown;
  }

  /** The text as data whose secret values are `Hidden`, so that a diff can name the changed keys. */
  get fields(): unknown {
    return this.#fields;
  }

  /** This value with no part of it shown. */
  whole(): Hidden {
    return new Hidden(this.#value);
  }

  equals(other: unknown): boolean {
    return other instanceof Hidden && other.#value === this.#value;
  }
}

export function mapValues(map: object, change: (value: unknown, key: string) => unknown): unknown {
  // The spread makes `__proto__` a key like any other, so that assigning to it is safe.
  const copy: Record<string, unknown> = { ...map };
  for (const key of Object.keys(copy)) copy[key] = change(copy[key], key);
  return copy;
}
