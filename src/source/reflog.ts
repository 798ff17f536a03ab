import { join } from 'node:path';
import { AsyncCache } from '../common/base/cache.js';
import type { Git } from './git.js';
import type { Location } from './location.js';
import { HEADS } from './refs.js';
import { ABSENT, stampAt } from './stamps.js';

export interface ReflogEntry {
  commit: string;
  /** The git command that moved the ref, such as `commit` or `reset`. */
  action: string;
}

const MAX_ENTRIES = 200;

const known = new AsyncCache<ReflogEntry[]>(({ length }) => 200 * length);

/** How a local branch came to `head`, the newest move first. With no `branch`, how a detached worktree did. */
export function readReflog(
  git: Git,
  location: Location,
  branch: string | undefined,
  head: string,
): Promise<ReflogEntry[]> {
  const [directory, ref] =
    branch === undefined ? [location.gitDirectory, 'HEAD'] : [location.commonDirectory, HEADS + branch];
  const log = join(directory, 'logs', ref);
  const stamp = stampAt(log);
  if (stamp === ABSENT && stampAt(join(directory, 'reftable')) === ABSENT) return Promise.resolve([]);
  const read = async (): Promise<ReflogEntry[]> => {
    const args = [
      'log',
      '--walk-reflogs',
      '--no-show-signature',
      `--max-count=${MAX_ENTRIES}`,
      '--format=%H %gs',
      ref,
      '--',
    ];
    const { output } = await git.run(location, args, { answers: [128] });
    return [...output.toString().matchAll(/^(\w+) ([\w-]*)/gm)].map(([, commit = '', action = '']) => ({
      commit,
      action,
    }));
  };
  return known.memo(log, read, `${head} ${stamp}`);
}
