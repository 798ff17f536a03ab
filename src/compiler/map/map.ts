import { LRUCache } from 'lru-cache';
import { sumOf } from '../../base/collections.js';
import type { CatalogObject } from '../../catalog/model.js';
import { definitionsOf } from '../../catalog/symbol-lookup.js';
import type { MapRow } from '../../schema/map.js';
import type { Ranking } from '../../search/rank.js';
import { partsOf } from '../../search/words.js';
import type { Definition } from '../../symbols/definitions.js';
import type { Plan, Prepared } from '../plan.js';
import { nearestTests } from '../select/nearest-tests.js';
import type { Task } from '../task.js';
import { testCommandFor } from './test-command.js';

export const MAX_TESTS = 5;
/** A file that the ranking trusts less than this share of the best is not worth a line. */
const LEAST_SHARE = 0.3;

const nameParts = new LRUCache<readonly Definition[], number[][]>({
  maxSize: 40_000,
  sizeCalculation: ({ length }) => 2 + length,
  memoMethod: (definitions) => definitions.map(({ name }) => partsOf(name)),
});

export const qualifiedName = ({ name, container }: Definition): string => (container ? `${container}.${name}` : name);

/** Gives the definition of a file whose name says most of what the task says. */
function definitionMatcher({ snapshot }: Task, ranking: Ranking<CatalogObject> | undefined) {
  const telling = (ranking?.terms ?? []).filter(({ isTelling }) => isTelling);
  const weights = new Map(telling.map(({ term, weight, inTitle }) => [term, weight * (inTitle ? 2 : 1)]));
  const names = new Set(ranking?.names.map(({ name }) => name));
  return (object: CatalogObject): Pick<MapRow, 'line' | 'definition'> => {
    const definitions = weights.size === 0 ? [] : definitionsOf(snapshot, object);
    let [best, most] = [-1, 0];
    nameParts.memo(definitions).forEach((parts, at) => {
      const score = sumOf(parts, (part) => weights.get(part) ?? 0) / Math.sqrt(parts.length);
      const worth = names.has(definitions[at]?.name as string) ? 2 * score : score;
      if (worth > most) [best, most] = [at, worth];
    });
    const definition = definitions[best];
    return definition ? { line: definition.lines[0], definition: qualifiedName(definition) } : {};
  };
}

/** The tests most likely to need a change or to catch a mistake. Those that the plan gives come first. */
export function testRows({ task, ranking, paths }: Prepared, given: readonly CatalogObject[]): MapRow[] {
  const { snapshot } = task;
  const reasons = new Map<CatalogObject, string>();
  const add = (tests: readonly CatalogObject[], reason: string): void => {
    for (const test of tests) if (!reasons.has(test) && !task.whyDenied(test.path)) reasons.set(test, reason);
  };
  add(
    given.filter(({ kind }) => kind === 'test'),
    'It is in the context.',
  );
  for (const { path } of paths.filter(({ isGuess }) => !isGuess).slice(0, 20))
    if (snapshot.objectAt(path)?.role === 'code') add(nearestTests(snapshot, path), `It is named after ${path}.`);
  if (ranking && paths.some(({ isGuess }) => isGuess))
    add(
      ranking.tests(MAX_TESTS).map(({ document }) => document),
      'Its name, its words or its history tie it to the best matches.',
    );
  const matching = definitionMatcher(task, ranking);
  return [...reasons].slice(0, MAX_TESTS).map(([test, reason]) => {
    const { command, path } = testCommandFor(task, test.path) ?? {};
    return { path: test.path, role: 'test', ...matching(test), command, command_from: path, reason };
  });
}

/** The next best files, of which the plan gives nothing. */
export function matchRows({ task, ranking, paths, purchases, exclusions }: Plan, limit: number): MapRow[] {
  const given = new Set(purchases.map(({ candidate }) => candidate.object));
  const hits = paths.some(({ isGuess }) => isGuess) ? (ranking?.hits ?? []) : [];
  const least = LEAST_SHARE * (hits[0]?.confidence ?? 0);
  const unfit = exclusions.filter(({ reason }) => reason === 'budget').sort((a, b) => b.relevance - a.relevance);
  const reasons = new Map<CatalogObject, string>();
  for (const { object } of unfit.slice(0, 4 * limit)) reasons.set(object, 'There was no room for it.');
  for (const { document, confidence } of hits)
    if (confidence >= least && !reasons.has(document)) reasons.set(document, 'It is among the next best matches.');
  const matching = definitionMatcher(task, ranking);
  let documentsLeft = hits[0]?.document.role === 'prose' || hits.length === 0 ? limit : 2;
  return [...reasons]
    .filter(([object]) => !given.has(object) && object.role !== 'record' && object.role !== 'test')
    .filter(([{ role }]) => role !== 'prose' || documentsLeft-- > 0)
    .slice(0, limit)
    .map(([object, reason]) => ({ path: object.path, role: 'match', ...matching(object), reason }));
}
