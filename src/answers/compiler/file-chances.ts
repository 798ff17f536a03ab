import { containsPath } from '../../common/base/paths.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Prepared } from './plan.js';

/** A file that is less likely than this is left out. */
const LEAST_FILE_CHANCE = 0.01;
/** The caller's own paths outweigh the words: the chance of the best file under them, and what is left to one outside. */
const IN_SCOPE = { files: 5, chance: 0.7, outside: 0.3 };

/** The chance that the task changes each file that its words lead to. */
export function fileChances({ task, ranking, offered, paths }: Prepared): Map<CatalogObject, number> {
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
