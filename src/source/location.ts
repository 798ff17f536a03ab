import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { MANIFEST_PATH } from '../common/base/paths.js';
import { platform } from '../common/base/platform.js';
import { codeOf, quoted, Refusal } from '../common/base/refusal.js';
import { resolveRealPath, stampAt } from './stamps.js';

/** Where one work tree and its git data are. Every path is absolute, with symlinks resolved. */
export interface Location {
  /** The directory that is served: the top of the work tree, or a directory in it with a layer. */
  root: string;
  top: string;
  gitDirectory: string;
  /** The git data that all worktrees share. */
  commonDirectory: string;
  /** It has no work tree. The four paths are then that of the repository. */
  isBare?: boolean;
  /** Of a bare repository, once it is known: the commit whose lists stand for those of a work tree. */
  bareHead?: string;
  /** With it, the files are those of this commit, and not those on disk. */
  commit?: NamedCommit;
  /** Of a submodule that is served as one: the tree whose lists bind it too. */
  superproject?: Superproject;
}

export interface Superproject {
  location: Location;
  /** The submodule's path from the top there. */
  path: string;
}

export interface NamedCommit {
  id: string;
  /** What the caller calls it, such as `origin/fix`. */
  name: string;
  /** The branch that the name stands for, without its remote. */
  branch?: string;
}

/** The root's path from the top, with a trailing `/`; empty when they are the same. */
export const rootPrefixOf = ({ root, top }: Location): string =>
  root === top ? '' : `${relative(top, root).replaceAll(sep, '/')}/`;

/** The trimmed text of one of git's small files, if it can be read. */
export const readGitFile = (path: string): string | undefined => readSmallFile(path)?.trim();

/** For settings that are never served, so a symlink is followed. */
export function readSmallFile(path: string): string | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** The directory that a `.git` file names. */
export function linkedGitDirectory(top: string): string | undefined {
  const text = readGitFile(join(top, '.git'));
  return text?.startsWith('gitdir:') ? resolve(top, text.slice('gitdir:'.length).trim()) : undefined;
}

/** The nearest directory at or above `start` that passes `test`, going no higher than `limit`. */
export function nearest(start: string, test: (directory: string) => boolean, limit?: string): string | undefined {
  for (let directory = start; ; directory = dirname(directory)) {
    if (test(directory)) return directory;
    if (directory === limit || directory === dirname(directory)) return undefined;
  }
}

export const isTop = (directory: string): boolean => existsSync(join(directory, '.git'));
export const hasManifest = (directory: string): boolean => existsSync(join(directory, MANIFEST_PATH));

/** Reads the disk and runs no git, so it is cheap enough to repeat before every answer. */
export function locate(given: string): Location {
  let start: string;
  try {
    start = realpathSync.native(`${given}/`);
  } catch (error) {
    const cause = codeOf(error) === 'EACCES' ? 'cannot be entered by this user' : 'does not exist';
    throw new Refusal('unavailable', `The directory ${quoted(given)} ${cause}. Point --repo at a git work tree.`);
  }
  const top = nearest(start, isTop);
  if (top === undefined || relative(top, start).split(sep).includes('.git')) {
    throw new Refusal(
      'unavailable',
      `${quoted(given)} is not in a git work tree. Run \`git init\` there, or point --repo at a checkout.`,
    );
  }
  const gitDirectory = linkedGitDirectory(top) ?? join(top, '.git');
  if (!existsSync(join(gitDirectory, 'HEAD'))) {
    throw new Refusal(
      'unavailable',
      `The git data of ${quoted(top)} cannot be read at ${quoted(gitDirectory)}. Restore it, or mount it at that path.`,
    );
  }
  const commonDirectory = resolve(gitDirectory, readGitFile(join(gitDirectory, 'commondir')) ?? '.');
  return { root: nearest(start, hasManifest, top) ?? top, top, gitDirectory, commonDirectory };
}

/** As `locate`, for a service, which takes a bare repository too. */
export function locateRepository(given: string): Location {
  const root = resolveRealPath(given);
  const isBare =
    root !== undefined &&
    !isTop(root) &&
    existsSync(join(root, 'HEAD')) &&
    /^\s*bare\s*=\s*true/im.test(readGitFile(join(root, 'config')) ?? '');
  return isBare ? { root, top: root, gitDirectory: root, commonDirectory: root, isBare } : locate(given);
}

/** Tells a tree from the others of its repository. */
export const treeKey = ({ root, commit }: Location): string => (commit ? `${root}\0${commit.name}` : root);

/** Under git's common directory: the copies that outlive a worktree. */
export const SHARED_HANDOVERS = 'majordomus/handovers';

/** Text that changes when HEAD moves or git's index is written. It takes a few reads and no process. */
export function headSignature({ root, gitDirectory, commonDirectory, commit }: Location): string {
  if (commit) return commit.id;
  const head = readGitFile(join(gitDirectory, 'HEAD')) ?? '';
  const branch = head.startsWith('ref: refs/') ? readGitFile(join(commonDirectory, head.slice('ref: '.length))) : head;
  const packed =
    branch ??
    [
      join(commonDirectory, 'packed-refs'),
      join(commonDirectory, 'reftable/tables.list'),
      join(gitDirectory, 'reftable/tables.list'),
    ].map(stampAt);
  return `${root}\0${head}\0${packed}\0${stampAt(join(gitDirectory, 'index'))}`;
}

/** The top of the main checkout, as seen from a linked worktree. A bare repository has none. */
export const mainCheckoutOf = ({ gitDirectory, commonDirectory }: Location): string | undefined =>
  gitDirectory !== commonDirectory && basename(commonDirectory) === '.git' ? dirname(commonDirectory) : undefined;

/** A tree or an index that was written by hand can name a path that leaves the root, or enters git's data or ours. */
const FORBIDDEN = /(?:^|\/)(?:\.\.|\.git)(?:\/|$)|^\/|\/$|^\.ai\/local(?:\/|$)/i;

export const isOrdinaryPath = (path: string): boolean => !FORBIDDEN.test(path) && !platform.isAmbiguous(path);
