import { compareText, firstOf } from '../base/order.js';
import { countsReader, type WeightedTerm, weigh } from './bm25.js';
import { confidenceOf, qualityOf } from './confidence.js';
import type { Corpus } from './corpus.js';
import type { Searchable } from './document.js';
import { isPresumedSmallTalk, rarityInMessages } from './history.js';
import { findMentions } from './mentions.js';
import { priorsFor } from './priors.js';
import { termsOf, titleOf } from './query.js';
import { reasonFor } from './reasons.js';
import { SignalReader, type Signals } from './signals.js';

/** Fitted as `docs/retrieval.md` describes. */
const WEIGHTS: Signals = {
  text: 4.1,
  title: 0.9,
  titleWords: 1.2,
  inPath: 1,
  scope: 2.1,
  path: 2.2,
  frame: 1.4,
  module: 0.9,
  symbol: 0.15,
  titleSymbol: 1.5,
  messages: 2.7,
  withTests: 1.35,
  recency: 1.9,
};
const MATCH_WEIGHTS = Object.entries(WEIGHTS).filter(([name]) => name !== 'recency') as [keyof Signals, number][];
/** The score at which a file is a match in full. */
const SOLID_MATCH = 3;
const MAX_HITS = 200;

export interface Hit<Document> {
  document: Document;
  confidence: number;
  signals: Signals;
}

export interface Ranking<Document> {
  /** The best first. */
  hits: Hit<Document>[];
  terms: WeightedTerm[];
  /** Line numbers that the task gives with a file. */
  lines: Map<Document, number[]>;
  /** From 0 to 1, against the best hit, for any document. */
  match(document: Document): number;
  reason(hit: Hit<Document>): string;
}

/** What is true of a file whatever the task counts only so far as the file matches the task at all. */
function scoreOf(signals: Signals): number {
  let score = 0;
  for (const [name, weight] of MATCH_WEIGHTS) score += weight * signals[name];
  return score + Math.min(1, score / SOLID_MATCH) * WEIGHTS.recency * signals.recency;
}

/** Ranks the documents that `accepts` lets through for the words of a task. */
export function rank<Document extends Searchable>(
  intent: string,
  corpus: Corpus<Document>,
  accepts: (document: Document) => boolean,
): Ranking<Document> {
  const { index, history } = corpus;
  const title = titleOf(intent);
  const terms = weigh(
    termsOf(intent),
    index,
    (term) => rarityInMessages(history, term),
    (term) => isPresumedSmallTalk(history, term),
  );
  const mentioned = findMentions(intent.trim(), index);
  const priors = priorsFor(title);
  const reader = new SignalReader({ title, terms, mentioned, priors }, corpus);
  const scored = [...reader.shortlist(accepts)].map((id) => {
    const document = index.document(id);
    const signals = reader.signals(id);
    return { document, signals, score: priors[document.role] * scoreOf(signals) };
  });
  const scores = new Map(scored.map(({ document, score }) => [document, score]));
  const first = firstOf(scored, MAX_HITS, (a, b) => b.score - a.score || compareText(a.document.uri, b.document.uri));
  const countsOf = countsReader(terms, index);
  const mentionsOf = (document: Document) => mentioned.byDocument.get(document) ?? {};
  const [best] = first;
  const quality = best ? qualityOf(terms, countsOf(best.document), mentionsOf(best.document), index.size) : 0;
  const shareOfBest = (score: number): number => (best ? Math.min(1, score / best.score) : 0);
  return {
    hits: first.map(({ document, signals, score }) => ({
      document,
      signals,
      confidence: confidenceOf(quality, shareOfBest(score)),
    })),
    terms,
    lines: mentioned.lines,
    match(document) {
      const score = scores.get(document);
      if (score !== undefined) return shareOfBest(score);
      const id = index.idOf(document);
      return id === undefined ? 0 : shareOfBest(priors[document.role] * scoreOf(reader.wordSignals(id)));
    },
    reason: ({ document, signals }) =>
      reasonFor({
        terms,
        signals,
        counts: countsOf(document),
        mentions: mentionsOf(document),
        commits: history.activity.get(document.path)?.commits ?? [],
        messages: history.index,
      }),
  };
}
