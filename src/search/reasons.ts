import { sumOf } from '../base/collections.js';
import { firstOf } from '../base/order.js';
import { saturation, type WeightedTerm } from './bm25.js';
import type { Commit } from './history.js';
import type { Mentions } from './mentions.js';
import type { SearchIndex } from './search-index.js';
import type { Signals } from './signals.js';

const MAX_WORDS = 4;
const MAX_COMMITS = 2;
/** A signal below this did too little to be worth a reader's time. */
const NOTABLE = 0.5;

export interface Grounds {
  terms: readonly WeightedTerm[];
  /** The document's packed counts for each of `terms`. */
  counts: Uint16Array;
  signals: Signals;
  mentions: Mentions;
  /** The commits that changed it, the newest first. */
  commits: readonly Commit[];
  messages: SearchIndex<Commit>;
}

function wordsHeld({ terms, counts }: Grounds): string[] {
  const held = terms
    .map((term, at) => ({ term, at, gain: term.weight * saturation(counts[at] as number) }))
    .filter(({ gain }) => gain > 0);
  const telling = held.filter(({ term }) => term.isTelling);
  return firstOf(telling.length > 0 ? telling : held, MAX_WORDS, (a, b) => b.gain - a.gain || a.at - b.at).map(
    ({ term }) => term.word,
  );
}

function commitsAlike({ terms, commits, messages }: Grounds): string[] {
  const inTitle = terms.filter((term) => term.inTitle && term.isTelling);
  const alike = commits.map((commit, at) => {
    const place = messages.idOf(commit) as number;
    return {
      id: commit.id,
      at,
      score: sumOf(inTitle, ({ term, weight }) => (messages.countsOf(place, term) ? weight : 0)),
    };
  });
  return firstOf(alike, MAX_COMMITS, (a, b) => b.score - a.score || a.at - b.at)
    .filter(({ score }) => score > 0)
    .map(({ id }) => id.slice(0, 8));
}

/** One sentence that names the evidence for a hit. */
export function reasonFor(grounds: Grounds): string {
  const { mentions, signals } = grounds;
  const named = mentions.path ?? mentions.module;
  const symbol = mentions.titleSymbol ?? mentions.symbol;
  const words = wordsHeld(grounds);
  const commits = signals.messages >= NOTABLE || words.length === 0 ? commitsAlike(grounds) : [];
  const clauses = [
    named && `is named as ${named.written}`,
    mentions.frame && `is in the stack trace, at ${mentions.frame.written}`,
    symbol && `defines ${symbol.written}`,
    words.length > 0 && `matches the words ${words.map((word) => `"${word}"`).join(', ')}`,
    commits.length > 0 && `was changed by commits with like messages (${commits.join(', ')})`,
    signals.withTests >= NOTABLE && 'changes together with tests that match',
  ];
  return `It ${clauses.filter(Boolean).join('; it ') || 'was changed by commits with like messages'}.`;
}
