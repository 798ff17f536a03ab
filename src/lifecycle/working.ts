import { compareText } from '../base/order.js';
import { cleanPaths } from '../base/paths.js';
import type { Checkout } from './checkout.js';
import type { WorkingEpisode } from './local-state.js';
import { readOpenRecords } from './open-records.js';
import { StateFiles } from './state-files.js';
import { locateRecordedWorktree } from './worktree-location.js';

/** The episodes of one worktree that are open and have an unfinished task. */
export async function workingEpisodes({ location: { root }, host, ledger }: Checkout): Promise<WorkingEpisode[]> {
  const records = readOpenRecords(new StateFiles(root)) ?? [];
  if (records.length === 0) return [];
  const view = await ledger.read();
  return records.flatMap((record) => {
    const { isClosed, unfinished } = view.session(record.session_id);
    const paths = [...new Set(cleanPaths([...unfinished.values()].flat()))].sort(compareText);
    if (isClosed || paths.length === 0 || locateRecordedWorktree(record.worktree, root, host).place === 'gone')
      return [];
    return {
      sessionId: record.session_id,
      providerSession: record.provider_session,
      worktree: record.worktree ?? root,
      paths,
    };
  });
}
