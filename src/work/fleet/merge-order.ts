import { groupBy, remember } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import { listAndCount } from '../../common/base/text.js';
import type { Git } from '../../source/git.js';
import { hasOwnCommit } from '../changes/forks.js';
import type { Collision } from '../changes/model.js';
import { otherSide } from '../changes/wording.js';
import type { FleetComparison } from './compare.js';
import { hasWork, labelOf, type Party, type WorkingParty } from './party.js';
import { makesWork, reflogOf } from './progress.js';

/** One party must be merged before another. */
export interface Precedence {
  first: string;
  second: string;
  /** `second` was cut from `first`, or it removes or reshapes a definition that `first` newly uses. */
  cause: 'cut_from' | 'use';
}

export interface MergeStep {
  party: string;
  /** The earlier parties that it should wait for. */
  after: string[];
  reason: string;
}

const NAMES_SHOWN = 3;

/** A party, and what its reflog tells: the commit that it began at, and those that were made on it. */
interface Origin {
  party: WorkingParty;
  start?: string;
  made: ReadonlySet<string>;
}

async function readOrigin(git: Git, party: WorkingParty): Promise<Origin> {
  const reflog = await reflogOf(git, party);
  const made = reflog.filter((entry) => makesWork(entry) && hasOwnCommit(party.diff.fork, entry.commit));
  return { party, start: reflog.at(-1)?.commit, made: new Set(made.map(({ commit }) => commit)) };
}

/** A branch was cut from the one that made the commit at which it began or, where no reflog tells, from one whose work it all has. */
function wasCutFrom(child: Origin, parent: Origin): boolean {
  const beganOn = (one: Origin, other: Origin): boolean => other.made.has(one.start ?? '');
  const holds = ({ party: one }: Origin, { party: other }: Origin): boolean =>
    hasOwnCommit(one.diff.fork, other.diff.head);
  const isEdited = ({ party }: Origin): boolean => party.diff.uncommitted.working.size > 0;
  if (beganOn(child, parent) !== beganOn(parent, child)) return beganOn(child, parent);
  return holds(child, parent) && (!holds(parent, child) || (isEdited(child) && !isEdited(parent)));
}

/** What must come before what. With `only`, just what that party must wait for. */
export async function findPrecedences(
  git: Git,
  parties: readonly Party[],
  collisions: readonly Collision[],
  only?: Party,
): Promise<Precedence[]> {
  const found = new Map<string, Precedence>();
  const add = (first: string | undefined, second: string | undefined, cause: Precedence['cause']): void => {
    if (first && second && (!only || second === only.id))
      remember(found, `${first}\0${second}`, () => ({ first, second, cause }));
  };
  // A branch has the oldest commit of the one that it was cut from.
  const working = parties.filter(hasWork);
  const byOldest = groupBy(working, ({ diff }) => diff.fork?.own.at(-1));
  const origins = new Map<Party, Origin>();
  for (const child of working.filter(({ id }) => !only || id === only.id))
    for (const parent of child.diff.fork?.own.flatMap((commit) => byOldest.get(commit) ?? []) ?? []) {
      if (parent === child) continue;
      for (const party of [child, parent]) if (!origins.has(party)) origins.set(party, await readOrigin(git, party));
      if (wasCutFrom(origins.get(child) as Origin, origins.get(parent) as Origin)) add(parent.id, child.id, 'cut_from');
    }
  for (const { worktrees, breaks = [] } of collisions)
    for (const { changedBy } of breaks) add(worktrees[otherSide(changedBy)], worktrees[changedBy], 'use');
  return [...found.values()];
}

/** Why a party, which is called `subject`, should wait for `names`. */
export const describeCause = (cause: Precedence['cause'], names: string, subject = 'It'): string =>
  cause === 'cut_from'
    ? `${subject} was cut from ${names}.`
    : `${subject} removes or reshapes what is newly used by ${names}; its review will show the use once that is merged.`;

/** A precedence on a cycle, found by following what the best of the waiting parties waits for. That of a use gives way first. */
function findWeakestInCycle(start: string, waitsFor: (party: string) => Precedence): Precedence {
  const path = new Map<string, Precedence>();
  let party = start;
  for (; !path.has(party); party = waitsFor(party).first) path.set(party, waitsFor(party));
  const cycle = [...path.values()].slice([...path.keys()].indexOf(party));
  return cycle.find(({ cause }) => cause === 'use') ?? (cycle[0] as Precedence);
}

/** An order for every party with work. It depends only on what it is given. */
export function orderMerges(
  parties: readonly Party[],
  { collisions, gaps }: FleetComparison,
  precedences: readonly Precedence[],
): MergeStep[] {
  const labels = new Map(parties.map((party) => [party.id, labelOf(party)]));
  const named = (ids: readonly string[]): string =>
    listAndCount(
      ids.map((id) => labels.get(id) ?? ''),
      NAMES_SHOWN,
    );
  const [rivals, againstBase, sharesFile] = [new Map<string, Set<string>>(), new Set<string>(), new Set<string>()];
  for (const { kind, isUnread, worktrees } of collisions)
    for (const [at, id] of worktrees.entries()) {
      const other = worktrees[1 - at];
      if (kind === 'file' && !isUnread) sharesFile.add(id);
      else if (other === undefined) againstBase.add(id);
      else remember(rivals, id, () => new Set()).add(other);
    }
  const rankOf = (id: string): number =>
    againstBase.has(id) ? 4 : gaps.has(id) ? 3 : rivals.has(id) ? 2 : Number(sharesFile.has(id));
  const waiting = parties
    .filter(hasWork)
    .map(({ id }) => id)
    .sort((a, b) => rankOf(a) - rankOf(b) || compareText(a, b));
  const [needs, given] = [groupBy(precedences, ({ second }) => second), new Set<Precedence>()];
  const placed = new Set<string>();
  const unmet = (id: string): Precedence | undefined =>
    needs.get(id)?.find((need) => !placed.has(need.first) && !given.has(need));

  const steps: MergeStep[] = [];
  while (waiting.length > 0) {
    const next = waiting.findIndex((id) => !unmet(id));
    if (next < 0) {
      given.add(findWeakestInCycle(waiting[0] as string, (id) => unmet(id) as Precedence));
      continue;
    }
    const [party = ''] = waiting.splice(next, 1);
    const [met, broken] = [true, false].map((isMet) =>
      (needs.get(party) ?? []).filter(({ first }) => placed.has(first) === isMet),
    ) as [Precedence[], Precedence[]];
    const others = [...(rivals.get(party) ?? [])]
      .filter((id) => !needs.get(party)?.some(({ first }) => first === id))
      .sort(compareText);
    const [earlier, later] = [others.filter((id) => placed.has(id)), others.filter((id) => !placed.has(id))];
    const firsts = (some: readonly Precedence[]): string[] => some.map(({ first }) => first).sort(compareText);
    const reasons = [
      ...[...groupBy(met, ({ cause }) => cause)].map(([cause, some]) => describeCause(cause, named(firsts(some)))),
      broken.length > 0 &&
        `It should follow ${named(firsts(broken))}, but they wait for each other in a cycle, which is broken here.`,
      earlier.length > 0 && `It collides with ${named(earlier)}, and must be brought up to date once that is merged.`,
      later.length > 0 && `It collides with ${named(later)}, and goes first.`,
      againstBase.has(party) && 'It collides with the base, and must be brought up to date first.',
      gaps.has(party) && 'It could not be fully compared.',
    ].filter(Boolean);
    const calm = `${sharesFile.has(party) ? 'It shares only files that would merge' : 'It collides with nobody'}${gaps.size > 0 ? ', as far as could be compared' : ''}.`;
    steps.push({ party, after: [...firsts(met), ...earlier], reason: reasons.join(' ') || calm });
    placed.add(party);
  }
  return steps;
}
