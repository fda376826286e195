/** `Map.groupBy`, which Node 20 lacks. No group is empty. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [item]);
    else group.push(item);
  }
  return groups;
}

/** Sorts alike in every locale, so that output can be compared between machines. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

type Cache<Key, Value> = Pick<Map<Key, Value>, 'get' | 'has'> & {
  set(key: Key, value: Value): unknown;
};

/** The map's value for a key, which is made the first time it is asked for. */
export function cached<Key, Value>(
  cache: Cache<Key, Value>,
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as Value;
  const value = make();
  cache.set(key, value);
  return value;
}

/** Works out `make` once for each object, which must not change afterwards. */
export function memoized<Key extends object, Value>(
  make: (key: Key) => Value,
): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => known.get(key) ?? cached(known, key, () => make(key));
}
