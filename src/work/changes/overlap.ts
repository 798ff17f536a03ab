import { lowerBound } from '../../common/base/order.js';
import { isNotebook } from '../../common/formats/notebook.js';
import { type FileDelta, isRenamed, originOf } from './delta.js';
import type { Edit, EditHunk } from './edit.js';
import { joinRanges, rangeOf } from './line-diff.js';
import type { Collision, Hunk, LineRange, Sentence } from './model.js';
import { describeRanges, otherSide } from './wording.js';

export interface EditedFile extends FileDelta {
  edit: Edit;
}

/** A collision of two changes, before anyone says whose they are. */
export type Clash = Omit<Collision, 'worktrees' | 'names' | 'withBase' | 'restrictions'>;

/** In today's text. */
export const rangesIn = ({ now }: FileDelta, hunks: readonly Hunk[]): LineRange[] =>
  now ? joinRanges(hunks.map(rangeOf)) : [];

const isEqual = (a: EditHunk, b: EditHunk): boolean =>
  a.oldFirst === b.oldFirst && a.oldCount === b.oldCount && a.digest === b.digest;

/** Those of `others` that overlap `hunk` or lie next to it, in the old or in the new text. */
export function touching<Other extends Hunk>(hunk: Hunk, others: readonly Other[], text: 'old' | 'new'): Other[] {
  const start = (one: Hunk): number => one[`${text}First`];
  const end = (one: Hunk): number => start(one) + one[`${text}Count`];
  return others.slice(
    lowerBound(others.length, (at) => end(others[at] as Hunk) < start(hunk)),
    lowerBound(others.length, (at) => start(others[at] as Hunk) <= end(hunk)),
  );
}

export const hasEvery = (hunks: readonly EditHunk[], wanted: readonly EditHunk[]): boolean =>
  wanted.every((hunk) => touching(hunk, hunks, 'old').some((other) => isEqual(hunk, other)));

const conflicting = (hunks: readonly EditHunk[], others: readonly EditHunk[]): EditHunk[] =>
  hunks.filter((hunk) => touching(hunk, others, 'old').some((other) => !isEqual(hunk, other)));

/** Why git would stop at the file as a whole, whatever its lines are. */
function wholeFileConflict(a: EditedFile, b: EditedFile): Sentence | undefined {
  const deleter = a.now ? 1 : 0;
  if (!a.now || !b.now)
    return [
      deleter,
      ' deletes the file, and ',
      otherSide(deleter),
      ` ${isRenamed(a.now ? a : b) ? 'renames' : 'changes'} it.`,
    ];
  if (a.path !== b.path && isRenamed(a) && isRenamed(b))
    return [0, ` renames it to ${a.path}, and `, 1, ` to ${b.path}.`];
  if (!a.old || !b.old || (isRenamed(a) && isRenamed(b) && originOf(a) !== originOf(b)))
    return ['They add different files under one name.'];
  const areBothEdited = [a, b].every(({ old, now }) => old?.id !== now?.id);
  return areBothEdited && [a, b].some(({ edit }) => edit.unreadable === 'binary')
    ? ['Both change a binary file.']
    : undefined;
}

/** What two changes of one file make of each other. Their hunks must be from one old text. */
export function compareEdits(a: EditedFile, b: EditedFile): Clash | undefined {
  const [ours, theirs] = [a.edit.hunks, b.edit.hunks];
  // Git merges a notebook's outputs too, which we do not read.
  const isOpaque = a.edit.unreadable !== undefined || b.edit.unreadable !== undefined || isNotebook(a.path);
  const hasEqualEdits = !isOpaque && ours.length === theirs.length && hasEvery(ours, theirs);
  if (a.path === b.path && (a.now?.id === b.now?.id || (a.now && b.now && hasEqualEdits))) return undefined;
  const path = a.path === b.path ? a.path : originOf(a);
  const all = [rangesIn(a, ours), rangesIn(b, theirs)];
  const whole = wholeFileConflict(a, b);
  if (whole) return { kind: 'lines', path, lines: all, sentences: [whole] };
  const [inA, inB] = [conflicting(ours, theirs), conflicting(theirs, ours)];
  if (inA.length === 0) {
    const detail = isOpaque
      ? 'Both change this file. Its lines are not read, so they may conflict.'
      : 'Both change this file, in lines that would merge.';
    return { kind: 'file', path, lines: all, isUnread: isOpaque, sentences: [[detail]] };
  }
  const lines = [rangesIn(a, inA), rangesIn(b, inB)];
  const definition = [...inA, ...inB].find(({ within }) => within)?.within;
  const isAllInside = definition && inA.every(({ within = definition }) => within === definition);
  const place = isAllInside ? `, in ${definition}` : '';
  const [own, other] = lines as [LineRange[], LineRange[]];
  const haveSameNumbers = own.some(([first, last]) => other.some(([from, to]) => from <= last && first <= to));
  const sentence: Sentence = haveSameNumbers
    ? [`Both change ${describeRanges(own)}${place}.`]
    : [`Both change one place${place}: ${describeRanges(own)} of `, 0, `, and ${describeRanges(other)} of `, 1, '.'];
  return { kind: 'lines', path, lines, definition, sentences: [sentence] };
}
