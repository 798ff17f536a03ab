// Where git would stop though no file is changed twice: a new file has no place in the other change's tree.

import { ancestorsOf, directoryOf, nameOf, prefixOf } from '../../common/base/paths.js';
import { CommitTree } from '../../source/commit-tree.js';
import type { Git } from '../../source/git.js';
import { type Location, rootPrefixOf } from '../../source/location.js';
import { type Delta, isRenamed, originOf } from '../changes/delta.js';
import type { Sentence, Side } from '../changes/model.js';
import type { Clash } from '../changes/overlap.js';
import { otherSide } from '../changes/wording.js';

/** What a change does to the shape of the tree. */
export interface Placement {
  /** The paths that are new, also by a rename. */
  added: ReadonlySet<string>;
  /** Every directory above those. */
  filled: ReadonlySet<string>;
  /** The paths that are deleted or renamed. */
  left: ReadonlySet<string>;
  /** The directories that files move out of and none into, each with one that they move to. */
  moves: ReadonlyMap<string, string>;
}

export function placementOf(files: Delta): Placement {
  const all = [...files.values()];
  const added = new Set(all.flatMap((file) => (file.now && (!file.old || isRenamed(file)) ? file.path : [])));
  const filled = new Set([...added].flatMap((path) => ancestorsOf(path)));
  const left = new Set(all.flatMap((file) => (!file.now || isRenamed(file) ? originOf(file) : [])));
  const moves = new Map<string, string>();
  for (const file of all.filter(isRenamed)) {
    // `a/x/f` to `b/x/f` moves `a/x`, and `a` too.
    let [from, to] = [directoryOf(originOf(file)), directoryOf(file.path)];
    for (; from !== '.' && !filled.has(from); [from, to] = [directoryOf(from), directoryOf(to)]) {
      moves.set(from, to);
      if (nameOf(from) !== nameOf(to)) break;
    }
  }
  return { added, filled, left, moves };
}

/** Whether every file that a directory held at a commit is among `left`. */
export function isEmptied(
  git: Git,
  location: Location,
  commit: string,
  directory: string,
  left: ReadonlySet<string>,
): boolean {
  const [tree, prefix] = [new CommitTree(git, location, commit), rootPrefixOf(location)];
  const isGone = (path: string): boolean =>
    left.has(path) ||
    (tree.isDirectory(prefix + path) && tree.namesIn(prefix + path).every((name) => isGone(prefixOf(path) + name)));
  return isGone(directory);
}

/** The new files of the party at `side` that the other leaves no place for. */
export function findMisplaced(
  { added }: Placement,
  other: Placement,
  side: Side,
  isEmptiedByOther: (directory: string) => boolean,
): Clash[] {
  const explain = (path: string): Sentence | undefined => {
    if (other.filled.has(path)) return [side, ' adds a file, and ', otherSide(side), ' a directory of that name.'];
    const from = directoryOf(path);
    const to = other.moves.get(from);
    if (to === undefined || !isEmptiedByOther(from)) return undefined;
    return [
      otherSide(side),
      ` moves ${from} to ${to === '.' ? 'the root' : to}, and `,
      side,
      ` adds this file to ${from}.`,
    ];
  };
  return [...added].flatMap((path): Clash | [] => {
    const sentence = explain(path);
    return sentence ? { kind: 'lines', path, lines: [[], []], sentences: [sentence] } : [];
  });
}
