// The places where a task's change may lie, each with its chance.

import type { Passage } from '../../../analysis/rank/places/locator.js';
import { chanceOf, MODELS } from '../../../analysis/rank/places/model.js';
import { sumOf } from '../../../common/base/collections.js';
import { containsPath } from '../../../common/base/paths.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { type Definition, qualifiedName } from '../../../snapshot/facts/definitions.js';
import type { LineRange } from '../../../work/changes/model.js';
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
}

export const MAX_PLACE_LINES = 120;
/** A file that is less likely than this is not looked into. */
const LEAST_FILE_CHANCE = 0.01;
/** The caller's own paths outweigh the words: the chance of the best file under them, and what is left to one outside. */
const IN_SCOPE = { files: 5, chance: 0.7, outside: 0.3 };

function fileChances({ task, ranking, offered, paths }: Prepared): Map<CatalogObject, number> {
  const guessed = paths.some(({ isGuess }) => isGuess) ? [...(ranking?.chances ?? [])] : [];
  const scope = paths.filter(({ isGuess, isChanged }) => !isGuess && !isChanged);
  const isInScope = ({ path }: CatalogObject): boolean => scope.some((over) => containsPath(over.path, path));
  const inScope = offered
    .filter(({ object }) => object.role !== 'record' && isInScope(object) && ranking?.match(object))
    .map(({ object }) => object)
    .sort((a, b) => (ranking?.match(b) ?? 0) - (ranking?.match(a) ?? 0))
    .slice(0, IN_SCOPE.files);
  const chances = new Map(
    guessed.map(([object, chance]) => [
      object,
      inScope.length > 0 && !isInScope(object) ? IN_SCOPE.outside * chance : chance,
    ]),
  );
  for (const [at, object] of inScope.entries())
    chances.set(object, Math.max(chances.get(object) ?? 0, IN_SCOPE.chance / (1 + at) ** 2));
  return new Map([...chances].filter(([{ path }, chance]) => chance >= LEAST_FILE_CHANCE && !task.whyDenied(path)));
}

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
  const { notice } = task.snapshot.facts(object);
  return groups.flatMap((group) => {
    const [{ first, owner }, { last }] = [group[0] as Passage, group.at(-1) as Passage];
    if (last <= notice.last) return [];
    return {
      object,
      lines: [Math.max(first, notice.last + 1, last - MAX_PLACE_LINES + 1), last] as LineRange,
      definition: owner && qualifiedName(owner),
      partOf: owner && hasBody(owner) && (owner.lines[0] < first || owner.lines[1] > last) ? owner.lines : undefined,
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
