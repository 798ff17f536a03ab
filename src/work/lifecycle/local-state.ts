import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Rivalry } from '../changes/model.js';

/** The handover or the checkpoint that fits this checkout best. */
export interface LocalNote {
  object: CatalogObject;
  /** Why it deserves less trust, when it does. */
  doubt?: string;
  /** Sentences that make it history: its age, the branch that it came from, and the commits since. */
  history?: string;
}

/** An open episode with unfinished work, in any worktree or shared for a branch. */
export interface WorkingEpisode {
  sessionId: string;
  providerSession?: string;
  /** Its path, or the branch's ref. */
  worktree: string;
  /** The scopes of its unfinished tasks. */
  paths: string[];
  /** Only past the policy's limit; whole hours from an hour on, and whole days from two. */
  silentMinutes?: number;
}

/** All that a compile is told of the local state. Whatever depended on the clock is already decided. */
export interface LocalState extends Omit<Rivalry, 'key'> {
  notes: LocalNote[];
  working: WorkingEpisode[];
  /** Equal for equal states. */
  key: string;
}

export const NO_LOCAL_STATE: LocalState = { notes: [], working: [], worktree: '', rivals: [], collisions: [], key: '' };
