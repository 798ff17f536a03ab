import type { Ranking } from '../../../analysis/rank/rank.js';
import { toBytes } from '../../../common/base/text.js';
import type { MapRow } from '../../../common/schema/map.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { type Definition, qualifiedName } from '../../../snapshot/facts/definitions.js';
import type { Derivation } from '../../../snapshot/facts/file-facts.js';
import { scanWords, type WordVisitor } from '../../../snapshot/index/words.js';
import type { Plan } from '../plan.js';
import { renamedBy } from '../select/intent.js';
import type { Task } from '../task.js';

/** A file with less than this share of the best score is not worth a line. */
const LEAST_SHARE = 0.1;
const LINE_END = 10;

/** The terms of each definition's name, end to end. */
const NAME_PARTS: Derivation<{ parts: number[]; ends: number[] }> = {
  compute({ definitions }) {
    const names = toBytes(definitions.map(({ name }) => `${name.replaceAll('\n', ' ')}\n`).join(''));
    const parts: number[] = [];
    const keep: WordVisitor = (term, _start, _end, isCompound) => isCompound || parts.push(term);
    let from = 0;
    const ends = definitions.map(() => {
      const end = names.indexOf(LINE_END, from);
      scanWords(names, from, end, keep);
      from = end + 1;
      return parts.length;
    });
    return { parts, ends };
  },
  bytes: ({ parts, ends }) => 8 * (parts.length + ends.length),
};

export const placeOf = (definition: Definition | undefined): Pick<MapRow, 'line' | 'definition'> =>
  definition ? { line: definition.lines[0], definition: qualifiedName(definition) } : {};

/** Gives the definition of a file whose name says most of what the task says. */
export function definitionMatcher({ snapshot }: Task, ranking: Ranking<CatalogObject> | undefined) {
  const telling = (ranking?.terms ?? []).filter(({ isTelling }) => isTelling);
  const weights = new Map(telling.map(({ term, weight, inTitle }) => [term, weight * (inTitle ? 2 : 1)]));
  const names = new Set(ranking?.names.map(({ name }) => name));
  return (object: CatalogObject, among?: ReadonlySet<Definition>): Pick<MapRow, 'line' | 'definition'> => {
    if (weights.size === 0) return {};
    const file = snapshot.facts(object);
    const { definitions } = file;
    let [best, most] = [-1, 0];
    const { parts, ends } = file.derive(NAME_PARTS);
    for (let at = 0, start = 0; at < ends.length; start = ends[at++] as number) {
      const end = ends[at] as number;
      let sum = 0;
      for (let part = start; part < end; part++) sum += weights.get(parts[part] as number) ?? 0;
      const definition = definitions[at] as Definition;
      if (sum === 0 || (among && !among.has(definition))) continue;
      const worth = ((names.has(definition.name) ? 2 : 1) * sum) / Math.sqrt(end - start);
      if (worth > most) [best, most] = [at, worth];
    }
    return placeOf(definitions[best]);
  };
}

/** The next best files, of which the plan gives nothing. */
export function matchRows({ task, ranking, paths, purchases, exclusions }: Plan, limit: number): MapRow[] {
  const given = new Set(purchases.map(({ candidate }) => candidate.object));
  const isGuessing = paths.some(({ isGuess }) => isGuess) && renamedBy(task, ranking) === undefined;
  const hits = isGuessing ? (ranking?.hits ?? []) : [];

  const unfit = exclusions.filter(({ reason }) => reason === 'budget').sort((a, b) => b.relevance - a.relevance);
  const reasons = new Map<CatalogObject, string>();
  for (const { object } of unfit.slice(0, 4 * limit)) reasons.set(object, 'There was no room for it.');
  for (const { document } of hits)
    if ((ranking?.match(document) ?? 0) >= LEAST_SHARE && !reasons.has(document))
      reasons.set(document, 'It is among the next best matches.');
  const matching = definitionMatcher(task, ranking);
  let documentsLeft = hits[0]?.document.role === 'prose' || hits.length === 0 ? limit : 2;
  return [...reasons]
    .filter(
      ([object]) =>
        !given.has(object) &&
        !task.evidence?.impact.changed.has(object.path) &&
        object.role !== 'record' &&
        object.role !== 'test',
    )
    .filter(([{ role }]) => role !== 'prose' || documentsLeft-- > 0)
    .slice(0, limit)
    .map(([object, reason]) => ({ path: object.path, role: 'match', ...matching(object), reason }));
}
