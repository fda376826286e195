import { distance } from 'fastest-levenshtein';

/** For example `1 error` or `3 errors`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** For example `a, b, c and 4 more`. */
export function firstFew(names: readonly string[], limit = 3): string {
  if (names.length <= limit + 1) return names.join(', ');
  return `${names.slice(0, limit).join(', ')} and ${names.length - limit} more`;
}

const PLURAL_VERBS: Record<string, string> = { has: 'have', is: 'are', does: 'do', runs: 'run' };

/** A reason that is worded for one thing, such as `it has remote input`, said of `count` of them. */
export function saidOf(count: number, reason: string): string {
  if (count === 1) return reason;
  return reason
    .replace(/^it (has|is|does|runs)\b/, (_, verb: string) => `they ${PLURAL_VERBS[verb]}`)
    .replace(/^its /, 'their ');
}

/** The candidate that `given` is most likely a misspelling of. */
export function nearest(given: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(given.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(given.toLowerCase(), candidate.toLowerCase());
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** A fix for a value that must be one of `candidates`. */
export function didYouMean(given: string, candidates: readonly string[]): string {
  const guess = nearest(given, candidates);
  return guess === undefined ? `Use one of: ${candidates.join(', ')}.` : `Did you mean "${guess}"?`;
}
