import { findLines } from '../../../analysis/links/uses.js';
import type { Ranking } from '../../../analysis/rank/rank.js';
import { firstLine } from '../../../analysis/rank/terms.js';
import { sumOf } from '../../../common/base/collections.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { mayUse } from '../../../snapshot/catalog/symbol-lookup.js';
import type { Task } from '../task.js';

/** A flag, a code such as `E712`, or words that are joined as no sentence joins them. */
const LITERAL =
  /(?<![\w./-])(?:--[a-z][\w-]+|[A-Z]{1,5}\d{2,5}|[A-Za-z]\w*(?:_|[a-z][A-Z])\w+)(?![\w/-])|(?<=`)[\w.:-]{4,60}(?=`)/g;
const MAX_LITERALS = 4;
const LOOKED_AT = 30;
/** One that more files or lines hold is no place to look. */
const [MAX_FILES, MAX_LINES] = [4, 6];

/** The lines that hold what a task's title spells out, where that is rare and no definition. */
export function findLiterals(
  { snapshot, intent = '' }: Task,
  ranking: Ranking<CatalogObject>,
): Map<CatalogObject, number[]> {
  const literals = [...new Set(firstLine(intent).match(LITERAL))].filter(
    (literal) => !ranking.names.some(({ name }) => name === literal),
  );
  const files = ranking.hits.slice(0, LOOKED_AT).map(({ document }) => document);
  const isAsked = (file: CatalogObject): boolean =>
    ['code', 'data', 'manifest'].includes(file.role) || ranking.chances.has(file);
  const found = new Map<CatalogObject, number[]>();
  for (const literal of literals.slice(0, MAX_LITERALS)) {
    const holders = files
      .filter((file) => isAsked(file) && mayUse(snapshot, file, literal))
      .map((file) => ({ file, lines: findLines(snapshot.facts(file), literal) }))
      .filter(({ lines }) => lines.length > 0);
    if (holders.length > MAX_FILES || sumOf(holders, ({ lines }) => lines.length) > MAX_LINES) continue;
    for (const { file, lines } of holders)
      found.set(
        file,
        [...new Set([...(found.get(file) ?? []), ...lines])].sort((a, b) => a - b),
      );
  }
  return found;
}
