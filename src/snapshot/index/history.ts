import { toBytes } from '../../common/base/text.js';
import { SearchIndex } from './search-index.js';
import { buildVector, type TermVector } from './term-vector.js';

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

/** A commit that touches more is a sweep, and its message says nothing about any one file. */
const MAX_PATHS = 30;
const MAX_MESSAGE_LENGTH = 1000;
const TRAILER = /^[A-Z][\w-]{1,30}-[Bb]y: .*$/gm;

/** The commit, without its message and its paths if it is a sweep or changes nothing. */
export const toldBy = (commit: Commit & { message: string }): Commit & { message: string } =>
  commit.paths.length > 0 && commit.paths.length <= MAX_PATHS ? commit : { id: commit.id, message: '', paths: [] };

export const messageVector = (message: string): TermVector =>
  buildVector({ body: toBytes(message.slice(0, MAX_MESSAGE_LENGTH).replace(TRAILER, '')) });

export function buildHistory(commits: readonly Commit[], index: SearchIndex<Commit>): History {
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

export const NO_HISTORY = buildHistory([], new SearchIndex());

export const countChanges = ({ activity }: History, path: string): number => activity.get(path)?.commits.length ?? 0;
