import type { QueryTerm } from './query.js';
import type { Part, SearchIndex } from './search-index.js';
import { postingRange } from './segment.js';
import { BODY_MASK, IN_DIRECTORY, IN_FILE_NAME, SYMBOL_MASK, SYMBOL_SHIFT } from './term-vector.js';

/** BM25F: `k1` is how slowly repeats saturate, `b` how much length counts, and the rest weigh a field against the body. */
const BM25F = { k1: 6, b: 0.75, symbol: 10, directory: 10, fileName: 30 };

export interface WeightedTerm extends QueryTerm {
  /** How many documents hold it. */
  frequency: number;
  idf: number;
  /** `idf`, raised for a term that the query repeats and lowered for one that says little. */
  weight: number;
}

export const idfOf = (frequency: number, size: number): number =>
  Math.log(1 + (size - frequency + 0.5) / (frequency + 0.5));

/** A whole identifier is counted beside its parts, so it counts less. */
const JOINED_WEIGHT = 0.5;
const SMALL_TALK_WEIGHT = 0.4;

export function weigh<Document>(
  terms: readonly QueryTerm[],
  index: SearchIndex<Document>,
  rarity: (term: number) => number,
  isSmallTalk: (term: QueryTerm) => boolean,
): WeightedTerm[] {
  return terms.map((queryTerm) => {
    const { term, word, count, inTitle, isJoined, isTelling } = queryTerm;
    const frequency = index.frequency(term);
    const idf =
      idfOf(frequency, index.size) * (isJoined ? JOINED_WEIGHT : 1) * (isSmallTalk(queryTerm) ? SMALL_TALK_WEIGHT : 1);
    return {
      term,
      word,
      count,
      inTitle,
      isJoined,
      isTelling,
      frequency,
      idf,
      weight: idf * Math.sqrt(count) * rarity(term),
    };
  });
}

/** From 0 to 1: how fully a document with these packed `counts` holds a term. */
export function saturation(counts: number, relativeLength = 1): number {
  const { k1, b, symbol, directory, fileName } = BM25F;
  const inText = (counts & BODY_MASK) + symbol * ((counts >> SYMBOL_SHIFT) & SYMBOL_MASK);
  const inPath = (counts & IN_DIRECTORY ? directory : 0) + (counts & IN_FILE_NAME ? fileName : 0);
  const frequency = inText / (1 - b + b * relativeLength) + inPath;
  return frequency / (frequency + k1);
}

/** By document id. `ids` lists those that hold any term. */
export interface Scores {
  ids: number[];
  text: Float64Array;
  /** The first line's terms alone. */
  title: Float64Array;
  /** As `title`, where a term counts in full as soon as it is there. */
  titleWords: Float64Array;
  /** The terms that are in the path. */
  inPath: Float64Array;
}

export function scoreAll<Document>(terms: readonly WeightedTerm[], index: SearchIndex<Document>): Scores {
  const byId = (): Float64Array => new Float64Array(index.idLimit);
  const scores: Scores = { ids: [], text: byId(), title: byId(), titleWords: byId(), inPath: byId() };
  for (const term of terms) for (const part of index.parts) addPostings(scores, term, part, index.averageLength);
  for (let id = 0; id < scores.text.length; id++) if (scores.text[id] !== 0) scores.ids.push(id);
  return scores;
}

function addPostings(
  { text, title, titleWords, inPath }: Scores,
  { term, weight, idf, inTitle }: WeightedTerm,
  { segment, lengths, removed, firstId }: Part<unknown>,
  averageLength: number,
): void {
  const { start, end } = postingRange(segment, term);
  const { documents, counts } = segment;
  for (let at = start; at < end; at++) {
    const place = documents[at] as number;
    if (removed[place]) continue;
    const id = firstId + place;
    const packed = counts[at] as number;
    const held = saturation(packed, (lengths[place] as number) / averageLength);
    text[id] = (text[id] as number) + weight * held;
    if (packed & (IN_DIRECTORY | IN_FILE_NAME)) inPath[id] = (inPath[id] as number) + weight;
    if (!inTitle) continue;
    title[id] = (title[id] as number) + idf * held;
    titleWords[id] = (titleWords[id] as number) + idf;
  }
}

/** Gives a document's packed counts for each of `terms`, in their order. */
export const countsReader =
  <Document>(terms: readonly QueryTerm[], index: SearchIndex<Document>) =>
  (document: Document): Uint16Array => {
    const id = index.idOf(document);
    return Uint16Array.from(terms, ({ term }) => (id === undefined ? 0 : index.countsOf(id, term)));
  };
