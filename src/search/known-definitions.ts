import { LRUCache } from 'lru-cache';
import { type Definition, definitionsIn } from '../symbols/definitions.js';
import type { ContentOf, Searchable } from './document.js';
import { toText } from './words.js';

/** A slice of a text would keep the whole text alive. */
const detached = (definitions: Definition[]): Definition[] => JSON.parse(JSON.stringify(definitions));

/** This holds nothing that the document does not imply. */
const known = new LRUCache<Searchable, Definition[], () => Uint8Array>({
  maxSize: 40_000,
  sizeCalculation: ({ length }) => 2 + length,
  memoMethod: ({ path }, _stale, { context: read }) => detached(definitionsIn(path, toText(read()))),
});

const NONE: readonly Definition[] = [];

export const knownDefinitions = <Document extends Searchable>(
  document: Document,
  contentOf: ContentOf<Document>,
): readonly Definition[] =>
  document.role === 'record' || document.role === 'prose'
    ? NONE
    : known.memo(document, { context: () => contentOf(document) });
