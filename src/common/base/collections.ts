/** Nothing for an empty text or list, so that an answer leaves it out. */
export const present = <Value extends { length: number }>(value: Value | undefined): Value | undefined =>
  value?.length ? value : undefined;

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

export function sumOf<Item>(items: Iterable<Item>, amount: (item: Item) => number): number {
  let sum = 0;
  // An iterator would make an object for each item.
  if (Array.isArray(items)) for (let at = 0; at < items.length; at++) sum += amount(items[at]);
  else for (const item of items) sum += amount(item);
  return sum;
}

export function slices<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** What `known` has under a key, which is worked out the first time. */
export function remember<Key, Found>(
  known: Pick<Map<Key, Found>, 'has' | 'get'> & { set(key: Key, found: Found): unknown },
  key: Key,
  find: () => Found,
): Found {
  const kept = known.get(key);
  if (kept !== undefined || known.has(key)) return kept as Found;
  const found = find();
  known.set(key, found);
  return found;
}
