import { textAt } from '@ws-shared/manifests';
import type { Config } from '@ws-shared/workspace/config';
import type { Draft } from '../files/index.js';
import { noteList, placesSpelling, wholeNames } from '../files/search.js';

const SUFFIX_KEYS = ['localDomainSuffix', 'publicDomainSuffix'];

/** The suffixes that differ between two maps that have them as keys, from old to new. */
export function changedSuffixes(before: unknown, after: unknown): Map<string, string | undefined> {
  return new Map(
    SUFFIX_KEYS.flatMap((key) => {
      const [from, to] = [textAt(before, key), textAt(after, key)];
      return from === undefined || from === to ? [] : [[from, to] as const];
    }),
  );
}

export function declaredSuffixes({ environments }: Config): string[] {
  return environments.flatMap(({ values }) =>
    SUFFIX_KEYS.flatMap((key) => textAt(values.domains, key) ?? []),
  );
}

/** `others` are left as they are, even where they end in a suffix that changes. */
export function withNewSuffixes(
  text: string,
  changes: ReadonlyMap<string, string | undefined>,
  others: readonly string[],
): string {
  if (changes.size === 0) return text;
  return text.replace(
    wholeNames([...changes.keys(), ...others]),
    (name) => changes.get(name) ?? name,
  );
}

/** Plain data with the new suffixes in every text that it holds. */
export function withNewSuffixesIn(
  data: unknown,
  changes: ReadonlyMap<string, string | undefined>,
  others: readonly string[],
): unknown {
  return JSON.parse(withNewSuffixes(JSON.stringify(data), changes, others));
}

/** Hosts that are spelled out do not follow their environment. */
export function noteOldSuffixes(
  draft: Draft,
  config: Config,
  old: Iterable<string>,
  ignored?: ReadonlySet<string>,
): void {
  const except = declaredSuffixes(config);
  for (const suffix of new Set(old)) {
    const places = placesSpelling(draft, { names: [suffix], except, ignored });
    noteList(draft, `these files still spell the old domain ${suffix}`, places);
  }
}
