import { groupBy } from '@ws-shared/collections';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import type { Unit } from '@ws-shared/workspace';

export type Pair<Item> =
  { before: Item; after: Item } | { before: Item; after: null } | { before: null; after: Item };

/**
 * Pairs items that agree on the first key, then what is left by the next key, and so on. An item
 * whose key is undefined waits for the next.
 */
export function pairUp<Item>(
  before: readonly Item[],
  after: readonly Item[],
  ...keys: ((item: Item) => string | undefined)[]
): Pair<Item>[] {
  const pairs: Pair<Item>[] = [];
  let [old, now] = [before, after];
  for (const keyOf of keys) {
    const waiting = groupBy(old, keyOf);
    now = now.filter((item) => {
      const key = keyOf(item);
      const partner = key === undefined ? undefined : waiting.get(key)?.shift();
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

/** A unit stays the same one when its folder moves, or gets a second deployer and so another id. */
export function pairUnits(before: readonly Unit[], after: readonly Unit[]): Pair<Unit>[] {
  const deployment = ({ deployer, destination }: Unit): string | undefined =>
    deployer && JSON.stringify([deployer.id, destination.cluster]);
  return pairUp(
    before,
    after,
    (unit) => unit.deployer && `${deployment(unit)}${unit.path}`,
    ({ deployer, path }) => deployer && `${deployer.id} ${path}`,
    ({ id }) => id,
    deployment,
  );
}

/**
 * The same cluster on each side: by its name, or else by a unit that both have, since a name that is
 * only inferred can change. A cluster is not the same as an overlay that it no longer deploys.
 */
export function pairSnapshots(
  before: readonly Snapshot[],
  after: readonly Snapshot[],
): Pair<Snapshot>[] {
  const named = pairUp(before, after, ({ cluster, isDeployed }) =>
    cluster === null ? undefined : `${isDeployed} ${cluster}`,
  );
  const waiting = new Set(named.flatMap((pair) => (pair.after ? [] : pair.before)));
  const homes = new Map([...waiting].flatMap((old) => old.units.map((unit) => [unit, old])));
  const unpaired = named.flatMap((pair) => (pair.before ? [] : pair.after));
  const rest = unpaired
    .sort((a, b) => Number(b.isDeployed) - Number(a.isDeployed))
    .map((now): Pair<Snapshot> => {
      const old = now.units
        .map((unit) => homes.get(unit))
        .find((home) => home && waiting.has(home) && (now.isDeployed || !home.isDeployed));
      if (old === undefined) return { before: null, after: now };
      waiting.delete(old);
      return { before: old, after: now };
    });
  return [
    ...named.filter((pair) => pair.before && pair.after),
    ...rest,
    ...[...waiting].map((old) => ({ before: old, after: null })),
  ];
}
