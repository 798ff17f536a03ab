import type { Ranking } from '../../../analysis/rank/rank.js';
import { sumOf } from '../../../common/base/collections.js';
import type { MapRow } from '../../../common/schema/map.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { type Definition, qualifiedName } from '../../../snapshot/facts/definitions.js';
import type { Derivation } from '../../../snapshot/facts/file-facts.js';
import { splitTerms } from '../../../snapshot/index/words.js';
import type { Plan } from '../plan.js';
import { renamedBy } from '../select/intent.js';
import type { Task } from '../task.js';

/** A file with less than this share of the best score is not worth a line. */
const LEAST_SHARE = 0.1;

const NAME_PARTS: Derivation<number[][]> = {
  compute: ({ definitions }) => definitions.map(({ name }) => splitTerms(name)),
  bytes: ({ length }) => 60 * length,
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
    file.derive(NAME_PARTS).forEach((parts, at) => {
      if (among && !among.has(definitions[at] as Definition)) return;
      const score = sumOf(parts, (part) => weights.get(part) ?? 0) / Math.sqrt(parts.length);
      const worth = names.has(definitions[at]?.name as string) ? 2 * score : score;
      if (worth > most) [best, most] = [at, worth];
    });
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
