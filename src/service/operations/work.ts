import { present } from '../../common/base/collections.js';
import { warning } from '../../common/base/diagnostics.js';
import { messageOf } from '../../common/base/refusal.js';
import {
  Changes,
  ChangesRequest,
  Fleet,
  FleetRequest,
  MAX_BREAKS,
  MAX_COLLISION_RANGES,
  MAX_COLLISIONS,
  MAX_FLEET_FILES,
} from '../../common/schema/work.js';
import { changeFor, collisionFor } from '../../work/changes/audience.js';
import type { ChangedFile, Collision, Side } from '../../work/changes/model.js';
import { describeCollision, otherSide } from '../../work/changes/wording.js';
import { describeGaps } from '../../work/fleet/compare.js';
import type { Party } from '../../work/fleet/party.js';
import { readProgress } from '../../work/fleet/progress.js';
import { readEpisodes } from '../../work/lifecycle/episodes.js';
import { lastSignOf, minutesSince } from '../../work/lifecycle/freshness.js';
import { Answer } from './answer.js';
import { locationFor, operation } from './operation.js';
import type { Repository } from './repository-state.js';

const fileRow = ({ path, status, from, lines, definitions }: ChangedFile): Changes['files'][number] => ({
  path,
  status,
  from,
  lines: present([...lines]),
  definitions: present([...new Set(definitions.map(({ name }) => name))]),
});

function collisionRow(collision: Collision, parties: readonly Party[]): Fleet['collisions'][number] {
  const { kind, path, worktrees, names, lines, definition, usedIn, userSide, otherPath, breaks, withBase } = collision;
  const partyOn = (side: Side): string => worktrees[side] ?? names[side];
  return {
    kind,
    path,
    worktrees,
    lines: lines.map((ranges) => ranges.slice(0, MAX_COLLISION_RANGES)),
    definition,
    used_in: usedIn,
    used_by: userSide === undefined ? undefined : worktrees[userSide],
    other_path: otherPath,
    breaks: breaks?.slice(0, MAX_BREAKS).map((one) => ({
      definition: one.definition,
      changed_by: partyOn(one.changedBy),
      used_by: partyOn(otherSide(one.changedBy)),
      used_in: one.usedIn,
      lines: one.lines.slice(0, MAX_COLLISION_RANGES),
    })),
    with_base: withBase,
    base_commits: withBase ? parties.find(({ id }) => id === worktrees[0])?.diff?.fork?.tipsAhead.slice() : undefined,
    detail: describeCollision(collision),
  };
}

/** A comparison carries most collisions over from the last, so each keeps the row that was last made of it. */
const keptRows = new WeakMap<Collision, { audience: string; row: Fleet['collisions'][number] }>();

function collisionRows(input: FleetRequest, collisions: Collision[], parties: readonly Party[]): Fleet['collisions'] {
  const audience = JSON.stringify([input.agent, input.deny]);
  return collisions.map((collision) => {
    const kept = keptRows.get(collision);
    if (kept?.audience === audience) return kept.row;
    const row = collisionRow(collisionFor(input, collision), parties);
    keptRows.set(collision, { audience, row });
    return row;
  });
}

const changeFields = ({ diff }: Party) => ({
  files: [...(diff?.files.keys() ?? [])].slice(0, MAX_FLEET_FILES),
  total_files: diff?.files.size ?? 0,
});

async function progressFields(party: Party, { work }: Repository) {
  const { ahead, behind, uncommitted, lastChange } = await readProgress(work.diffs.graph, party);
  // A commit may carry any date, even one that no calendar has.
  const time: string | null = new Date(lastChange ?? Number.NaN).toJSON();
  return { ahead, behind, last_change: time?.replace(/\.\d+/, ''), merged: party.isMerged || undefined, uncommitted };
}

async function worktreeRow(party: Party, repository: Repository): Promise<Fleet['worktrees'][number]> {
  const { id: path, branch, head } = party;
  const { location, state } = party.worktree ?? {};
  let { error } = party;
  const progress = await progressFields(party, repository);
  const stored =
    location &&
    (await readEpisodes(repository.lifecycle.checkout(location)).catch((cause) => {
      error ??= messageOf(cause);
    }));
  const episodes = stored?.episodes ?? [];
  const idle = episodes.flatMap(({ session_id, last_activity, started_at }) => {
    const lastSign = lastSignOf(last_activity, started_at);
    return lastSign === undefined ? [] : [[session_id, minutesSince(lastSign, Date.now())] as const];
  });
  return {
    path,
    branch,
    head,
    reachable: location !== undefined,
    state,
    error,
    ...changeFields(party),
    episodes,
    idle_minutes: Object.fromEntries(idle),
    findings: stored?.findings,
    ...progress,
  };
}

async function branchRows(parties: readonly Party[], repository: Repository): Promise<Fleet['branches']> {
  if (parties.length === 0) return undefined;
  const shared = await repository.lifecycle.arrivals.read(repository.workspace.locate());
  return Promise.all(
    parties.map(async (party) => {
      const { id: ref, head = '', branch = '', error } = party;
      const episodes = shared.get(branch)?.episodes ?? [];
      return { ref, head, error, ...changeFields(party), episodes, ...(await progressFields(party, repository)) };
    }),
  );
}

/** What `/fleet` answers, before it is redacted. A call costs a look at each worktree, and besides that only what has changed since the last. */
export async function readFleet(
  input: FleetRequest,
  repository: Repository,
  maxCollisions = MAX_COLLISIONS,
): Promise<Fleet> {
  const { work } = repository;
  const view = await work.view({ base: input.base, refs: input.refs, maxAgeDays: input.max_age_days });
  const comparison = await work.compare(view);
  const { collisions, gaps } = comparison;
  const guessed = `No default branch is known, so the base is ${view.base?.name}, which the main worktree is on. Name another as \`base\`.`;
  const order = await work.order(view, comparison);
  return {
    base: view.base?.name,
    worktrees: await Promise.all(
      view.parties.filter(({ worktree }) => worktree).map((party) => worktreeRow(party, repository)),
    ),
    branches: await branchRows(
      view.parties.filter(({ ref }) => ref),
      repository,
    ),
    collisions: collisionRows(input, collisions.slice(0, maxCollisions), view.parties),
    total_collisions: collisions.length,
    merge_order: present(order.map(({ party, after, reason }) => ({ party, after: present(after), reason }))),
    incomplete: present([...gaps.keys()]),
    diagnostics: present([...(view.base?.isGuess ? [warning('guessed_base', guessed)] : []), ...describeGaps(gaps)]),
  };
}

/** Neither needs an index, so both answer while it is being built. */
export const workOperations = [
  operation({
    id: 'repository.changes',
    path: '/changes',
    tool: 'majordomus_changes',
    summary: 'List what a worktree has changed',
    description:
      'Commits, edits and new files over the merge base of HEAD and a base, with the lines and definitions of each.',
    input: ChangesRequest,
    output: Changes,
    example: {},
    async handle(input, call) {
      const change = await call.repository.work.change(await locationFor(input, call), input.base);
      const { base, mergeBase, files, diagnostics } = changeFor(input, change);
      return new Answer({
        base,
        merge_base: mergeBase,
        files: files.map(fileRow),
        diagnostics: present([...diagnostics]),
      });
    },
  }),
  operation({
    id: 'repository.fleet',
    path: '/fleet',
    tool: 'majordomus_fleet',
    summary: 'Show who is doing what, and where they collide',
    description:
      'Every worktree, and with `refs` every branch, with its change, progress and episodes; the places where two changes, committed or not, would conflict or break each other; and an order in which to merge them.',
    input: FleetRequest,
    output: Fleet,
    example: {},
    handle: async (input, { repository }) => new Answer(await readFleet(input, repository)),
  }),
];
