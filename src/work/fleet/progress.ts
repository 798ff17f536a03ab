import { join } from 'node:path';
import { ancestorsOf } from '../../common/base/paths.js';
import { type Base, isBaseBranch } from '../../source/base.js';
import type { Git } from '../../source/git.js';
import { type ReflogEntry, readReflog } from '../../source/reflog.js';
import { HEADS } from '../../source/refs.js';
import { statsAt } from '../../source/stamps.js';
import type { CommitGraph } from '../changes/commit-graph.js';
import type { Party } from './party.js';

const MAKES_WORK = new Set(['commit', 'cherry-pick', 'revert', 'am']);
/** These put a branch somewhere, whatever it held before. */
const STARTS_ANEW = new Set(['branch', 'reset', 'checkout', 'clone']);

export const makesWork = ({ action }: ReflogEntry): boolean => MAKES_WORK.has(action);

/** A remote's branch has no reflog of its own making. */
export async function reflogOf(git: Git, { diff, worktree, ref, branch }: Party): Promise<ReflogEntry[]> {
  const isLocal = worktree ?? ref?.fullName.startsWith(HEADS);
  return isLocal && diff?.head ? readReflog(git, diff.location, branch, diff.head) : [];
}

/** Whether a party had work and the base holds it all. In doubt it is not merged, since a tool may clear away one that is. */
export async function isMerged(git: Git, party: Party, base: Base | undefined): Promise<boolean> {
  const { diff, branch } = party;
  if (!diff?.mergeBase || !diff.fork || diff.files.size > 0 || isBaseBranch(base, branch)) return false;
  const { own, hasMergedBase, isMergedIn } = diff.fork;
  if (own.length > 0) return diff.held.size > 0 || hasMergedBase;
  const last = (await reflogOf(git, party)).find(({ action }) => MAKES_WORK.has(action) || STARTS_ANEW.has(action));
  return last ? makesWork(last) : isMergedIn;
}

export interface Progress {
  ahead?: number;
  behind?: number;
  uncommitted?: number;
  /** In milliseconds. */
  lastChange?: number;
}

/** A deleted file has left its time on the nearest directory that is still there. */
function timeOfEdit(root: string, path: string): number {
  for (const place of [path, ...ancestorsOf(path)]) {
    const stats = statsAt(join(root, place));
    if (stats) return stats.mtimeMs;
  }
  return 0;
}

export async function readProgress(graph: CommitGraph, { diff, worktree, ref }: Party): Promise<Progress> {
  if (!diff) return {};
  const { location, head, uncommitted } = diff;
  const fork = diff.fork?.mergeBase ? diff.fork : undefined;
  const edited = [...uncommitted.working.keys()];
  const committedAt = ref?.time ?? (head ? await graph.timeOf(location, head) : 0);
  return {
    ahead: fork?.own.length,
    behind: fork?.behind.length,
    uncommitted: worktree && !location.commit ? edited.length : undefined,
    lastChange:
      edited.reduce((latest, path) => Math.max(latest, timeOfEdit(location.root, path)), committedAt) || undefined,
  };
}
