import { dialectOf } from '../../../analysis/links/dialects.js';
import { literal } from '../../../common/formats/markdown-text.js';
import type { Pointer } from '../../../common/schema/context.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { type Definition, definitionAt, qualifiedName } from '../../../snapshot/facts/definitions.js';
import type { LineRange } from '../../../work/changes/model.js';
import { linkerFor } from '../map/uses.js';
import type { Prepared } from '../plan.js';
import { renamedBy } from '../select/intent.js';
import type { Task } from '../task.js';
import { MAX_PLACE_LINES, type Place, trimmed } from './places.js';

const MAX_POINTERS = 10;
/** What a place is worth besides its chance: one that the task spells out, and one that a quote calls, whose reader will want it. */
const WORTH = { pinned: 0.2, called: 0.02 };
/** A pointer costs about 20 tokens, and a search by the reader some hundreds. */
const LEAST_CHANCE = 0.01;
/** Or the pointers would only tile the rest of the likeliest file. */
const LEAST_UNMATCHED_CHANCE = 0.04;
/** A neighbour that is this likely for each line that it adds is read with a place. */
const NEIGHBOUR_CHANCE_PER_LINE = 0.0003;
/** A reader knows by a name what we cannot tell by its words, so a pointer names several definitions in its range. */
const MAX_NEIGHBOURS = 3;
const MAX_CALLS = 40;
const CALL = /[A-Za-z_$][\w$]*(?=\()/g;

/** The definitions that a place surely calls. */
function findCalled(task: Task, { object, lines }: Place): Place[] {
  const file = task.snapshot.facts(object);
  if (!dialectOf(object.path)) return [];
  const { code, ends } = file.masked;
  const from = (ends[lines[0] - 2] ?? -1) + 1;
  const calls = new Map(
    [...code.slice(from, ends[lines[1] - 1]).matchAll(CALL)].map(({ 0: name, index }) => [name, from + index]),
  );
  const linker = linkerFor(task);
  return [...calls].slice(0, MAX_CALLS).flatMap(([name, start]) => {
    const { value } =
      linker.project.definers(name).length > 0 ? linker.resolveAt(file, start, start + name.length) : {};
    const target = value?.is === 'definition' && !value.isGuess && !task.whyDenied(value.file.path) ? value : undefined;
    const holder = target && task.snapshot.objectAt(target.file.path);
    return holder && ['function', 'method'].includes(target.definition.kind)
      ? placeOfDefinition(holder, target.definition, WORTH.called)
      : [];
  });
}

const placeOfDefinition = (object: CatalogObject, definition: Definition, chance: number): Place => ({
  object,
  lines: [definition.lines[0], Math.min(definition.lines[1], definition.lines[0] + MAX_PLACE_LINES - 1)],
  definition: qualifiedName(definition),
  chance,
});

/** The lines that the task gives or spells out, and the definitions that its title names. */
function findPinned({ task, pins, ranking }: Prepared): Place[] {
  const isRename = renamedBy(task, ranking) !== undefined;
  return [...pins].flatMap(([object, own]) =>
    own.flatMap(({ named, lines }): Place | [] => {
      if (named) return placeOfDefinition(object, named, isRename ? 1 : WORTH.called);
      if (!lines || task.evidence?.impact.changed.has(object.path)) return [];
      const around = definitionAt(task.snapshot.facts(object).definitions, lines[0]);
      const last = Math.min(lines[1], lines[0] + MAX_PLACE_LINES - 1);
      return {
        object,
        lines: [lines[0], last],
        definition: around && qualifiedName(around),
        chance: WORTH.pinned,
      };
    }),
  );
}

/** The files that the request gives and no word leads into, from their tops. */
function findUnranked({ task, offered }: Prepared, places: readonly Place[]): Place[] {
  const ranked = new Set(places.map(({ object }) => object));
  return offered
    .filter(({ object, tier, isNamed }) => tier === 'source' && (isNamed || ranked.size === 0) && !ranked.has(object))
    .filter(({ object, ways }) => object.size > 0 && ways.some(({ selector }) => selector === 'scope_path'))
    .sort((a, b) => b.relevance - a.relevance)
    .slice(0, MAX_POINTERS)
    .map(({ object, isNamed }) => ({
      object,
      lines: [1, Math.min(MAX_PLACE_LINES, task.snapshot.facts(object).lineStarts.length - 1)],
      chance: isNamed ? WORTH.pinned : LEAST_CHANCE,
    }));
}

const holds = (outer: Place, { object, lines }: Place): boolean =>
  outer.object === object && outer.lines[0] <= lines[0] && lines[0] <= outer.lines[1];

const overlaps = (a: Place, b: Pick<Place, 'object' | 'lines'>): boolean =>
  a.object === b.object && a.lines[0] <= b.lines[1] && b.lines[0] <= a.lines[1];

const spanning = (a: LineRange, b: LineRange): LineRange => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
const lengthOf = ([first, last]: LineRange): number => last - first + 1;

/** Joins each place with those near it that are likely too, so that no pointer stops a few lines short. */
function withNeighbours(places: readonly Place[], quotes: readonly Place[]): Place[] {
  const free = new Set(places.filter(({ chance }) => chance >= LEAST_CHANCE / 2).sort((a, b) => b.chance - a.chance));
  const runs: Place[] = [];
  for (const seed of free) {
    if (seed.isUnmatched && seed.chance < LEAST_UNMATCHED_CHANCE) continue;
    free.delete(seed);
    const run = { ...seed };
    const fits = ({ object, lines, chance }: Place): boolean => {
      const joined = spanning(run.lines, lines);
      return (
        object === run.object &&
        lengthOf(joined) <= MAX_PLACE_LINES &&
        chance >= NEIGHBOUR_CHANCE_PER_LINE * (lengthOf(joined) - lengthOf(run.lines)) &&
        ![...runs, ...quotes].some((other) => overlaps(other, { object, lines: joined }))
      );
    };
    for (let next = [...free].find(fits); next; next = [...free].find(fits)) {
      free.delete(next);
      run.lines = spanning(run.lines, next.lines);
      run.chance += next.chance;
    }
    runs.push(run);
  }
  return runs;
}

/** A place that is pointed at, with the likeliest other definitions in its lines. */
interface PointedPlace extends Place {
  neighbours: string[];
}

function nameNeighbours(run: Place, places: readonly Place[]): string[] {
  const inside = places.filter((place) => holds(run, place)).sort((a, b) => b.chance - a.chance);
  const names = new Set(inside.flatMap(({ definition }) => (definition === run.definition ? [] : (definition ?? []))));
  const container = run.definition?.replace(/[^.]*$/, '') ?? '';
  return [...names]
    .slice(0, MAX_NEIGHBOURS)
    .map((name) => name.slice(name.startsWith(container) ? container.length : 0));
}

/** The best places besides `quotes`. */
export function choosePointers(prepared: Prepared, places: readonly Place[], quotes: readonly Place[]): PointedPlace[] {
  const { task } = prepared;
  const isFree = (place: Place): boolean => !quotes.some((quote) => overlaps(quote, place));
  const called = quotes.slice(0, 2).flatMap((quote) => findCalled(task, quote));
  const wanted = [...findPinned(prepared), ...called, ...findUnranked(prepared, places)].filter(isFree);
  const runs = withNeighbours(places.filter(isFree), quotes);
  for (const place of wanted) {
    const known = runs.find((run) => holds(run, place));
    if (known) known.chance += place.chance;
    else runs.push(place);
  }
  return runs
    .filter(({ chance }) => chance >= LEAST_CHANCE)
    .sort((a, b) => b.chance - a.chance)
    .slice(0, MAX_POINTERS)
    .map((place) => ({ ...place, lines: trimmed(task, place), neighbours: nameNeighbours(place, places) }));
}

export const asPointer = ({ object, lines, definition }: Place): Pointer => ({ path: object.path, lines, definition });

export function pointerLine({ object, lines: [first, last], definition, neighbours }: PointedPlace): string {
  const names = [...(definition ? [definition] : []), ...neighbours].map(literal).join(', ');
  return `- ${literal(`${object.path}:${first}-${last}`)}${names && ` ${names}`}\n`;
}
