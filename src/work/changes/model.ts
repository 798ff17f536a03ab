import type { Diagnostic } from '../../common/schema/diagnostic.js';
import type { Restrictions } from '../../source/withholding/rule.js';

/** `[first, last]`, from 1 and inclusive. */
export type LineRange = [first: number, last: number];

/** A run of replaced lines, from 1. With a count of 0, `first` is the line that follows the gap. */
export interface Hunk {
  oldFirst: number;
  oldCount: number;
  newFirst: number;
  newCount: number;
}

export interface TouchedDefinition {
  name: string;
  container?: string;
  /** It lies inside a function, so no other file can use it. */
  isLocal?: boolean;
  /** `signature`: its parameters changed. A renamed definition is one `removed` and one `added`. */
  change: 'added' | 'edited' | 'signature' | 'removed';
  /** In today's text; for a removed one, in the old text. */
  lines: LineRange;
}

export type FileStatus = 'added' | 'modified' | 'deleted' | 'renamed';

/** Why a file has no lines: it may not be served, is of a kind that is not indexed, is no text, is over the size limit, or cannot be read. */
export type UnreadableReason = 'withheld' | 'unindexed' | 'binary' | 'large' | 'unreadable';

export interface ChangedFile {
  path: string;
  status: FileStatus;
  /** The old path of a renamed file. */
  from?: string;
  /** With it, the three lists are empty. */
  unreadable?: UnreadableReason;
  /** In today's text. A pure removal is the line before the gap. */
  lines: readonly LineRange[];
  definitions: readonly TouchedDefinition[];
  hunks: readonly Hunk[];
}

/** What a worktree's files hold over the merge base of HEAD and a base. */
export interface Change {
  /** Absent when the repository has no branch to compare with. */
  base?: string;
  /** Absent when there is none; the change is then the uncommitted part. */
  mergeBase?: string;
  /** By path. */
  files: readonly ChangedFile[];
  diagnostics: readonly Diagnostic[];
  /** What the trees before and after keep from each agent. */
  restrictions: Restrictions;
  /** Equal for equal changes. */
  key: string;
  /** The whole old texts, not redacted, by today's path. An added or opaque file has none. Ask for many at once. */
  oldTexts(paths: readonly string[]): Promise<Map<string, string>>;
}

/** A change with the old texts at hand, so that what reads it is pure. Past a limit, a file has none. */
export interface ChangeWithTexts extends Omit<Change, 'oldTexts'> {
  oldTexts: ReadonlyMap<string, string>;
}

/** In the order of their weight. */
export const COLLISION_KINDS = ['lines', 'definition', 'file'] as const;
export type CollisionKind = (typeof COLLISION_KINDS)[number];

/** A place among the two parties of a collision. 1 may be the base. */
export type Side = 0 | 1;

/** Words, with a side wherever its name belongs. */
export type Sentence = readonly (string | Side)[];

/** One party removes or reshapes a definition, and lines that the other adds to one file use it. */
export interface Break {
  definition: string;
  changedBy: Side;
  /** What that party does, as in "replaces a with b". */
  deed: string;
  usedIn: string;
  lines: LineRange[];
}

export interface Collision {
  kind: CollisionKind;
  /** For `definition`, the defining file. */
  path: string;
  /** Two parties, or one that collides with the base. A worktree stands as its path, and a branch as its ref. */
  worktrees: string[];
  /** What to call each side, the base too. */
  names: readonly [string, string];
  /** One list for each of `worktrees`, in its own text. For `definition`, the user's are lines of `usedIn`. */
  lines: LineRange[][];
  definition?: string;
  /** For `definition`: the file whose new lines use it. */
  usedIn?: string;
  /** For `definition`: the user's side. */
  userSide?: Side;
  /** Where the second party adds the same thing as the first, if that is another file. */
  otherPath?: string;
  /** Of the definitions of `path`, whatever the kind. */
  breaks?: readonly Break[];
  /** For `file`: its lines could not be read, so they may conflict. */
  isUnread?: boolean;
  withBase?: boolean;
  /** What the trees of either party keep from each agent. */
  restrictions: Restrictions;
  /** What there is to say besides `breaks`. */
  sentences: readonly Sentence[];
}

/** Another party with a change, as it was last seen. */
export interface Rival {
  /** As in a collision. */
  path: string;
  /** A worktree's branch, or the ref. */
  branch?: string;
  /** The ids of its open episodes. */
  episodes: readonly string[];
  /** Without lock files and trackers' files. A deleted or opaque file has no ranges; a renamed one is under both names. */
  files: ReadonlyMap<string, readonly LineRange[]>;
}

/** What a compile is told of the other worktrees. */
export interface Rivalry {
  /** The path by which `collisions` name this worktree. */
  worktree: string;
  rivals: readonly Rival[];
  /** Of this worktree with the others, the heaviest first, without lock files and trackers' files. */
  collisions: readonly Collision[];
  /** The roots of the worktrees whose work the base holds. */
  mergedRoots?: readonly string[];
  /** Equal for equal views. */
  key: string;
}
