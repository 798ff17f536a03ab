import { remember } from '../../common/base/collections.js';
import type { CollisionRow, EpisodeNotice, FleetEvent, FleetSummary, PartyRow } from '../../common/schema/events.js';
import type { Fleet } from '../../common/schema/work.js';
import { lastSignOf } from '../../work/lifecycle/freshness.js';

interface Entry<Row> {
  row: Row;
  /** Equal while there is nothing to tell. */
  state: string;
}

type Table<Row> = ReadonlyMap<string, Entry<Row>>;

/** What listeners have been told. */
export interface FleetState {
  summary: string;
  parties: Table<PartyRow>;
  collisions: Table<CollisionRow>;
  episodes: Table<EpisodeNotice>;
}

const [SILENT, ACTIVE, UNSEEN] = ['silent', 'active', 'unseen'];

const idOf = (row: PartyRow): string => ('path' in row ? row.path : row.ref);

/** Its row says nothing of its change or its episodes, so neither is known to have ended. */
const isUnseen = (row: PartyRow): boolean =>
  row.error !== undefined || ('path' in row && (!row.reachable || row.state === 'creating'));

/** A pair and a path have one row, whichever of the two comes first. */
const keyOf = ({ path, worktrees }: CollisionRow): string => [path, ...worktrees.toSorted()].join('\0');

/** A collision that stands has the same row in each fleet, and there may be thousands. */
const keptEntries = new WeakMap<CollisionRow, [key: string, Entry<CollisionRow>]>();

const entryOf = (row: CollisionRow): [key: string, Entry<CollisionRow>] =>
  remember(keptEntries, row, () => [keyOf(row), { row, state: JSON.stringify(row) }]);

function compare<Row>(before: Table<Row>, after: Table<Row>): Record<'added' | 'changed' | 'removed', Entry<Row>[]> {
  const [added, changed, removed]: [Entry<Row>[], Entry<Row>[], Entry<Row>[]] = [[], [], []];
  for (const [key, entry] of after) {
    const state = before.get(key)?.state;
    if (state !== entry.state) (state === undefined ? added : changed).push(entry);
  }
  for (const [key, entry] of before) if (!after.has(key)) removed.push(entry);
  return { added, changed, removed };
}

const named = <Name extends string, Row>(name: Name, entries: readonly Entry<Row>[]) =>
  entries.map(({ row }) => ({ name, data: row }));

/**
 * The events that lead from what was told to a fleet with all its collisions, and what has then been told.
 * An episode is silent if its last sign is no later than `silentBefore`.
 */
export function diffFleet(
  before: FleetState | undefined,
  { worktrees, branches = [], collisions, ...rest }: Fleet,
  silentBefore: number,
): { told: FleetState; events: FleetEvent[] } {
  const summary: FleetSummary = rest;
  const rows = [...worktrees, ...branches];
  const unseen = new Set(rows.filter(isUnseen).map(idOf));
  const told = {
    summary: JSON.stringify(summary),
    // The passing of a minute is no change.
    parties: new Map(rows.map((row) => [idOf(row), { row, state: JSON.stringify({ ...row, idle_minutes: 0 }) }])),
    collisions: new Map(collisions.map(entryOf)),
    episodes: new Map<string, Entry<EpisodeNotice>>(),
  };
  for (const row of rows)
    for (const episode of row.episodes) {
      const isSilent = (lastSignOf(episode.last_activity, episode.started_at) ?? Number.NaN) <= silentBefore;
      const entry = { row: { party: idOf(row), episode }, state: isSilent ? SILENT : ACTIVE };
      told.episodes.set(`${idOf(row)}\0${episode.session_id}`, entry);
    }
  if (!before) return { told, events: [] };

  for (const [key, entry] of before.episodes)
    if (!told.episodes.has(key) && unseen.has(entry.row.party)) told.episodes.set(key, entry);
  const present = (party: string): boolean => told.parties.has(party);
  // One that comes back is told as changed, for those who began to listen meanwhile.
  for (const [key, { row }] of before.collisions)
    if (!told.collisions.has(key) && row.worktrees.every(present) && row.worktrees.some((party) => unseen.has(party)))
      told.collisions.set(key, { row, state: UNSEEN });

  const parties = compare(before.parties, told.parties);
  const clashes = compare(before.collisions, told.collisions);
  const episodes = compare(before.episodes, told.episodes);
  const events: FleetEvent[] = [
    // First, so that whoever hears of an end already knows what could not be compared.
    ...(told.summary === before.summary ? [] : [{ name: 'fleet.changed' as const, data: summary }]),
    ...named('party.changed', [...parties.added, ...parties.changed]),
    ...named('episode.opened', episodes.added),
    ...named(
      'episode.silent',
      [...episodes.added, ...episodes.changed].filter(({ state }) => state === SILENT),
    ),
    ...named('episode.closed', episodes.removed),
    ...named('collision.opened', clashes.added),
    ...named(
      'collision.changed',
      clashes.changed.filter(({ state }) => state !== UNSEEN),
    ),
    ...named('collision.closed', clashes.removed),
    ...named('party.removed', parties.removed),
  ];
  return { told, events };
}
