import { expect } from 'vitest';
import { checkSnapshot as check, RULES } from '../src/index.js';
import { narrowedTo, RULES_READING } from '../src/reads.js';

/**
 * Runs the rules, and holds each to the kinds that it declares: it must say the same without the
 * objects of all other kinds. Every fixture of a rule is thereby a test of its declaration too.
 */
export function checkSnapshot(snapshot, options = {}) {
  const results = check(snapshot, options);
  const size = ({ resources, before }) => resources.length + (before?.resources.length ?? 0);
  for (const [set, ids] of Object.entries(RULES_READING)) {
    const rules = (options.rules ?? RULES).filter(({ id }) => ids.includes(id));
    if (rules.length === 0) continue;
    const narrowed = narrowedTo(set, snapshot);
    if (size(narrowed) === size(snapshot)) continue;
    expect(check(narrowed, { ...options, rules }), `the rules that read "${set}"`).toEqual(
      check(snapshot, { ...options, rules }),
    );
  }
  return results;
}
