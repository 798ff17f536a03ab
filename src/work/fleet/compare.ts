import { append, groupBy, slices } from '../../common/base/collections.js';
import { warning } from '../../common/base/diagnostics.js';
import { takeTurn } from '../../common/base/pacer.js';
import { directoryOf } from '../../common/base/paths.js';
import { messageOf } from '../../common/base/refusal.js';
import { listAndCount } from '../../common/base/text.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import { originOf } from '../changes/delta.js';
import type { Collision } from '../changes/model.js';
import { byWeight, type Collider, type Footprint } from './collisions.js';
import { type FleetView, hasWork, labelOf, type Party, type WorkingParty, whyIncomplete } from './party.js';

/** So many are compared side by side, which lets them share git's processes and what is parsed. */
const AT_ONCE = 1000;

/** By party, why it could not be fully compared. `unmatched` tells of those that were asked for and are not there. */
type Gaps = Map<string, string> & Partial<Pick<FleetView, 'unmatched'>>;

export interface FleetComparison {
  /** The heaviest first. */
  collisions: Collision[];
  gaps: Gaps;
}

/** A comparison that the next may start from. */
export interface KeptComparison extends FleetComparison {
  /** `collisions` has the last word on each pair of these. */
  settled: ReadonlySet<Party>;
}

type Pair = [WorkingParty, WorkingParty];

/** The pairs that share a path, a commit or something added, or of which one needs a name or a directory that the other takes. Most share nothing. A pair of two that are known is left out. */
function findMeetings(
  parties: readonly WorkingParty[],
  footprints: ReadonlyMap<Party, Footprint>,
  isKnown: (party: Party) => boolean,
): Pair[] {
  const [holders, breakers, blockers, movers] = [
    new Map<string, number[]>(),
    new Map<string, number[]>(),
    new Map<string, number[]>(),
    new Map<string, number[]>(),
  ];
  const [pairs, known] = [new Set<number>(), parties.map(isKnown)];
  const meet = (at: number, others: Iterable<number> = []): void => {
    for (const other of others)
      if (other !== at && !(known[at] && known[other]))
        pairs.add(Math.min(at, other) * parties.length + Math.max(at, other));
  };
  for (const [at, party] of parties.entries()) {
    const { files, fork, mergeBase } = party.diff;
    const { names, additions, placement } = footprints.get(party) ?? {};
    const paths = [...files.values()].flatMap((file) => [file.path, originOf(file)]);
    for (const key of new Set([...paths, ...(fork?.own ?? []), ...(additions?.keys() ?? [])])) {
      meet(at, holders.get(key));
      append(holders, key, at);
    }
    for (const name of new Set(names?.broken.map(({ word }) => word))) append(breakers, name, at);
    for (const path of placement?.added ?? []) append(blockers, path, at);
    for (const directory of placement?.moves.keys() ?? []) append(movers, directory, at);
    // Its commits are not seen, and may share anything.
    if (!mergeBase) meet(at, parties.keys());
  }
  for (const [at, party] of parties.entries()) {
    const { names, placement } = footprints.get(party) ?? {};
    for (const name of names?.users.keys() ?? []) meet(at, breakers.get(name));
    for (const directory of placement?.filled ?? []) meet(at, blockers.get(directory));
    for (const path of placement?.added ?? []) meet(at, movers.get(directoryOf(path)));
  }
  return [...pairs].map((pair) => [parties[Math.floor(pair / parties.length)], parties[pair % parties.length]] as Pair);
}

/**
 * Compares parties with each other and with the base. What `earlier` found between two that have not changed is carried
 * over. With `only`, just what concerns that party, which is then first in each collision.
 */
export async function compareParties(
  collider: Collider,
  { base, parties: others }: Pick<FleetView, 'base' | 'parties'>,
  { only, earlier }: { only?: Party; earlier?: KeptComparison },
): Promise<KeptComparison> {
  const parties = only ? [only, ...others.filter(({ id }) => id !== only.id)] : others;
  const isKnown = (party: Party): boolean => earlier?.settled.has(party) === true;
  const knownIds = new Set(parties.filter(isKnown).map(({ id }) => id));
  const collisions =
    earlier?.collisions.filter(({ worktrees, withBase }) => !withBase && worktrees.every((id) => knownIds.has(id))) ??
    [];
  const settled = new Set(parties);
  const gaps = new Map<string, string>();
  const noteGap = (why: string | undefined, ...concerned: Party[]): void => {
    for (const { id } of concerned) if (why && !gaps.has(id)) gaps.set(id, why);
  };
  const noteFailure = (error: unknown, concerned: Party[]): void => {
    noteGap(messageOf(error), ...concerned);
    for (const party of concerned) settled.delete(party);
  };
  const forEach = async <Item extends Party | Pair>(
    items: readonly Item[],
    work: (item: Item) => Promise<void>,
  ): Promise<void> => {
    for (const some of slices(items, AT_ONCE)) {
      await Promise.all(some.map((item) => work(item).catch((error) => noteFailure(error, [item].flat() as Party[]))));
      await takeTurn();
    }
  };
  // Whoever asks about one party is told its own limits with its change.
  for (const party of parties) if (party !== only) noteGap(whyIncomplete(party), party);
  const working = only && !hasWork(only) ? [] : parties.filter(hasWork);

  const footprints = new Map<Party, Footprint>();
  const trace = async (party: WorkingParty): Promise<void> => {
    const footprint = await collider.footprintOf(party.diff.location, party.diff.files);
    footprints.set(party, footprint);
    if (footprint.isProvisional) settled.delete(party);
    noteGap(footprint.gap && `In its change, ${footprint.gap}`, party);
    // Or a branch could pass for harmless by putting what it breaks on an ignore list.
    noteGap(
      footprint.unsearched && `It changes ${footprint.unsearched}, which may not be served or is too large.`,
      party,
    );
  };
  const withBase = async (party: WorkingParty): Promise<void> => {
    const { clashes, gap } = await collider.withBase(party.diff);
    const names = [labelOf(party), base?.name ?? ''] as const;
    for (const clash of clashes)
      collisions.push({ ...clash, worktrees: [party.id], names, lines: clash.lines.slice(0, 1), withBase: true });
    noteGap(gap, party);
  };
  await forEach(only ? working.slice(0, 1) : working, withBase);
  // One that is alone and up to date has nobody to meet, and is not read.
  await forEach(working.length > 1 ? working : working.filter(({ diff }) => diff.fork?.tipsAhead.length), trace);
  await forEach(
    findMeetings(working, footprints, isKnown).filter(([first]) => !only || first === only),
    async ([a, b]) => {
      const { clashes, isProvisional } = await collider.between(a.diff, b.diff);
      if (isProvisional) for (const party of [a, b]) settled.delete(party);
      for (const clash of clashes)
        collisions.push({ ...clash, worktrees: [a.id, b.id], names: [labelOf(a), labelOf(b)] });
    },
  );
  const inOrder = parties.flatMap(({ id }): [string, string][] => (gaps.has(id) ? [[id, gaps.get(id) as string]] : []));
  return { collisions: collisions.sort(byWeight), gaps: new Map(inOrder), settled };
}

const GAPS_NAMED = 5;

/** Parties with one cause share a diagnostic. */
export const describeGaps = (gaps: Gaps): Diagnostic[] => [
  ...(gaps.unmatched ?? []),
  ...[...groupBy(gaps.keys(), (party) => gaps.get(party))].map(([why, parties]) =>
    warning('incomplete', `${listAndCount(parties, GAPS_NAMED)} could not be fully compared. ${why}`),
  ),
];
