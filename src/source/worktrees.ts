import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { platform } from '../common/base/platform.js';
import type { Git } from './git.js';
import { isTop, type Location, linkedGitDirectory, readGitFile, rootPrefixOf } from './location.js';
import { resolveRealPath, stampAt } from './stamps.js';

export interface Worktree {
  /** Its top, as git records it. */
  path: string;
  branch?: string;
  head?: string;
  gitDirectory: string;
}

function linkedGitDirectories({ commonDirectory }: Location): string[] {
  const directory = join(commonDirectory, 'worktrees');
  return existsSync(directory) ? readdirSync(directory).map((name) => join(directory, name)) : [];
}

/** Text that changes when a worktree is added, moved, removed or switched to another branch. */
export function worktreesSignature(served: Location): string {
  const of = (directory: string): string => {
    const head = readGitFile(join(directory, 'HEAD'));
    const aside = head?.startsWith('ref:') ? '' : branchAside(directory);
    return `${readGitFile(join(directory, 'gitdir'))} ${head} ${aside} ${stampAt(join(directory, 'reftable/tables.list'))}`;
  };
  return [served.top, ...[served.commonDirectory, ...linkedGitDirectories(served)].map(of)].join('\0');
}

export const hasOtherWorktrees = (served: Location): boolean => linkedGitDirectories(served).length > 0;

export async function listWorktrees(git: Git, served: Location): Promise<Worktree[]> {
  const { output } = await git.run(served, ['worktree', 'list', '--porcelain']);
  const linked = new Map(
    linkedGitDirectories(served).map((directory) => [
      platform.pathKey(dirname(resolve(directory, readGitFile(join(directory, 'gitdir')) ?? ''))),
      directory,
    ]),
  );
  return output
    .toString()
    .trim()
    .split('\n\n')
    .flatMap((block, position): Worktree[] => {
      const lines = block.split('\n');
      const field = (name: string): string | undefined =>
        lines.find((line) => line.startsWith(`${name} `))?.slice(name.length + 1);
      const recorded = field('worktree');
      const gitDirectory = position === 0 ? served.commonDirectory : linked.get(platform.pathKey(recorded ?? ''));
      if (recorded === undefined || gitDirectory === undefined || lines.includes('bare')) return [];
      const head = field('HEAD');
      const isServed = platform.isSamePath(gitDirectory, served.gitDirectory);
      return [
        {
          // Git knows our own tree by a host path in a container, and by its git data in a submodule.
          path: isServed ? served.top : resolve(recorded),
          branch: field('branch')?.replace(/^refs\/heads\//, '') ?? branchAside(gitDirectory),
          head: /^0+$/.test(head ?? '') ? undefined : head,
          gitDirectory: isServed ? served.gitDirectory : gitDirectory,
        },
      ];
    });
}

/** Where a worktree's root is, if it can be seen from here and still belongs to the repository. */
export function locateWorktree({ path, gitDirectory }: Worktree, served: Location): Location | undefined {
  if (gitDirectory === served.gitDirectory) return served;
  const top = resolveRealPath(path);
  if (top === undefined || !isTop(top)) return undefined;
  const named = linkedGitDirectory(top) ?? join(top, '.git');
  // By name only: in a container the shared git data may be mounted elsewhere than the worktree records.
  if (basename(named) !== basename(gitDirectory)) return undefined;
  const root = resolve(top, rootPrefixOf(served));
  return platform.isSamePath(resolveRealPath(root) ?? top, root)
    ? { root, top, gitDirectory, commonDirectory: served.commonDirectory, superproject: served.superproject }
    : undefined;
}

/** The branch that a rebase or a bisection will return to, while it has HEAD detached. */
export function branchAside(gitDirectory: string): string | undefined {
  const rebased =
    readGitFile(join(gitDirectory, 'rebase-merge/head-name')) ??
    readGitFile(join(gitDirectory, 'rebase-apply/head-name'));
  if (rebased !== undefined) return /^refs\/heads\/(.+)/.exec(rebased)?.[1];
  const bisected = readGitFile(join(gitDirectory, 'BISECT_START'));
  return /^[0-9a-f]{40,64}$/.test(bisected ?? '') ? undefined : bisected;
}

/** The commit at which a rebase that is under way began. */
export function headBeforeRebase(gitDirectory: string): string | undefined {
  const heads = ['rebase-merge', 'rebase-apply'].map((name) => readGitFile(join(gitDirectory, name, 'orig-head')));
  return heads.find((head) => /^[0-9a-f]{40,64}$/.test(head ?? ''));
}
