import type { FileStatus, UnreadableReason } from './model.js';

/** One content of one file. */
export interface Version {
  /** Git's blob id, or for a working file that was not read, text that changes with it. */
  id: string;
  path: string;
  /** The root that holds it as a working file. Without one, git holds it. */
  root?: string;
  unreadable?: UnreadableReason;
  /** It is of a kind that is not indexed, such as a lock file: its lines are compared, and nothing else of it is told. */
  isUnquoted?: boolean;
}

/** A version from history, under the rule that was applied to another of its file. */
export const markedAs = (version: Version, other: Version | undefined): Version => ({
  ...version,
  unreadable: other?.unreadable ?? version.unreadable,
  isUnquoted: other?.isUnquoted,
});

export const isUnquoted = ({ old, now }: FileDelta): boolean => Boolean(now?.isUnquoted ?? old?.isUnquoted);

/** A file that differs between two trees. */
export interface FileDelta {
  path: string;
  old?: Version;
  now?: Version;
}

/** By today's path. */
export type Delta = ReadonlyMap<string, FileDelta>;

/** The working files that may differ from HEAD; `undefined` for one that is gone. */
export type Overlay = ReadonlyMap<string, Version | undefined>;

export const originOf = ({ path, old }: FileDelta): string => old?.path ?? path;
export const isRenamed = (file: FileDelta): boolean => originOf(file) !== file.path;

export const statusOf = (file: FileDelta): FileStatus =>
  !file.old ? 'added' : !file.now ? 'deleted' : isRenamed(file) ? 'renamed' : 'modified';

export interface Uncommitted {
  working: Overlay;
  /** What HEAD has at those paths. */
  atHead: Overlay;
  /** Those that a merge, a rebase or the like left in conflict. */
  unmerged?: readonly string[];
}

/** Lays the working files over what the commits changed. A rename whose either end was touched again falls apart. */
export function overlay(committed: Delta, { working, atHead }: Uncommitted): Map<string, FileDelta> {
  const files = splitRenames(
    committed,
    ({ path }, from) => (working.has(path) && !working.get(path)) || working.get(from) !== undefined,
  );
  for (const [path, now] of working) {
    if (now || files.has(path) || atHead.get(path))
      files.set(path, { path, old: files.has(path) ? files.get(path)?.old : atHead.get(path), now });
  }
  for (const file of files.values()) if (file.old?.id === file.now?.id && !isRenamed(file)) files.delete(file.path);
  return files;
}

/** Takes the renames that `mustSplit` chooses as a deleted and an added file. */
export function splitRenames(
  delta: Delta,
  mustSplit: (file: FileDelta, from: string) => boolean,
): Map<string, FileDelta> {
  const files = new Map(delta);
  const split = [...delta.values()].filter((file) => isRenamed(file) && mustSplit(file, originOf(file)));
  for (const { path, now } of split) files.set(path, { path, now });
  for (const { old } of split) if (old) files.set(old.path, { path: old.path, old, now: files.get(old.path)?.now });
  return files;
}
