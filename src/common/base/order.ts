/** Code-unit order, which is the same on every machine. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** The first index in `[0, length)` at which `isBefore` turns false. */
export function lowerBound(length: number, isBefore: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The `limit` first of `items` under `compare`, without sorting the rest. */
export function takeFirst<Item>(items: Iterable<Item>, limit: number, compare: (a: Item, b: Item) => number): Item[] {
  if (limit === 0) return [];
  let kept: Item[] = [];
  let last: Item | undefined;
  for (const item of items) {
    if (last !== undefined && compare(item, last) >= 0) continue;
    if (kept.push(item) >= 2 * limit) {
      kept = kept.sort(compare).slice(0, limit);
      last = kept[limit - 1];
    }
  }
  return kept.sort(compare).slice(0, limit);
}

/** `heap` is a binary heap with its least value first. */
function replaceLeast(heap: Float64Array, value: number): void {
  let place = 0;
  for (let child = 1; child < heap.length; child = 2 * place + 1) {
    if (child + 1 < heap.length && (heap[child + 1] as number) < (heap[child] as number)) child++;
    if ((heap[child] as number) >= value) break;
    heap[place] = heap[child] as number;
    place = child;
  }
  heap[place] = value;
}

/** As `takeFirst`, for the ids with the highest `values`. `keeps` is asked only about those that stand a chance. */
export function takeHighest(
  ids: readonly number[],
  limit: number,
  values: Float64Array,
  breakTie: (a: number, b: number) => number,
  keeps: (id: number) => boolean = () => true,
): number[] {
  const best = new Float64Array(limit).fill(Number.NEGATIVE_INFINITY);
  const contenders: number[] = [];
  for (const id of ids) {
    const value = values[id] as number;
    if (value < (best[0] as number) || !keeps(id)) continue;
    contenders.push(id);
    replaceLeast(best, value);
  }
  const finalists = contenders.filter((id) => (values[id] as number) >= (best[0] as number));
  return takeFirst(finalists, limit, (a, b) => (values[b] as number) - (values[a] as number) || breakTie(a, b));
}
