import { diffArrays } from 'diff';
import { lowerBound } from '../../common/base/order.js';
import type { Hunk, LineRange } from './model.js';

/** The search takes time in the square of this. Past it, all between the first and the last difference is one hunk. */
const MAX_EDIT_LENGTH = 1000;

/** Each with its line end, so that a missing last newline is a difference, as it is to git. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** A flag for each line of each text: 1 where the other text does not keep it. */
function changedLines(old: readonly string[], now: readonly string[]): [Uint8Array, Uint8Array] {
  const flags: [Uint8Array, Uint8Array] = [new Uint8Array(old.length), new Uint8Array(now.length)];
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  flags[0].fill(1, head, old.length - tail);
  flags[1].fill(1, head, now.length - tail);
  // A line that only one side has cannot match, and leaving it out keeps the search short.
  const matchable = (lines: readonly string[], other: readonly string[]): number[] => {
    const others = new Set(other.slice(head, other.length - tail));
    return lines.slice(head, lines.length - tail).flatMap((line, at) => (others.has(line) ? head + at : []));
  };
  const [oldPlaces, newPlaces] = [matchable(old, now), matchable(now, old)];
  const runs = diffArrays(
    oldPlaces.map((at) => old[at]),
    newPlaces.map((at) => now[at]),
    { maxEditLength: MAX_EDIT_LENGTH },
  );
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of runs ?? []) {
    if (!added && !removed) {
      for (const place of oldPlaces.slice(oldAt, oldAt + count)) flags[0][place] = 0;
      for (const place of newPlaces.slice(newAt, newAt + count)) flags[1][place] = 0;
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return flags;
}

/**
 * Among repeated lines a run can lie in several places. Git's merge joins the runs that can meet, and puts each
 * opposite a run of the other side or else as low as it goes. Whether two edits touch depends on that choice.
 */
function settleRuns(lines: readonly string[], flags: Uint8Array, otherFlags: Uint8Array): void {
  const facesRun = new Set<number>();
  for (let at = 0, kept = 0; at < otherFlags.length; at++) {
    if (otherFlags[at]) facesRun.add(kept);
    else kept++;
  }
  // `kept` counts the unchanged lines above the run, which is the same number on both sides.
  let [start, end, kept] = [0, 0, 0];
  const up = (): boolean => {
    if (start === 0 || lines[start - 1] !== lines[end - 1]) return false;
    flags[--start] = 1;
    flags[--end] = 0;
    kept--;
    while (flags[start - 1]) start--;
    return true;
  };
  const down = (): boolean => {
    if (end === lines.length || lines[start] !== lines[end]) return false;
    flags[start++] = 0;
    flags[end++] = 1;
    kept++;
    while (flags[end]) end++;
    return true;
  };
  for (; start < lines.length; start = end + 1, kept++) {
    for (end = start; flags[end]; ) end++;
    let facing: number | undefined;
    for (let size = 0; size !== end - start; ) {
      size = end - start;
      while (up());
      facing = undefined;
      do if (facesRun.has(kept)) facing = kept;
      while (down());
    }
    while (facing !== undefined && kept > facing && up());
  }
}

export function hunksBetween(old: readonly string[], now: readonly string[]): Hunk[] {
  const [removed, added] = changedLines(old, now);
  settleRuns(old, removed, added);
  settleRuns(now, added, removed);
  const hunks: Hunk[] = [];
  for (let oldAt = 0, newAt = 0; oldAt < old.length || newAt < now.length; oldAt++, newAt++) {
    const [oldStart, newStart] = [oldAt, newAt];
    while (removed[oldAt]) oldAt++;
    while (added[newAt]) newAt++;
    const [oldCount, newCount] = [oldAt - oldStart, newAt - newStart];
    if (oldCount + newCount > 0) hunks.push({ oldFirst: oldStart + 1, oldCount, newFirst: newStart + 1, newCount });
  }
  return hunks;
}

/** A run of changed lines may slide along equal ones, so this many around the differences are compared too. */
const MARGIN_LINES = 100;
const STRIDE = 256;

/** The lines of two texts from shortly before their first difference to shortly after their last, and how many lie above. */
export function differingLines(oldText: string, newText: string): { old: string[]; now: string[]; above: number } {
  const shortest = Math.min(oldText.length, newText.length);
  let [head, tail] = [0, 0];
  while (head + STRIDE <= shortest && oldText.slice(head, head + STRIDE) === newText.slice(head, head + STRIDE))
    head += STRIDE;
  const fromEnd = (text: string): string => text.slice(text.length - tail - STRIDE, text.length - tail);
  while (head + tail + STRIDE <= shortest && fromEnd(oldText) === fromEnd(newText)) tail += STRIDE;
  for (let lines = 0; lines < MARGIN_LINES; lines++) {
    head = head > 1 ? oldText.lastIndexOf('\n', head - 2) + 1 : 0;
    tail = tail && oldText.length - (oldText.indexOf('\n', oldText.length - tail) + 1 || oldText.length);
  }
  let above = 0;
  for (let at = 0; at < head; at = oldText.indexOf('\n', at) + 1) above++;
  const between = (text: string): string[] => splitLines(text.slice(head, text.length - tail));
  return { old: between(oldText), now: between(newText), above };
}

/** Where a hunk is in today's text. A pure removal is the line before the gap. */
export const rangeOf = ({ newFirst, newCount }: Hunk): LineRange =>
  newCount > 0 ? [newFirst, newFirst + newCount - 1] : [Math.max(1, newFirst - 1), Math.max(1, newFirst - 1)];

/** Sorted, with those that touch joined. */
export function joinRanges(ranges: readonly LineRange[]): LineRange[] {
  const joined: LineRange[] = [];
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const previous = joined.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else joined.push([first, last]);
  }
  return joined;
}

/** Whether any line from `first` to `last` of today's text is added. */
export function isAmongAdded(hunks: readonly Hunk[], first: number, last = first): boolean {
  const at = lowerBound(
    hunks.length,
    (place) => (hunks[place] as Hunk).newFirst + (hunks[place] as Hunk).newCount <= first,
  );
  return (hunks[at]?.newFirst ?? Number.POSITIVE_INFINITY) <= last;
}

/** Where a line of the old text is in the new. */
export function lineToday(hunks: readonly Hunk[], oldLine: number): number {
  const hunk = hunks.findLast(({ oldFirst }) => oldFirst <= oldLine);
  if (!hunk) return oldLine;
  const past = oldLine - hunk.oldFirst - hunk.oldCount;
  return past >= 0 ? hunk.newFirst + hunk.newCount + past : rangeOf(hunk)[0];
}
