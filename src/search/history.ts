import { firstOf } from '../base/order.js';
import { idfOf } from './bm25.js';
import type { QueryTerm } from './query.js';
import { SearchIndex } from './search-index.js';
import { type TermVector, vectorOf } from './term-vector.js';
import { toBytes } from './words.js';

export interface Commit {
  readonly id: string;
  readonly paths: readonly string[];
}

export interface Activity {
  /** The file's place in `paths`. */
  number: number;
  /** The commits that changed it, the newest first. */
  commits: Commit[];
  /** How many commits ago it last changed. */
  age: number;
}

/** The nearest ancestors of HEAD: their messages, and what each changed. */
export interface History {
  /** The newest first. */
  readonly commits: readonly Commit[];
  readonly index: SearchIndex<Commit>;
  readonly activity: ReadonlyMap<string, Activity>;
  /** Every path that changed. Scores are kept by a path's place here, its number. */
  readonly paths: readonly string[];
  /** By number: how many commits changed it. */
  readonly changes: Uint16Array;
  /** The numbers that each commit changed, end to end, and by its id in the index, where they start. */
  readonly changed: Uint32Array;
  readonly starts: Uint32Array;
}

/** A word in more messages than this is the project's small talk. */
const MAX_MESSAGES_PER_TERM = 400;
/** A short history says little about which words are common, so it is taken as part of a longer one. */
const UNSEEN_COMMITS = 1000;
const LONG_HISTORY = 500;
const MAX_SHARED_COMMITS = 60;
/** Shares are whole numbers, so that their sum does not depend on the order of the index. */
const WHOLE_SHARE = 1024;

/** A commit that touches more is a sweep, and its message says nothing about any one file. */
const MAX_PATHS = 30;
const MAX_MESSAGE_LENGTH = 1000;
const TRAILER = /^[A-Z][\w-]{1,30}-[Bb]y: .*$/gm;

/** What a commit tells of its files. */
export const toldBy = (commit: Commit & { message: string }): Commit & { message: string } =>
  commit.paths.length > 0 && commit.paths.length <= MAX_PATHS ? commit : { id: commit.id, message: '', paths: [] };

export const messageVector = (message: string): TermVector =>
  vectorOf({ body: toBytes(message.slice(0, MAX_MESSAGE_LENGTH).replace(TRAILER, '')) });

export function historyOf(commits: readonly Commit[], index: SearchIndex<Commit>): History {
  const activity = new Map<string, Activity>();
  commits.forEach((commit, age) => {
    for (const path of commit.paths) {
      const known = activity.get(path);
      if (known) known.commits.push(commit);
      else activity.set(path, { number: activity.size, commits: [commit], age });
    }
  });
  const changed: number[] = [];
  const starts = new Uint32Array(index.idLimit + 1);
  for (let id = 0; id < index.idLimit; id++) {
    // A commit that has left the index may name paths that have no number, and is never read.
    for (const path of index.document(id).paths) changed.push(activity.get(path)?.number ?? 0);
    starts[id + 1] = changed.length;
  }
  const changes = Uint16Array.from(activity.values(), (file) => file.commits.length);
  return { commits, index, activity, paths: [...activity.keys()], changes, changed: Uint32Array.from(changed), starts };
}

export const NO_HISTORY = historyOf([], new SearchIndex());

export const changesOf = ({ activity }: History, path: string): number => activity.get(path)?.commits.length ?? 0;

/** A commit that changes many files says less about each. */
const shareOf = (fileCount: number): number => Math.round(WHOLE_SHARE / Math.sqrt(fileCount));

/** From 0 to 1: low for a word such as "fix", which describes every change and no code. */
export function rarityInMessages({ index }: History, term: number): number {
  const size = index.size + UNSEEN_COMMITS;
  return idfOf(index.frequency(term), size) / idfOf(0, size);
}

/** A long history shows by itself which words say nothing. Until then, the function words of English are taken to. */
export const isPresumedSmallTalk = ({ commits }: History, { isTelling }: QueryTerm): boolean =>
  !isTelling && commits.length < LONG_HISTORY;

/** A score for some of the paths that changed. */
export class PathScores {
  private readonly scores = new Map<number, number>();

  constructor(private readonly paths: readonly string[]) {}

  add(number: number, score: number): void {
    this.scores.set(number, (this.scores.get(number) ?? 0) + score);
  }

  of(activity: Activity | undefined): number {
    return (activity && this.scores.get(activity.number)) ?? 0;
  }

  best(limit: number): string[] {
    return firstOf(this.scores, limit, (a, b) => b[1] - a[1] || a[0] - b[0]).map(
      ([number]) => this.paths[number] as string,
    );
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
