import type { Fleet } from '../../../common/schema/work.js';
import type { Tree } from '../state/api.js';
import { labelWorktrees } from '../wording.js';

export type Collision = Fleet['collisions'][number];
type Worktree = Fleet['worktrees'][number];
type Branch = NonNullable<Fleet['branches']>[number];

/** A worktree, or a branch that has none. */
export interface Party extends Partial<Omit<Worktree, keyof Branch>>, Omit<Branch, 'ref' | 'head'> {
  /** As a collision names it. */
  id: string;
  label: string;
  head?: string;
  tree: Tree;
}

/** By id, the worktrees first. */
export type Parties = ReadonlyMap<string, Party>;

export function partiesIn({ worktrees, branches = [] }: Fleet): Parties {
  const labels = labelWorktrees(worktrees);
  const taken = new Set(labels.values());
  const all: Party[] = [
    ...worktrees.map((row) => ({
      ...row,
      id: row.path,
      label: labels.get(row.path) ?? row.path,
      tree: { worktree: row.path },
    })),
    ...branches.map(({ ref, ...row }) => ({
      ...row,
      id: ref,
      label: taken.has(ref) ? `${ref} (ref)` : ref,
      tree: { ref },
    })),
  ];
  return new Map(all.map((party) => [party.id, party]));
}

/** The heaviest first. Each has a sign of its own, so that colour is not needed. */
export const KINDS: Record<Collision['kind'], { sign: string; meaning: string }> = {
  lines: { sign: '✕', meaning: 'will conflict' },
  definition: { sign: '!', meaning: 'will merge, then break' },
  file: { sign: '○', meaning: 'same file, no conflict seen' },
};

/** The base as a party to a collision. No path or ref is spelt so. */
export const BASE = ':base';

export const sidesOf = ({ worktrees: [first = BASE, second = BASE] }: Collision): [string, string] => [first, second];

export const pairOf = (sides: readonly string[]): string => JSON.stringify(sides.toSorted());

/** The fleet with its parties, which every part of the view is given. */
export interface FleetProps {
  fleet: Fleet;
  parties: Parties;
}

export const nameIn = ({ fleet, parties }: FleetProps, id: string): string =>
  id === BASE ? `${fleet.base} (base)` : (parties.get(id)?.label ?? id);
