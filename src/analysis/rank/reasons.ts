import { remember } from '../../common/base/collections.js';
import { takeFirst } from '../../common/base/order.js';
import { saturation } from '../../snapshot/index/bm25.js';
import type { Searchable } from '../../snapshot/index/document.js';
import type { Commit } from '../../snapshot/index/history.js';
import type { Contender } from './contenders.js';
import { FEATURES, type FeatureName, type Measured } from './features.js';
import type { MentionKind } from './mentions.js';
import type { Query } from './query.js';
import { isVague } from './weighted-terms.js';

const MAX_WORDS = 4;
const MAX_COMMITS = 2;
/** Outside the title, a word in this share of the files, as `self` is, tells a reader nothing. */
const [COMMON, FEW_FILES] = [0.03, 5];
/** A feature that is weighed against the best, or against other files, is worth a reader's time from here. */
const NOTABLE = 0.5;

function describeWords({ held }: Contender, { terms, corpus }: Query): string | undefined {
  const telling = isVague(terms) ? held : held.filter(({ term }) => term.isTelling);
  const common = Math.max(FEW_FILES, COMMON * corpus.index.size);
  const notable = telling.filter(({ term }) => term.inTitle || term.frequency <= common);
  if (notable.length === 0) return telling.length > 0 ? 'holds only common words of the task' : undefined;
  const gains = notable.map(({ term, counts, inAnyForm }, at) => ({
    word: term.word,
    at,
    gain: Math.max(term.weight * saturation(counts), term.titleWeight * saturation(inAnyForm) * 0.5),
  }));
  const words = takeFirst(gains, MAX_WORDS, (a, b) => b.gain - a.gain || a.at - b.at).map(({ word }) => `"${word}"`);
  return `matches the words ${words.join(', ')}`;
}

const commitScores = new WeakMap<Query, Float64Array>();

/** By the id of a commit: the weight of the title's words in its message. */
function scoreCommits({ terms, corpus }: Query): Float64Array {
  const { index } = corpus.history;
  const scores = new Float64Array(index.idLimit);
  for (const { term, weight, inTitle, isTelling } of terms)
    for (const id of inTitle && isTelling ? index.holderIds(term) : []) (scores[id] as number) += weight;
  return scores;
}

function describeCommits({ activity }: Contender, query: Query): string | undefined {
  const { index } = query.corpus.history;
  const scores = remember(commitScores, query, () => scoreCommits(query));
  const alike: { commit: Commit; at: number; score: number }[] = [];
  activity?.commits.forEach((commit, at) => {
    const score = scores[index.idOf(commit) as number] as number;
    if (score > 0) alike.push({ commit, at, score });
  });
  const ids = takeFirst(alike, MAX_COMMITS, (a, b) => b.score - a.score || a.at - b.at).map(({ commit }) =>
    commit.id.slice(0, 8),
  );
  return ids.length > 0 ? `was changed by commits with like messages (${ids.join(', ')})` : undefined;
}

/** What a reason says of a document, after "It". */
type Clause = (candidate: Contender, query: Query) => string | undefined;

/** The first of these mentions that the task makes, which is the strongest. */
const mentioned =
  (phrase: string, ...kinds: MentionKind[]): Clause =>
  ({ mentions }) => {
    const mention = kinds.map((kind) => mentions[kind]).find(Boolean);
    return mention && `${phrase} ${mention.written}`;
  };

const CLAUSES: readonly Clause[] = [
  mentioned('is named as', 'path', 'module'),
  mentioned('is in the stack trace, at', 'frame'),
  mentioned('defines', 'member', 'titleSymbol', 'titleType', 'symbol'),
  describeWords,
];

/** A reason has one of these at most: the first whose feature is high or, when nothing else is said, above 0. */
const ASIDES: readonly [FeatureName, Clause][] = [
  ['messages', describeCommits],
  ['changesWith', () => 'changes together with other files that match'],
  ['namedAlike', () => 'is named like another file that matches'],
];

/** One sentence that names the evidence for a document. */
export function reasonFor({ candidate, features }: Measured<Searchable>, query: Query): string {
  const clauses = CLAUSES.flatMap((clause) => clause(candidate, query) ?? []);
  let aside: string | undefined;
  for (const [feature, clause] of ASIDES) {
    const value = features[FEATURES.findIndex(({ name }) => name === feature)] as number;
    if (value >= NOTABLE || (clauses.length === 0 && value > 0)) aside ??= clause(candidate, query);
  }
  return `It ${clauses.concat(aside ?? []).join('; it ') || 'changed together with files that match'}.`;
}
