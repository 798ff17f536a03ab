import { hash } from 'node:crypto';
import { join } from 'node:path';
import { slices } from '../common/base/collections.js';
import { compareText, lowerBound } from '../common/base/order.js';
import { directoryOf } from '../common/base/paths.js';
import { Refusal } from '../common/base/refusal.js';
import type { TreeEntry } from './commit-tree.js';
import type { Git } from './git.js';
import { isOrdinaryPath, type Location } from './location.js';
import { ABSENT, settledStampOf, statsAt } from './stamps.js';

const MAX_FILES = 500_000;
/** Each shard may start a worker, which costs memory. One worker stamps so many in the time that `git status` takes. */
const SHARD_SIZE = 8192;
/** How `ls-files -t` marks a file that a sparse checkout may have left out. */
const SKIP_WORKTREE = 'S'.charCodeAt(0);

export interface Tracked {
  /** Of git's index when it was listed. */
  stamp: number;
  /** A hash of what git printed. */
  digest: string;
  paths: readonly string[];
  /** What a sparse checkout leaves out, sorted. Those that are not `wanted` are not among `paths`. */
  outside: readonly string[];
  /** Of a commit: what it holds at each path. */
  entries?: ReadonlyMap<string, TreeEntry>;
}

/** The paths that may exist in a tree. */
export interface Listing {
  tracked: Tracked;
  untracked: readonly string[];
  /** Both, sorted. */
  paths: readonly string[];
  /** `paths` in NUL-separated pieces, which are cheap to send to a worker. */
  shards: readonly string[];
}

export async function listTracked(
  git: Git,
  location: Location,
  before: Tracked | undefined,
  isWanted: (path: string) => boolean,
): Promise<Tracked> {
  const stats = statsAt(join(location.gitDirectory, 'index'));
  const stamp = stats ? settledStampOf(stats) : ABSENT;
  if (stamp === before?.stamp) return before;
  const { output } = await git.run(location, ['ls-files', '-z', '-t', '--deduplicate']);
  const digest = hash('sha1', output);
  if (before?.digest === digest) return { ...before, stamp };
  const [paths, outside]: [string[], string[]] = [[], []];
  const directories = new Map<string, boolean>();
  const exists = (path: string): boolean => {
    const directory = directoryOf(path);
    if (!directories.has(directory)) directories.set(directory, statsAt(join(location.root, directory)) !== undefined);
    return directories.get(directory) === true && statsAt(join(location.root, path)) !== undefined;
  };
  for (let at = 0, end = output.indexOf(0); end >= 0; at = end + 1, end = output.indexOf(0, at)) {
    const path = output.toString('utf8', at + 2, end);
    const isOutside = output[at] === SKIP_WORKTREE && !exists(path);
    if (isOutside) outside.push(path);
    if (!isOutside || isWanted(path)) paths.push(path);
  }
  return { stamp, digest, paths, outside: outside.sort(compareText) };
}

export function buildListing(tracked: Tracked, untracked: readonly string[], before: Listing | undefined): Listing {
  if (before?.tracked.paths === tracked.paths && untracked.join('\0') === before.untracked.join('\0'))
    return { ...before, tracked };
  const count = tracked.paths.length + untracked.length;
  if (count > MAX_FILES) {
    throw new Refusal(
      'unavailable',
      `The work tree has ${count} files, and the limit is ${MAX_FILES}. Ignore some, or use a sparse clone.`,
    );
  }
  const paths = tracked.paths
    .concat(untracked)
    .sort(compareText)
    .filter((path, at, all) => path !== all[at - 1] && isOrdinaryPath(path));
  return { tracked, untracked, paths, shards: slices(paths, SHARD_SIZE).map((shard) => shard.join('\0')) };
}

/** The places of `path` and of all that lies under it. */
export function placesUnder(listing: Listing, path: string): number[] {
  const { paths } = listing;
  // `0` is the character after `/`.
  const [first = 0, end = 0] = ['/', '0'].map((next) =>
    lowerBound(paths.length, (at) => (paths[at] as string) < path + next),
  );
  return [placeIn(listing, path), ...Array.from({ length: end - first }, (_, at) => first + at)].filter(
    (at) => at >= 0,
  );
}

/** The place of `path` in the listing, or -1. */
export function placeIn({ paths }: Listing, path: string): number {
  const place = lowerBound(paths.length, (at) => (paths[at] as string) < path);
  return paths[place] === path ? place : -1;
}
