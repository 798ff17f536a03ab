import type { Searchable } from './document.js';
import { outlineOf } from './outline.js';
import { type TermVector, vectorOf } from './term-vector.js';
import { toBytes } from './words.js';

export interface Indexing {
  content: Uint8Array;
  /** The same, decoded; empty for a member of a collection. */
  text: string;
  /** Its identity, title and description. */
  labels: string[];
  /** It is found by its labels alone. */
  isLabelled: boolean;
}

/** The terms under which a document is found. */
export function documentVector({ path, role, kind }: Searchable, indexing: Indexing): TermVector {
  const { content, text, labels, isLabelled } = indexing;
  const names = role === 'record' ? [] : outlineOf(path, text, kind === 'context').names;
  const symbols = role === 'record' || role === 'prose' ? [...labels, ...names] : names;
  return vectorOf({ body: isLabelled ? toBytes(labels.join(' ')) : content, path, symbols });
}
