import { sumOf } from '../base/collections.js';
import { idfOf } from './bm25.js';
import {
  BODY,
  type ChunkIndex,
  chunkIndexOf,
  IN_FUNCTION,
  IN_TYPE,
  ON_DEFINITION,
  ON_ENCLOSING,
} from './chunk-index.js';
import type { Span } from './chunks.js';
import type { ContentOf, Searchable } from './document.js';
import type { Name } from './mentions.js';
import { PASSAGE_SIGNALS, type PassageEvidence } from './passage-signals.js';
import { postingRange } from './segment.js';
import { ALL_FIELDS, type WeightedTerm } from './weighted-terms.js';
import { exactTerm } from './words.js';

export interface Passage extends Span {
  /** How well it matches the words. It compares only with others of its file. */
  score: number;
}

export interface ValuedPassage extends Passage {
  /** In (0, 1]: times its file's relevance, it orders the passages of all files by the chance of a change for each byte. */
  worth: number;
}

/** What a ranking knows of a task. */
interface Asked<Document> {
  terms: readonly WeightedTerm[];
  names: readonly Name[];
  lines: ReadonlyMap<Document, readonly number[]>;
}

/** As for files, with the name of a definition, of those around it, and the first line of the task as fields. */
const BM25F = { k1: 1.5, b: 0.8, definition: 3, enclosing: 1, title: 1.5, typicalLength: 150 };
/** The chance that a file changes goes with about this power of its confidence, so a passage's chance takes the root. */
const POWER = 12;
/** A passage of this size that is sure to change is worth 1. */
const SURE_BYTES = 500;

function scoresOf(
  { chunks, segment, lengths }: ChunkIndex,
  weighted: readonly { term: number; weight: number }[],
): Float64Array {
  const { k1, b, definition, enclosing, typicalLength } = BM25F;
  const scores = new Float64Array(chunks.length);
  for (const { term, weight } of weighted) {
    const { start, end } = postingRange(segment, term);
    if (start === end) continue;
    // A word that is all over the file does not say where in it to look.
    const spread = Math.sqrt(idfOf(end - start, chunks.length + 20) / idfOf(1, chunks.length + 20));
    for (let at = start; at < end; at++) {
      const place = segment.documents[at] as number;
      const counts = segment.counts[at] as number;
      const frequency =
        (counts & BODY) / (1 - b + (b * (lengths[place] as number)) / typicalLength) +
        (counts & ON_DEFINITION ? definition : 0) +
        (counts & ON_ENCLOSING ? enclosing : 0);
      (scores[place] as number) += (weight * spread * frequency) / (frequency + k1);
    }
  }
  return scores;
}

const asWritten = (terms: readonly WeightedTerm[]) =>
  terms.map(({ term, weight, inTitle, idf }) => ({ term, weight: weight + (inTitle ? BM25F.title * idf : 0) }));

const titleInAnyForm = (terms: readonly WeightedTerm[]) =>
  terms
    .filter(({ titleWeight }) => titleWeight > 0)
    .flatMap((word) =>
      [word, ...word.forms.filter(({ fields }) => fields === ALL_FIELDS)].map(({ term }) => ({
        term,
        weight: word.titleWeight,
      })),
    );

function againstBest(scores: Float64Array): Float64Array {
  const best = scores.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  return scores.map((score) => score / best);
}

/** By chunk: how surely it lies in a definition of that `sort` which the task names. Namesakes share the credit. */
function namedIn({ chunks, segment }: ChunkIndex, names: readonly Name[], sort: number): Float64Array {
  const named = new Float64Array(chunks.length);
  for (const { name } of names) {
    const { start, end } = postingRange(segment, exactTerm('symbol', name));
    for (let at = start; at < end; at++) {
      const [place, counts] = [segment.documents[at] as number, segment.counts[at] as number];
      if (counts & sort) named[place] = Math.max(named[place] as number, 1 / (counts & BODY));
    }
  }
  return named;
}

/** Every chunk of a file, in order, scored by the task's words. */
export function passagesOf<Document extends Searchable>(
  document: Document,
  contentOf: ContentOf<Document>,
  terms: readonly WeightedTerm[],
): Passage[] {
  const index = chunkIndexOf(document, contentOf);
  const scores = scoresOf(index, asWritten(terms));
  return index.chunks.map(({ first, last, start, end }, at) => ({
    first,
    last,
    start,
    end,
    score: scores[at] as number,
  }));
}

export function evidenceIn<Document extends Searchable>(
  document: Document,
  contentOf: ContentOf<Document>,
  { terms, names, lines }: Asked<Document>,
): PassageEvidence {
  const index = chunkIndexOf(document, contentOf);
  return {
    chunks: index.chunks,
    statements: index.statements,
    words: againstBest(scoresOf(index, asWritten(terms))),
    title: againstBest(scoresOf(index, titleInAnyForm(terms))),
    inFunction: namedIn(index, names, IN_FUNCTION),
    inType: namedIn(index, names, IN_TYPE),
    lines: lines.get(document) ?? [],
  };
}

/** Every chunk of a file, in order, with what it is worth to the task that a `Ranking` was made for. */
export function valuedPassagesOf<Document extends Searchable>(
  document: Document,
  contentOf: ContentOf<Document>,
  asked: Asked<Document>,
): ValuedPassage[] {
  const evidence = evidenceIn(document, contentOf, asked);
  const odds = evidence.chunks.map((_, at) =>
    Math.exp(sumOf(PASSAGE_SIGNALS, ({ weights, read }) => weights[0] * read(evidence, at))),
  );
  const total = sumOf(odds, (own) => own);
  return evidence.chunks.map(({ first, last, start, end }, at) => {
    const density = (((odds[at] as number) / total) * SURE_BYTES) / Math.max(SURE_BYTES / 2, end - start);
    const score = Math.max(evidence.words[at] as number, evidence.title[at] as number);
    return { first, last, start, end, score, worth: Math.min(1, density) ** (1 / POWER) };
  });
}
