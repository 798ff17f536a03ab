import type { Diagnostic } from '../../common/schema/diagnostic.js';
import type { Base } from '../../source/base.js';
import type { Location } from '../../source/location.js';
import type { Ref } from '../../source/refs.js';
import type { WorktreeDiff } from '../changes/worktree-diff.js';
import type { WorktreeState } from './worktree-state.js';

/** A worktree, or a branch that has none. It has no `diff` when it cannot be seen, is being created, or has an `error`. */
export interface Party {
  /** How answers name it: a worktree's path, or a branch's ref. */
  id: string;
  /** A worktree's branch, or a ref's name without its remote. */
  branch?: string;
  head?: string;
  worktree?: { gitDirectory: string; location?: Location; state?: WorktreeState };
  ref?: Ref;
  diff?: WorktreeDiff;
  error?: string;
  /** It had work, and the base holds it all. */
  isMerged?: boolean;
}

/** The parties at one moment. */
export interface FleetView {
  base?: Base;
  /** The worktrees, and then the branches. One whose change is as it was in the view before has the same `diff`. */
  parties: readonly Party[];
  /** The refs that are past the limit on branches. */
  leftOut: readonly string[];
  /** One for each pattern that matches no branch, or for the lack of any in a bare repository. */
  unmatched: readonly Diagnostic[];
  /** By `performance.now()`. */
  startedAt: number;
}

export type WorkingParty = Party & { diff: WorktreeDiff };

export const hasWork = (party: Party): party is WorkingParty => Boolean(party.diff?.files.size);

/** What a sentence calls it. */
export const labelOf = ({ id, branch, worktree }: Party): string => (worktree && branch) || id;

/** Whether a party is the tree at a location. */
export const isPartyAt = ({ id, worktree }: Party, { commit, gitDirectory }: Location): boolean =>
  commit ? !worktree && id === commit.name : worktree?.gitDirectory === gitDirectory;

/** The party of a tree that is not among those of a view. */
export const partyAt = (location: Location): Party =>
  location.commit
    ? { id: location.commit.name, branch: location.commit.branch }
    : { id: location.top, worktree: { gitDirectory: location.gitDirectory, location } };

export function whyIncomplete({ diff, worktree, error }: Party): string | undefined {
  if (!diff)
    return (
      error ?? (worktree?.state === 'creating' ? 'It is being created.' : 'It is deleted, or cannot be seen from here.')
    );
  if (diff.head && !diff.mergeBase) return diff.missingCommits ?? 'It has no merge base, so its commits are not seen.';
  return worktree?.state === 'rebasing' && diff.location.commit
    ? 'It is rebasing, so it is compared as its branch was before, without what has been edited since.'
    : undefined;
}
