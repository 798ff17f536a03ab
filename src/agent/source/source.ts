import { existsSync } from 'node:fs';
import type { Worktrees } from '../../schema/repository.js';
import type { Git } from '../../workspace/git.js';
import type { Location } from '../../workspace/location.js';
import { rootPrefixOf } from '../../workspace/location.js';
import { realPathOf } from '../../workspace/worktrees.js';
import { positionOf } from '../position.js';
import type { Service } from './service.js';

/** Something that answers operations for one worktree: a service, or an index of our own. */
export interface Source {
  /** `path` is the operation's, under `/api/v1`. */
  ask<Output>(path: string, input: object): Promise<Output>;
}

/** The path by which a service knows the worktree at `location`. Nothing when it has no such tree. */
export async function worktreeAt(service: Service, git: Git, location: Location): Promise<string | undefined> {
  const [{ worktrees, project = '' }, { head }] = await Promise.all([
    service.ask<Worktrees>('/worktrees', {}),
    positionOf(git, location),
  ]);
  if (project !== rootPrefixOf(location)) return undefined;
  const atOurPath = worktrees.find(({ path, host_path = path }) => realPathOf(host_path) === location.top);
  // A copy that lives elsewhere can stand in for ours. Another checkout on this machine cannot.
  const row =
    atOurPath ?? worktrees.find(({ served, path, host_path = path }) => served && head && !existsSync(host_path));
  return row?.reachable && row.head === head ? row.path : undefined;
}
