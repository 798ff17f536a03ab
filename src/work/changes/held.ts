import type { Location } from '../../source/location.js';
import type { CommitGraph } from './commit-graph.js';
import type { Contents } from './contents.js';
import { type FileDelta, markedAs, originOf, type Version } from './delta.js';
import type { Fork } from './forks.js';
import { hasEvery, touching } from './overlap.js';

/** Equal contents are found among all versions. Equal hunks are looked for in this many files, and versions of each. */
const [MAX_FILES, MAX_OWN_VERSIONS, MAX_BASE_VERSIONS] = [100, 4, 8];

/** A line of work that has left the base. */
export interface WorkLine extends Pick<Fork, 'own' | 'behind' | 'tipsAhead'> {
  location: Location;
  head: string;
  mergeBase: string;
}

type Versions = (Version | undefined)[];

/** What the base has made of a path since the fork. Both lists are empty if it is as it was then. */
interface InBase {
  today: Versions;
  /** With today's, the newest first. */
  all: Versions;
}

async function baseVersions(
  graph: CommitGraph,
  { location, mergeBase, behind, tipsAhead }: WorkLine,
  committed: string[],
): Promise<(path: string) => InBase> {
  const [history, ...latest] = await Promise.all([
    graph.versions(location, behind, committed),
    ...tipsAhead.map((tip) => graph.delta(location, mergeBase, tip)),
  ]);
  let changed: { paths: Set<string>; ids: Set<string | undefined> } | undefined;
  const hasMovedOn = (path: string, past: Versions): boolean => {
    if (!changed) {
      const files = latest.flatMap((delta) => [...delta.values()]);
      changed = { paths: new Set(files.map(originOf)), ids: new Set(files.map(({ now }) => now?.id)) };
    }
    return changed.paths.has(path) || past.some((version) => version && changed?.ids.has(version.id));
  };
  return (path) => {
    const today = latest.filter((delta) => delta.has(path)).map((delta) => delta.get(path)?.now);
    const past = history.get(path) ?? [];
    const isChanged = today.length > 0 || (past.length > 0 && hasMovedOn(path, past));
    return { today, all: isChanged ? [...today, ...past] : [] };
  };
}

/** Whether the base, which once had the work of `held`, has today the old text wherever that changed it. */
async function isReverted(contents: Contents, location: Location, file: FileDelta, held: Version, today: Versions) {
  if (!file.old || today.length === 0 || today.some((version) => !version || version.id === held.id)) return false;
  const [ours, ...theirs] = await contents.edited(
    location,
    [held, ...(today as Version[])].map((now) => ({ ...file, now: markedAs(now, file.now) })),
  );
  const hunks = ours?.edit.hunks ?? [];
  return (
    hunks.length > 0 &&
    theirs.every(
      ({ edit }) => !edit.unreadable && hunks.every((hunk) => touching(hunk, edit.hunks, 'old').length === 0),
    )
  );
}

/** The newest of `own` whose every hunk one of `theirs` has too: it was squashed onto a file that had moved on. */
async function heldByHunks(contents: Contents, location: Location, file: FileDelta, own: Versions, theirs: Versions) {
  const distinct = (versions: Versions): Version[] => [
    ...new Map(versions.flatMap((one) => (one ? [[one.id, one] as const] : []))).values(),
  ];
  const candidates = distinct(own).slice(0, MAX_OWN_VERSIONS);
  // The first versions after the fork are nearest to a squash, and the last is what the base holds today.
  const holders = distinct([theirs[0], ...distinct(theirs).slice(-MAX_BASE_VERSIONS)]);
  const edited = await contents.edited(
    location,
    [...candidates, ...holders].map((now) => ({ ...file, now: markedAs(now, file.now) })),
  );
  return edited
    .slice(0, candidates.length)
    .find(
      ({ edit: { hunks } }) =>
        hunks.length > 0 && edited.slice(candidates.length).some(({ edit }) => hasEvery(edit.hunks, hunks)),
    )?.now;
}

/**
 * Takes out of `files` the work that the base holds under other commits, as after a squash or a cherry-pick, and gives
 * its paths. A file that was worked on since then stays, measured from the last version that the base has held.
 * Work that the base has taken back is not held.
 */
export async function dropHeldWork(
  files: Map<string, FileDelta>,
  fork: WorkLine,
  graph: CommitGraph,
  contents: Contents,
): Promise<Set<string>> {
  const { location, head, mergeBase } = fork;
  const held = new Set<string>();
  if (files.size === 0 || fork.tipsAhead.length === 0) return held;
  const committed = [...(await graph.delta(location, mergeBase, head)).keys()];
  const inBase = await baseVersions(graph, fork, committed);
  const shared = [...files.values()].filter(({ path }) => inBase(path).all.length > 0);
  if (shared.length === 0) return held;
  const history = await graph.versions(location, fork.own, committed);
  let compared = 0;
  for (const file of shared) {
    const { path, now } = file;
    const [own, { today, all }] = [[now, ...(history.get(path) ?? [])], inBase(path)];
    const newestAmong = (versions: Versions): Version | undefined =>
      own.find((version) => version && versions.some((other) => other?.id === version.id));
    const current = newestAmong(today);
    let last = current ?? newestAmong(all);
    if (now && !now.unreadable && file.old && current?.id !== now.id && compared++ < MAX_FILES) {
      const newer = last ? own.slice(0, own.indexOf(last)) : own;
      if (newer.length > 0) last = (await heldByHunks(contents, location, file, newer, current ? today : all)) ?? last;
      if (last && (await isReverted(contents, location, file, last, today))) last = undefined;
    }
    if (now ? last?.id === now.id : all.includes(undefined)) {
      files.delete(path);
      held.add(path);
    } else if (last) files.set(path, { path, old: markedAs(last, now ?? file.old), now });
  }
  return held;
}
