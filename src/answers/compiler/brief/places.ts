// The places where a task's change may lie, each with its chance.

import type { Passage } from '../../../analysis/rank/places/locator.js';
import { chanceOf, MODELS } from '../../../analysis/rank/places/model.js';
import { sumOf } from '../../../common/base/collections.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { type Definition, qualifiedName } from '../../../snapshot/facts/definitions.js';
import type { LineRange } from '../../../work/changes/model.js';
import { fileChances } from '../file-chances.js';
import type { Prepared } from '../plan.js';
import { renamedBy } from '../select/intent.js';
import type { Task } from '../task.js';

/** A definition, a part of a long one, or the lines between two. */
export interface Place {
  object: CatalogObject;
  lines: LineRange;
  definition?: string;
  /** The lines of that definition, when it is too long to be one place. */
  partOf?: LineRange;
  chance: number;
  /** It holds no word of the task, and owes its chance to its file. */
  isUnmatched?: boolean;
}

export const MAX_PLACE_LINES = 120;

const hasBody = ({ kind }: Pick<Definition, 'kind'>): boolean =>
  ['function', 'method', 'test', 'section'].includes(kind);

/** The passages of one function are one place, unless it is too long for that. */
function placesIn(task: Task, object: CatalogObject, passages: readonly Passage[], fileChance: number): Place[] {
  const groups: Passage[][] = [];
  for (const passage of passages) {
    const group = groups.at(-1);
    const outer = group?.[0]?.owner;
    const goesOn =
      outer && hasBody(outer) && passage.first <= outer.lines[1] && outer.lines[1] - outer.lines[0] < MAX_PLACE_LINES;
    if (goesOn) group.push(passage);
    else groups.push([passage]);
  }
  const { notice, definitions } = task.snapshot.facts(object);
  return groups.flatMap((group) => {
    const [{ first, owner: opened }, { last }] = [group[0] as Passage, group.at(-1) as Passage];
    if (last <= notice.last) return [];
    // A small helper inside a long function does not name the lines that follow it.
    const isFollowed = opened && opened.lines[1] < (opened.lines[0] + last) / 2;
    const holdsAll = ({ lines }: Definition): boolean => lines[0] <= first && last <= lines[1];
    const owner = (isFollowed && definitions.findLast((one) => hasBody(one) && holdsAll(one))) || opened;
    // The blank lines after a function must not cost it its head.
    const [, end] = last - first < MAX_PLACE_LINES ? [first, last] : trimmed(task, { object, lines: [first, last] });
    return {
      object,
      lines: [Math.max(first, notice.last + 1, end - MAX_PLACE_LINES + 1), end] as LineRange,
      definition: owner && qualifiedName(owner),
      partOf: owner && hasBody(owner) && (owner.lines[0] < first || owner.lines[1] > last) ? owner.lines : undefined,
      isUnmatched: !group.some(({ isMatch }) => isMatch),
      chance:
        fileChance *
        chanceOf(
          MODELS.chunk,
          sumOf(group, ({ share }) => share),
        ),
    };
  });
}

/** Each file's in the order of its lines. A rename has none: its place is its definition, and its work the uses. */
export function findPlaces(prepared: Prepared): Place[] {
  const { task, ranking } = prepared;
  if (!ranking || renamedBy(task, ranking) !== undefined) return [];
  return [...fileChances(prepared)].flatMap(([object, chance]) =>
    placesIn(task, object, ranking.passages(object), chance),
  );
}

/** Without the blank lines at its ends. */
export function trimmed(task: Task, { object, lines }: Pick<Place, 'object' | 'lines'>): LineRange {
  const { content, lineStarts } = task.snapshot.facts(object);
  const isBlank = (line: number): boolean =>
    content.subarray(lineStarts[line - 1], lineStarts[line]).every((byte) => byte <= 32);
  let [first, last] = lines;
  while (first < last && isBlank(first)) first++;
  while (first < last && isBlank(last)) last--;
  return [first, last];
}
