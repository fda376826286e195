import { field } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { Entry, Values } from '../../values/schema.js';
import type { Source } from '../sources.js';

type Present<Section> = { [Key in keyof Section]?: NonNullable<Section[Key]> };
type Inherited<Key extends keyof Entry> = Present<NonNullable<Entry[Key]>>;

/** An entry of `ingresses` as it is written, and the root values that it inherits from. */
export interface WrittenEntry {
  root: Values;
  given: Entry;
  /** Where it is in the values. */
  at: FieldPath;
}

/** The sections in which each key of an entry overrides the root's. */
export interface Settings {
  domains: Inherited<'domains'>;
  tls: Inherited<'tls'>;
  sso: Inherited<'sso'>;
  confineInternal: Inherited<'confineInternal'>;
  gateway: Inherited<'gateway'>;
}

/** The keys that have a value. A later layer wins, also with `false` and `""`. */
export function presentFields<Section extends object>(
  ...layers: (Section | null | undefined)[]
): Present<Section> {
  const merged: Record<string, unknown> = {};
  for (const layer of layers) {
    for (const [key, value] of Object.entries(layer ?? {})) {
      if (value !== null && value !== undefined) merged[key] = value;
    }
  }
  return merged as Present<Section>;
}

export function resolveSettings({ root, given }: WrittenEntry): Settings {
  return {
    domains: presentFields(root.domains, given.domains),
    tls: presentFields(root.tls, given.tls),
    sso: presentFields(root.sso, given.sso),
    confineInternal: presentFields(root.confineInternal, given.confineInternal),
    gateway: presentFields(root.gateway, given.gateway),
  };
}

/** Where the entry itself sets this key, if it does. */
export function ownSource({ given, at }: WrittenEntry, ...key: FieldPath): Source {
  return field(given, ...key) == null ? undefined : [...at, ...key];
}

/** Where the entry sets this key, or else where the root values do. */
export function inheritedSource(entry: WrittenEntry, ...key: FieldPath): Source {
  return ownSource(entry, ...key) ?? (field(entry.root, ...key) == null ? undefined : key);
}
