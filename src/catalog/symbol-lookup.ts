import { LRUCache } from 'lru-cache';
import { compareText } from '../base/order.js';
import { exactTerm, scanText, toText } from '../search/words.js';
import { type Definition, definitionsIn } from '../symbols/definitions.js';
import type { CatalogObject } from './model.js';
import { HIGHEST_MAX_BYTES } from './read-plan.js';
import type { Snapshot } from './snapshot.js';

/** A slice of a text would keep the whole text alive. */
const detached = (definitions: Definition[]): Definition[] => structuredClone(definitions);

/** This holds nothing that the object does not imply. */
const known = new LRUCache<CatalogObject, Definition[], Snapshot>({
  maxSize: 40_000,
  sizeCalculation: ({ length }) => 2 + length,
  memoMethod: (object, _stale, { context: snapshot }) =>
    detached(definitionsIn(object.path, toText(snapshot.content(object)))),
});

export const definitionsOf = (snapshot: Snapshot, object: CatalogObject): readonly Definition[] =>
  object.role === 'record' || object.role === 'prose' ? [] : known.memo(object, { context: snapshot });

/** The definitions of `name` in one file: those in `qualifier`, if it names a container of any. */
export function definitionsNamed(definitions: readonly Definition[], name: string, qualifier?: string): Definition[] {
  const named = definitions.filter((definition) => definition.name === name);
  const inside = named.filter(
    ({ container }) => container !== undefined && container.toLowerCase() === qualifier?.toLowerCase(),
  );
  return inside.length > 0 ? inside : named;
}

const byPath = (a: CatalogObject, b: CatalogObject): number => compareText(a.path, b.path);

export const definersOf = ({ corpus }: Snapshot, name: string): CatalogObject[] =>
  corpus.index
    .holders(exactTerm('symbol', name))
    .filter(({ role }) => role !== 'record' && role !== 'prose')
    .sort(byPath);

/** The files that may hold `name` as a word, by path. The index folds case, so some of them do not. */
export function possibleUsersOf(snapshot: Snapshot, name: string): CatalogObject[] {
  const { index } = snapshot.corpus;
  const terms: number[] = [];
  scanText(name, (term, start, end) => {
    if (end - start > 1) terms.push(term);
  });
  const [rarest] = terms.sort((a, b) => index.frequency(a) - index.frequency(b));
  // The body of a skill is not in the index.
  const holders = rarest === undefined ? snapshot.objects : index.holders(rarest).concat(snapshot.records('skill'));
  const files = new Map<string, CatalogObject>();
  for (const object of holders) {
    if (object.member === undefined) files.set(object.path, object);
    // Lines are those of the collection file, and not of a member.
    else if (object.fileBytes <= HIGHEST_MAX_BYTES) files.set(object.path, { ...object, text: undefined });
  }
  return [...files.values()].sort(byPath);
}
