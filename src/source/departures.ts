import { join } from 'node:path';
import { groupBy } from '../common/base/collections.js';
import { ancestorsOf, containsPath, directoryOf } from '../common/base/paths.js';
import { platform } from '../common/base/platform.js';
import { CommitTree } from './commit-tree.js';
import { parseLog } from './commits.js';
import type { Git } from './git.js';
import { type Location, rootPrefixOf } from './location.js';
import { statsAt } from './stamps.js';
import { matchLists } from './withholding/deny-lists.js';
import { readGitIgnores } from './withholding/read-lists.js';

function ignoredIn(tree: CommitTree, rootPrefix: string, paths: readonly string[]): Set<string> {
  const directories = new Set(paths.flatMap((path) => ancestorsOf(rootPrefix + path)));
  const whyIgnored = matchLists(readGitIgnores(directories, (path) => tree.setting(path)));
  return new Set(paths.filter((path) => whyIgnored(rootPrefix + path) ?? whyIgnored(`${rootPrefix}${path}/x`)));
}

/** Those of `paths` about which the list of files says nothing: git ignores them, or the disk has them all the same. */
export async function unlistedAmong(git: Git, location: Location, paths: readonly string[]): Promise<Set<string>> {
  if (location.commit)
    return ignoredIn(new CommitTree(git, location, location.commit.id), rootPrefixOf(location), paths);
  const isOnDisk = (path: string): boolean => {
    for (let above = directoryOf(path); above !== '.'; above = directoryOf(above))
      if (statsAt(join(location.root, above))?.isSymbolicLink()) return true;
    return statsAt(join(location.root, path)) !== undefined;
  };
  const onDisk = new Set(paths.filter(isOnDisk));
  const asked = paths.filter((path) => !onDisk.has(path));
  // A pattern for a directory matches only what lies in it.
  const input = asked.map((path) => `./${path}\0./${path}/x\0`).join('');
  const args = ['check-ignore', '-z', '--stdin', '--no-index'];
  const ignored = new Set(input === '' ? [] : await git.records(location, args, { input, answers: [1] }));
  return new Set([...onDisk, ...asked.filter((path) => ignored.has(`./${path}`) || ignored.has(`./${path}/x`))]);
}

/** For each of `paths` that the history has had, as a file or a directory: the last commit that changed it. */
export async function lastCommits(
  git: Git,
  location: Location,
  head: string,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const some of platform.commandLines([...new Set(paths)].map((path) => `:(literal)${path}`))) {
    const pathspecs = ['--', ...some];
    const { output: ids } = await git.run(location, ['rev-list', '--no-merges', head, ...pathspecs]);
    const format = ['-r', '-z', '--root', '--name-only', '--no-renames', '--relative', '--format=/%H%x00'];
    const { output } = await git.run(location, ['diff-tree', '--stdin', ...format, ...pathspecs], {
      input: ids.toString(),
    });
    const wanted = new Set(paths.filter((path) => !found.has(path)));
    for (const { id, paths: changed } of parseLog(output.toString()))
      for (const file of changed)
        for (let path = file; path !== '.'; path = directoryOf(path)) if (wanted.delete(path)) found.set(path, id);
  }
  return found;
}

/** Where a commit moved a file, or most of a directory. A partial clone may be unable to say. */
export async function movedBy(git: Git, location: Location, commit: string, path: string): Promise<string | undefined> {
  const args = ['diff-tree', '-r', '-z', '-M', '--no-commit-id', '--name-status', '--relative', '--diff-filter=DR'];
  const fields = await git.records(location, [...args, commit], { answers: [128] });
  const places: (string | undefined)[] = [];
  for (let at = 0; at < fields.length; ) {
    const [status = '', from = ''] = [fields[at++], fields[at++]];
    const to = status === 'D' ? undefined : fields[at++];
    const inside = from.slice(path.length);
    if (containsPath(path, from))
      places.push(to?.endsWith(inside) ? to.slice(0, to.length - inside.length) : undefined);
  }
  return [...groupBy(places, (place) => place)].find(([, files]) => 2 * files.length > places.length)?.[0];
}

/** A file's text just before a commit, if it was there. */
export async function textBefore(
  git: Git,
  location: Location,
  commit: string,
  path: string,
): Promise<string | undefined> {
  const name = `${commit}^:${rootPrefixOf(location)}${path}`;
  const { output, code } = await git.run(location, ['cat-file', 'blob', name], { answers: [128] });
  return code === 0 ? output.toString() : undefined;
}
