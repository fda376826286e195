import { groupBy } from '@ws-shared/collections';

export type Pair<Item> =
  { before: Item; after: Item } | { before: Item; after: null } | { before: null; after: Item };

/** Pairs items that agree on the first key, then what is left by the next key, and so on. */
export function pairUp<Item>(
  before: readonly Item[],
  after: readonly Item[],
  ...keys: ((item: Item) => string)[]
): Pair<Item>[] {
  const pairs: Pair<Item>[] = [];
  let [old, now] = [before, after];
  for (const keyOf of keys) {
    const waiting = groupBy(old, keyOf);
    now = now.filter((item) => {
      const partner = waiting.get(keyOf(item))?.shift();
      if (partner !== undefined) pairs.push({ before: partner, after: item });
      return partner === undefined;
    });
    old = [...waiting.values()].flatMap((unpaired) => unpaired);
  }
  return [
    ...pairs,
    ...old.map((item) => ({ before: item, after: null })),
    ...now.map((item) => ({ before: null, after: item })),
  ];
}
