import { isAbsolute, resolve } from 'node:path';
import { platform } from '../../common/base/platform.js';
import { quoted, Refusal } from '../../common/base/refusal.js';
import type { Worktrees } from '../../common/schema/repository.js';
import { resolveRealPath } from '../../source/stamps.js';
import { pathFromRoot, type WorkingDirectory } from './relative-paths.js';

type Row = Worktrees['worktrees'][number];

/** The worktree that a call is about. */
export interface CallTarget extends WorkingDirectory {
  row: Row;
  /** The call's paths, from the root. */
  paths: string[];
}

/** A bare repository answers from its HEAD, and is none of its worktrees. */
const BARE: Row = { path: '', served: true, reachable: true };

/** The innermost worktree that holds an absolute path, and the path from its top. */
function holderOf(rows: readonly Row[], written: string): { row: Row; path: string } | undefined {
  const holders = (path: string): { row: Row; path: string }[] =>
    rows.flatMap((row) => {
      const rest = platform.pathBelow(row.path, path) ?? (row.host_path && platform.pathBelow(row.host_path, path));
      return rest ? { row, path: rest } : [];
    });
  const found = holders(written).length > 0 ? holders(written) : holders(resolveRealPath(written) ?? written);
  return found.sort((a, b) => a.path.length - b.path.length)[0];
}

/** By `worktree`, else by the first absolute path, else the served one. Relative paths start at a named directory, else at the session's. */
export function resolveTarget(
  { worktrees, project = '' }: Worktrees,
  named: string | undefined,
  typed: readonly string[],
  sessionDirectory?: string,
): CallTarget {
  const refuse = (what: string): never => {
    throw new Refusal('not_found', `${what} The fleet tool lists the worktrees.`);
  };
  const holder = (path: string): { row: Row; path: string } =>
    holderOf(worktrees, path) ?? refuse(`${quoted(path)} is in no worktree of this repository.`);
  const clue = named || typed.find((path) => isAbsolute(path));
  const row =
    clue && isAbsolute(clue)
      ? holder(clue).row
      : (worktrees.find(({ served, branch }) => (clue ? branch === clue : served)) ??
        (clue ? refuse(`No worktree is on the branch ${quoted(clue)}.`) : BARE));
  const start = named && isAbsolute(named) ? named : sessionDirectory;
  const fromTop = (start && holderOf(worktrees, start)?.path) || '.';
  const place = {
    root: resolve(row.path, project),
    directory: platform.pathBelow(`/${project}`, `/${fromTop}`) ?? '.',
  };
  const paths = typed.map((path) => {
    if (!isAbsolute(path)) return pathFromRoot(place, path);
    const found = holder(path);
    const inside = found.row === row ? platform.pathBelow(`/${project}`, `/${found.path}`) : undefined;
    return inside ?? refuse(`${quoted(path)} is outside ${place.root}. Ask about one worktree at a time.`);
  });
  return { row, ...place, paths };
}
