import { takeHighest } from '../../common/base/order.js';
import { idfOf } from '../../snapshot/index/bm25.js';
import type { Activity, History } from '../../snapshot/index/history.js';
import type { QueryTerm } from './terms.js';

/** A word in more messages than this says nothing about any file. */
const MAX_MESSAGES_PER_TERM = 400;

/** A short history says little about which words are common, so it is taken as part of a longer one. */
const UNSEEN_COMMITS = 1000;

const LONG_HISTORY = 500;

const MAX_SHARED_COMMITS = 60;

/** Shares are whole numbers, so that their sum does not depend on the order of the index. */
const WHOLE_SHARE = 1024;

/** A commit that changes many files says less about each. */
const shareOf = (fileCount: number): number => Math.round(WHOLE_SHARE / Math.sqrt(fileCount));

/** From 0 to 1: low for a word such as "fix", which describes every change and no code. */
export function rarityInMessages({ index }: History, term: number): number {
  const size = index.size + UNSEEN_COMMITS;
  return idfOf(index.frequency(term), size) / idfOf(0, size);
}

/** A long history shows by itself which words say nothing. With a short one, English function words count as common. */
export const isPresumedCommon = ({ commits }: History, { isTelling }: QueryTerm): boolean =>
  !isTelling && commits.length < LONG_HISTORY;

/** A score for some of the paths that changed. */
export class PathScores {
  private readonly scores: Float64Array;
  private readonly scored: number[] = [];

  constructor(private readonly paths: readonly string[]) {
    this.scores = new Float64Array(paths.length);
  }

  add(number: number, score: number): void {
    if (this.scores[number] === 0 && score > 0) this.scored.push(number);
    (this.scores[number] as number) += score;
  }

  of(activity: Activity | undefined): number {
    return activity ? (this.scores[activity.number] as number) : 0;
  }

  best(limit: number): string[] {
    return takeHighest(this.scored, limit, this.scores, (a, b) => a - b).map((number) => this.paths[number] as string);
  }
}

/** BM25 of `terms` over the messages of the commits that changed each path. */
export function messageScores(terms: readonly QueryTerm[], history: History): PathScores {
  const { index, paths, changes, changed, starts } = history;
  const scores = new PathScores(paths);
  const shares = new Uint32Array(paths.length);
  for (const { term, isTelling } of terms) {
    const frequency = isTelling ? index.frequency(term) : 0;
    if (frequency === 0 || frequency > MAX_MESSAGES_PER_TERM) continue;
    const idf = idfOf(frequency, index.size);
    const reached: number[] = [];
    for (const id of index.holderIds(term)) {
      const start = starts[id] as number;
      const end = starts[id + 1] as number;
      const share = shareOf(end - start);
      for (let at = start; at < end; at++) {
        const number = changed[at] as number;
        if (shares[number] === 0) reached.push(number);
        shares[number] = (shares[number] as number) + share;
      }
    }
    for (const number of reached) {
      const count = (shares[number] as number) / WHOLE_SHARE;
      scores.add(number, (idf * count) / (count + 0.5 + (changes[number] as number) / 40));
      shares[number] = 0;
    }
  }
  return scores;
}

/** How often each path changed together with each of `files`, weighted as given. */
export function coChanges(files: ReadonlyMap<string, number>, history: History): PathScores {
  const scores = new PathScores(history.paths);
  const { index, activity, changed, starts } = history;
  for (const [file, weight] of files) {
    const { commits: all = [], number: own } = activity.get(file) ?? {};
    const commits = all.slice(0, MAX_SHARED_COMMITS);
    for (const commit of commits) {
      const id = index.idOf(commit) as number;
      const share = (weight * shareOf(commit.paths.length)) / commits.length;
      for (let at = starts[id] as number; at < (starts[id + 1] as number); at++)
        if (changed[at] !== own) scores.add(changed[at] as number, share);
    }
  }
  return scores;
}
