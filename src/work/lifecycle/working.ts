import { compareText } from '../../common/base/order.js';
import { cleanPaths } from '../../common/base/paths.js';
import { ABSENT, settledStampOf, statsAt } from '../../source/stamps.js';
import type { Party } from '../fleet/party.js';
import type { Arrived } from './arrivals.js';
import { coarseMinutes, lastSignOf, minutesSince } from './freshness.js';
import type { WorkingEpisode } from './local-state.js';
import { type OpenRecord, recordFiles, STORE } from './open-records.js';
import { StateFiles, statePath } from './state-files.js';
import { type Checkout, locateRecordedWorktree } from './worktree-location.js';

interface Busy {
  record: OpenRecord;
  paths: string[];
  lastSign?: number;
}

/** By the list of records, while the ledger keeps its stamp. */
const known = new WeakMap<object, { stamp: number; busy: Busy[] }>();

async function busyEpisodes({ location: { root }, ledger }: Checkout): Promise<Busy[]> {
  const records = recordFiles.read(new StateFiles(root), STORE, { mayTrust: true });
  if (!records?.length) return [];
  const stats = statsAt(`${root}/${statePath('ledger.jsonl')}`);
  const stamp = stats ? settledStampOf(stats) : ABSENT;
  const before = known.get(records);
  if (before?.stamp === stamp) return before.busy;
  const view = await ledger.read();
  const busy = records.flatMap((record): Busy[] => {
    if (typeof record === 'string') return [];
    const { boundary, unfinished, ts } = view.session(record.session_id);
    const paths = [...new Set(cleanPaths([...unfinished.values()].flat()))].sort(compareText);
    return boundary === 'closed' || paths.length === 0
      ? []
      : [{ record, paths, lastSign: lastSignOf(ts, record.started_at) }];
  });
  known.set(records, { stamp, busy });
  return busy;
}

function silenceOf(lastSign: number | undefined, now: number, limit: number): number | undefined {
  const idle = minutesSince(lastSign ?? now, now);
  return idle > limit ? coarseMinutes(idle) : undefined;
}

/** The episodes that were shared for some branches and have an unfinished task. */
export const workingOnBranches = (
  branches: readonly Party[],
  arrived: ReadonlyMap<string, Arrived>,
  now: number,
  silenceLimit: number,
): WorkingEpisode[] =>
  branches.flatMap(({ id, branch = '' }) =>
    (arrived.get(branch)?.work ?? [])
      .filter(({ paths }) => paths.length > 0)
      .map(({ episode, paths, lastSign }) => ({
        sessionId: episode.session_id,
        providerSession: episode.provider_session,
        worktree: id,
        paths,
        silentMinutes: silenceOf(lastSign, now, silenceLimit),
      })),
  );

/** The episodes of one worktree that are open and have an unfinished task. */
export async function workingEpisodes(
  checkout: Checkout,
  now: number,
  silenceLimit: number,
): Promise<WorkingEpisode[]> {
  const { root } = checkout.location;
  const gone = new Map<string | undefined, boolean>([[root, false]]);
  return (await busyEpisodes(checkout)).flatMap(({ record, paths, lastSign }) => {
    const { worktree } = record;
    if (!gone.has(worktree)) gone.set(worktree, locateRecordedWorktree(worktree, root, checkout.host).place === 'gone');
    if (gone.get(worktree)) return [];
    return {
      sessionId: record.session_id,
      providerSession: record.provider_session,
      worktree: worktree ?? root,
      paths,
      silentMinutes: silenceOf(lastSign, now, silenceLimit),
    };
  });
}
