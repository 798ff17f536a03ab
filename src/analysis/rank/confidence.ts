import { idfOf } from '../../snapshot/index/bm25.js';
import type { Searchable } from '../../snapshot/index/document.js';
import type { Contender } from './contenders.js';
import type { Query } from './query.js';
import type { Scored } from './scoring.js';

/** A match of words is never certain. */
const MAX_CONFIDENCE = 0.95;
/** The best of a poor lot, and the least that the first few guesses get. The compiler's default floor admits both. */
const POOR = 0.46;
const GUESS = 0.42;
/** So many hits are offered as guesses however poor they are, and so is the best code. */
const GUESSES = 3;
const GENTLE = 0.5;

/**
 * From 0 to 1: whether the best match is a match at all. It must hold some rare word of the task, and either most of
 * the first line or enough other rare words. A word that no document holds counts only a little against it.
 */
function judgeQuality({ held, mentions }: Contender, { terms, corpus }: Query): number {
  // In a handful of files no word is common.
  const size = Math.max(corpus.index.size, 20);
  const { path, frame, module, member, titleSymbol } = mentions;
  const holds = new Set(held.map(({ term }) => term));
  let rareWords = 4 * Math.max(...[path, frame, module, member].map((named) => named?.strength ?? 0));
  rareWords += Math.min(1, titleSymbol?.strength ?? 0);
  let title = Number.MIN_VALUE;
  let titleHeld = 0;
  for (const term of terms) {
    if (!term.isTelling || (term.isJoined && !holds.has(term))) continue;
    const rarity = idfOf(Math.max(1, term.frequency), size) / idfOf(1, size);
    if (term.inTitle) title += term.titleWeight > 0 ? rarity : rarity / 2;
    if (!holds.has(term)) continue;
    rareWords += rarity;
    if (term.inTitle) titleHeld += rarity;
  }
  const specificity = 1 - Math.exp(-3 * rareWords);
  const breadth = 1 - (1 - titleHeld / title) * Math.exp(-((rareWords / 2.5) ** 2));
  return specificity * breadth;
}

/** How fast confidence falls behind the best. A short task that spells out its file or definition leaves little to guess. */
function steepnessOf({ mentions: { path, member, titleSymbol } }: Contender, { blend: [, short] }: Query): number {
  const isSpeltOut = member !== undefined || [path, titleSymbol].some((named) => (named?.strength ?? 0) >= 1);
  return GENTLE + (isSpeltOut ? short : 0);
}

const estimateConfidence = (quality: number, shareOfBest: number, steepness = GENTLE): number =>
  Math.max(POOR, MAX_CONFIDENCE * quality ** 0.7) * shareOfBest ** steepness;

interface Confidence {
  /** For the hit at a place of the ranking. */
  ofHit(scored: Scored<Searchable>, place: number): number;
  /** For a test with this share of the best test's score. */
  ofTest(shareOfBest: number): number;
}

/** Turns scores, which only order the hits, into figures from 0 to 1. `ranked` has the best first. */
export function judgeConfidence(ranked: readonly Scored<Searchable>[], query: Query): Confidence {
  const [best] = ranked;
  const quality = best ? judgeQuality(best.candidate, query) : 0;
  const steepness = best && steepnessOf(best.candidate, query);
  const bestCode = ranked.find(({ candidate }) => candidate.document.role === 'code');
  return {
    ofHit(scored, place) {
      const share = scored.score / (best?.score ?? 1);
      const isGuess = (place < GUESSES && share >= 0.5) || scored === bestCode;
      return Math.max(estimateConfidence(quality, share, steepness), isGuess ? GUESS + 0.03 * share : 0);
    },
    ofTest: (shareOfBest) => estimateConfidence(quality, shareOfBest),
  };
}
