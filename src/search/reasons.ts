import { sumOf } from '../base/collections.js';
import { firstOf } from '../base/order.js';
import { saturation } from './bm25.js';
import type { Candidate } from './candidates.js';
import type { Question } from './question.js';
import { isVague } from './weighted-terms.js';

const MAX_WORDS = 4;
const MAX_COMMITS = 2;

export function wordsHeld({ held }: Candidate, { terms }: Question): string | undefined {
  const gains = (isVague(terms) ? held : held.filter(({ term }) => term.isTelling)).map(
    ({ term, counts, inAnyForm }, at) => ({
      word: term.word,
      at,
      gain: Math.max(term.weight * saturation(counts), term.titleWeight * saturation(inAnyForm) * 0.5),
    }),
  );
  const words = firstOf(gains, MAX_WORDS, (a, b) => b.gain - a.gain || a.at - b.at).map(({ word }) => `"${word}"`);
  return words.length > 0 ? `matches the words ${words.join(', ')}` : undefined;
}

export function commitsAlike({ activity }: Candidate, { terms, corpus }: Question): string | undefined {
  const { index } = corpus.history;
  const inTitle = terms.filter((term) => term.inTitle && term.isTelling);
  const alike = (activity?.commits ?? []).map((commit, at) => {
    const id = index.idOf(commit) as number;
    return { commit, at, score: sumOf(inTitle, ({ term, weight }) => (index.countsOf(id, term) ? weight : 0)) };
  });
  const ids = firstOf(alike, MAX_COMMITS, (a, b) => b.score - a.score || a.at - b.at)
    .filter(({ score }) => score > 0)
    .map(({ commit }) => commit.id.slice(0, 8));
  return ids.length > 0 ? `was changed by commits with like messages (${ids.join(', ')})` : undefined;
}
