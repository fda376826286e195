// A field of a decoded object, with the few verbs that the checks are written in.
import { entriesAt, field, listAt, textAt } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { SchemaFault } from '@ws-shared/routing/snapshot';
import { misfit, type Format } from '../ingress/formats.js';
import { UNKNOWN } from './decode.js';

/** What the API server says against a field. The message follows the field's name. */
export type Objection = Pick<
  SchemaFault,
  'path' | 'message' | 'fix' | 'isUnproven' | 'isLack' | 'onlyServerSide'
>;

export type Check = (field: Field) => void;

/** The checks of structs by their names, and of their fields as `Struct.field`. */
export type Checks = Readonly<Record<string, Check>>;

export const either = (words: readonly string[]): string =>
  words.length < 2 ? words.join() : `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;

export class Field {
  constructor(
    readonly value: unknown,
    private readonly objections: Objection[],
    readonly path: FieldPath = [],
    private readonly holder?: Field,
  ) {}

  at(...steps: FieldPath): Field {
    return steps.reduce<Field>((parent, step) => {
      const value = parent.isUnknown ? UNKNOWN : field(parent.value, step);
      return new Field(value, this.objections, [...parent.path, step], parent);
    }, this);
  }

  get parent(): Field {
    return this.holder ?? this;
  }

  get root(): Field {
    return this.holder?.root ?? this;
  }

  get key(): string {
    return String(this.path.at(-1));
  }

  get isUnknown(): boolean {
    return this.value === UNKNOWN;
  }

  /** Go cannot tell empty text or an empty list from an absent one. */
  get isAbsent(): boolean {
    const { value } = this;
    return value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
  }

  /** An unknown field is neither absent nor set. */
  get isSet(): boolean {
    return !this.isAbsent && !this.isUnknown;
  }

  get text(): string | undefined {
    return textAt(this.value);
  }

  get number(): number | undefined {
    return typeof this.value === 'number' ? this.value : undefined;
  }

  get items(): Field[] {
    return listAt(this.value).map((_, index) => this.at(index));
  }

  get entries(): Field[] {
    return entriesAt(this.value).map(([key]) => this.at(key));
  }

  /** Whether it is known to have none of these values. Pass undefined for an absent one. */
  isNot(...values: unknown[]): boolean {
    return !this.isUnknown && !values.includes(this.isAbsent ? undefined : this.value);
  }

  refuse(message: string, fix?: string, traits: Partial<Objection> = {}): void {
    if (!this.isUnknown) this.objections.push({ path: this.path, message, fix, ...traits });
  }

  require(when = ''): void {
    if (this.isAbsent) this.refuse(`is required ${when}`.trim(), 'Add it.', { isLack: true });
  }

  forbid(when: string): void {
    if (this.isSet) this.refuse(`may not be set ${when}`, 'Remove it.');
  }

  match(format: Format): void {
    for (const { message, fix } of misfit(this.text, format, this.path)) this.refuse(message, fix);
  }

  within(least: number, most = Infinity): void {
    const { number } = this;
    if (number === undefined || (number >= least && number <= most)) return;
    const range = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`;
    this.refuse(`must be ${range}, but is ${number}`);
  }

  /** Refuses any other value. Use it only where Kubernetes is unlikely to add a choice. */
  choose(...choices: string[]): void {
    this.match({ fits: (text) => choices.includes(text), rule: either(choices) });
  }

  atMostOne(keys: readonly string[]): void {
    const [first, second] = keys.filter((key) => this.at(key).isSet);
    if (second) this.at(second).refuse(`cannot stand beside ${first}`, 'Keep one of the two.');
  }

  exactlyOne(keys: readonly string[]): void {
    this.atMostOne(keys);
    if (keys.every((key) => this.at(key).isAbsent))
      this.refuse(`needs ${either(keys)}`, 'Add one.', { isLack: true });
  }
}

/** Refuses each field whose identity an earlier one has. One without an identity is passed over. */
export function refuseRepeats(
  fields: readonly Field[],
  what: string,
  identity: (one: Field) => string | undefined = ({ text }) => text,
  traits?: Partial<Objection>,
): void {
  const seen = new Set<string | undefined>();
  for (const one of fields) {
    const key = identity(one);
    if (key !== undefined && seen.has(key))
      one.refuse(`repeats ${what}`, 'Change or remove one of the two.', traits);
    seen.add(key);
  }
}

/** The values of some fields as one text. Undefined if one of them is not known. */
export function identityOf(...fields: Field[]): string | undefined {
  if (fields.some(({ isUnknown }) => isUnknown)) return undefined;
  return JSON.stringify(
    fields.map(({ key, value, isAbsent }) => (isAbsent ? key === 'protocol' && 'TCP' : value)),
  );
}

export const matching =
  (format: Format): Check =>
  (one) =>
    one.match(format);

export const within =
  (least: number, most?: number): Check =>
  (one) =>
    one.within(least, most);

export const choosing =
  (...choices: string[]): Check =>
  (one) =>
    one.choose(...choices);

export const forItems =
  (check: Check): Check =>
  (list) =>
    list.items.forEach(check);

/** Gives several structs or fields, with spaces between their names, the same check. */
export function forAll(names: string, check: Check): Checks {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, check]));
}
