import type { Corpus } from '../../snapshot/catalog/corpus.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { judgeConfidence } from './confidence.js';
import { isTask } from './is-task.js';
import type { Name } from './mentions.js';
import { Locator, type Passage } from './places/locator.js';
import { parseQuery, type Query } from './query.js';
import { Ranker } from './ranker.js';
import { reasonFor } from './reasons.js';
import type { Scored } from './scoring.js';
import { addScores, planLookups } from './shortlist.js';
import type { WeightedTerm } from './weighted-terms.js';

const MAX_HITS = 200;

export interface Hit<Document> {
  document: Document;
  confidence: number;
}

export interface Ranking<Document> {
  /** The best first. */
  hits: Hit<Document>[];
  /** For the best few files, the likeliest first: the chance that the task changes it. Of those given 0.8, about 80% are changed. */
  chances: Map<Document, number>;
  /** Every chunk of any file, in order, as a place for the change. */
  passages(document: Document): Passage[];
  /** Whether the task surely spells out its path. */
  isSpeltOut(document: Document): boolean;
  /** It is a long text, in which no one name says what it is about. */
  isReport: boolean;
  terms: WeightedTerm[];
  /** Line numbers that the task gives with a file. A range is given line by line. */
  lines: Map<Document, number[]>;
  /** The identifiers that the task spells out as code and that the repository defines, in the order of the text. */
  names: Name[];
  /** Whether the words name work in this repository, as "fix signup" does and "yes, do that" does not. */
  readonly isTask: boolean;
  /** The test files that are most likely to need a change, the best first. */
  tests(limit: number): Hit<Document>[];
  /** From 0 to 1, against the best hit, for any document. */
  match(document: Document): number;
  /** One sentence that names the evidence for one of `hits` or `tests`. */
  reason(hit: Hit<Document>): string;
}

/** By words alone and always below the hits: the match of a document that was not worth every feature. */
function matchByWords<Document extends Searchable>(
  { corpus: { index }, terms, priors }: Query<Document>,
  least: number,
) {
  const scores = new Float64Array(index.idLimit);
  const best = addScores(scores, planLookups(terms), index).reduce(
    (most, id) => Math.max(most, scores[id] as number),
    0,
  );
  return (document: Document): number => {
    const score = scores[index.idOf(document) ?? -1];
    return score ? (least * Math.min(1, priors[document.role]) * score) / best : 0;
  };
}

/** Ranks the documents that `accepts` lets through for the words of a task. A lookup plans no change, and so gets no chances. */
export function rank<Document extends Searchable>(
  intent: string,
  corpus: Corpus<Document>,
  accepts: (document: Document) => boolean,
  isLookup = false,
): Ranking<Document> {
  const query = parseQuery(intent.normalize(), corpus, isLookup);
  const ranker = new Ranker(query, (document) => corpus.isListed(document) && accepts(document));
  const locator = new Locator(query, isLookup ? [] : ranker.ranked);
  const { ranked, chances } = isLookup ? { ranked: ranker.ranked, chances: new Map() } : locator.rerank();
  const [best] = ranked;
  const confidence = judgeConfidence(ranked, query);
  const shares = new Map(ranked.map(({ candidate, score }) => [candidate.document, score / (best?.score ?? 1)]));
  const grounds = new Map<Hit<Document>, Scored<Document>>();
  const hitOf = (scored: Scored<Document>, sureness: number): Hit<Document> => {
    const hit = { document: scored.candidate.document, confidence: sureness };
    grounds.set(hit, scored);
    return hit;
  };
  let tests: Scored<Document>[] | undefined;
  let byWords: ((document: Document) => number) | undefined;
  return {
    hits: ranked.slice(0, MAX_HITS).map((scored, place) => hitOf(scored, confidence.ofHit(scored, place))),
    chances,
    passages: (document) => locator.passagesOf(document),
    isSpeltOut: (document) => (query.mentioned.byDocument.get(document)?.path?.strength ?? 0) >= 1,
    isReport: query.blend[2] > 0.5,
    terms: query.terms,
    lines: query.mentioned.lines,
    names: query.mentioned.names,
    get isTask() {
      return isTask(intent, query, ranked);
    },
    tests(limit) {
      tests ??= ranker.tests(ranked);
      const top = tests[0]?.score ?? 1;
      return tests.slice(0, limit).map((scored) => hitOf(scored, confidence.ofTest(scored.score / top)));
    },
    match(document) {
      if (shares.has(document) || !ranker.hasMore) return shares.get(document) ?? 0;
      byWords ??= matchByWords(query, (ranked.at(-1)?.score ?? 0) / (best?.score ?? 1));
      return byWords(document);
    },
    reason: (hit) => reasonFor(grounds.get(hit) as Scored<Document>, query),
  };
}
