// What git would merge without a word: one change removes or reshapes a definition, and the other adds a use of it.

import {
  asCalled,
  definedIn,
  isBuiltInMember,
  isConstructor,
  isUnresolved,
  mayDefineAt,
  readArguments,
  resolveUse,
  whyStale,
} from '../../analysis/links/breaks.js';
import { codeIn, findWord } from '../../analysis/links/code.js';
import { dialectOf } from '../../analysis/links/dialects.js';
import { Linker } from '../../analysis/links/linker.js';
import { type Project, withFiles } from '../../analysis/links/project.js';
import { type Use, UseFinder } from '../../analysis/links/uses.js';
import { append } from '../../common/base/collections.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import { originOf } from '../changes/delta.js';
import { isAmongAdded, joinRanges } from '../changes/line-diff.js';
import type { LineRange, Side, TouchedDefinition } from '../changes/model.js';
import type { Clash, EditedFile } from '../changes/overlap.js';
import { otherSide } from '../changes/wording.js';

interface Broken {
  file: EditedFile;
  definition: TouchedDefinition;
}

/** One change, arranged for the question of what it breaks and what it leans on. */
export interface Names {
  files: readonly EditedFile[];
  broken: Broken[];
  /** By name, the files whose added lines hold it. */
  users: Map<string, EditedFile[]>;
}

export function namesOf(files: readonly EditedFile[]): Names {
  const names: Names = { files, broken: [], users: new Map() };
  for (const file of files) {
    for (const word of file.edit.uses) append(names.users, word, file);
    for (const definition of file.edit.definitions)
      if (definition.change === 'removed' || definition.change === 'signature') names.broken.push({ file, definition });
  }
  return names;
}

/** A broken definition, and the files of the other change whose added lines hold its name. */
export interface Suspect extends Broken {
  users: EditedFile[];
}

export const calledAs = ({ definition }: Broken): string =>
  isConstructor(definition) ? (definition.container ?? definition.name) : definition.name;

const keyOf = ({ file, definition }: Broken): string =>
  `${originOf(file)}\0${definition.container}\0${definition.name}`;

/** Without what both changes break, since each has then mended its own uses. */
export function findSuspects(definer: Names, other: Names): Suspect[] {
  // An edit of a file that the definer deletes is a conflict already, and its own uses add nothing to that.
  const isDeleted = (user: EditedFile): boolean =>
    definer.files.some((file) => !file.now && originOf(file) === originOf(user));
  const suspects = definer.broken.flatMap((broken) => {
    const users = other.users.get(calledAs(broken))?.filter((user) => !isDeleted(user));
    return users?.length ? { ...broken, users } : [];
  });
  const alsoBroken = new Set(suspects.length > 0 ? other.broken.map(keyOf) : []);
  return suspects.filter((suspect) => !alsoBroken.has(keyOf(suspect)));
}

/** Where a broken definition is, or was, in today's text, and the only one that was added there. */
function findPlaceOf({ file, definition }: Broken): { line: number; heir?: string } {
  const [first, last] = definition.lines;
  const gap = file.edit.hunks.find(({ oldFirst, oldCount }) => oldFirst + oldCount > first && oldFirst <= last);
  const line = definition.change === 'signature' ? first : Math.max(1, (gap?.newFirst ?? 1) - (gap?.newCount ? 0 : 1));
  const heirs = file.edit.definitions.filter(
    (other) =>
      other.change === 'added' &&
      other.container === definition.container &&
      other.lines[0] >= line &&
      other.lines[0] < line + (gap?.newCount ?? 0),
  );
  return { line, heir: heirs.length === 1 ? heirs[0]?.name : undefined };
}

/** A change's files as they were and as they are. `undefined` stands for one that is absent. */
export interface Versions {
  old: ReadonlyMap<string, FileFacts | undefined>;
  now: ReadonlyMap<string, FileFacts | undefined>;
  /** Today's path of each file, by its old one. */
  paths: ReadonlyMap<string, string>;
}

/** The tree of the change that adds the uses, and that tree with the other change merged in. */
class Merge {
  private readonly before: Linker;
  private readonly after: Linker;

  constructor(
    project: Project,
    private readonly definer: Versions,
    private readonly user: Versions,
  ) {
    this.before = new Linker(withFiles(project, new Map([...definer.old, ...user.now])));
    this.after = new Linker(withFiles(project, new Map([...user.now, ...definer.now])));
  }

  /** Whether the definer's own tree imports a name as `file` does. Its deleted file has then moved to a dependency. */
  private isStillImported(file: FileFacts, name: string): boolean {
    const { project } = this.after;
    const moduleIn = (one: FileFacts | undefined): string | undefined =>
      one?.imports.bindings.find((binding) => binding.name === name)?.module;
    const others = project.holders(name).filter((path) => !this.user.now.has(path));
    return moduleIn(file) !== undefined && others.some((path) => moduleIn(project.file(path)) === moduleIn(file));
  }

  /** The file with the use, as the definer's own tree has it. */
  private atDefiner(user: EditedFile): FileFacts | undefined {
    const path = this.definer.paths.get(originOf(user));
    return path === undefined ? this.user.old.get(originOf(user)) : this.definer.now.get(path);
  }

  /** The added lines of `user` that surely use the definition, and would no longer hold. */
  findBrokenLines({ file: edited, definition }: Broken, user: EditedFile): number[] {
    const { before, after } = this;
    const file = before.project.file(user.path);
    const old = definedIn(before.project.file(originOf(edited)), definition);
    const called = old.map((one) => asCalled(before, one));
    const name = called[0]?.definition.name;
    if (!file || name === undefined) return [];
    const defining = this.definer.now.get(edited.path);
    const now = definedIn(defining, definition);
    const isWrittenAgain = (text: FileFacts): boolean =>
      findWord(text.text, name).some(
        (at) => isAmongAdded(edited.edit.hunks, codeIn(text).lineAt(at)) && mayDefineAt(text, at, name),
      );
    const isLostMember = definition.change === 'removed' && definition.container !== undefined;
    if (isLostMember && (isBuiltInMember(file.path, name) || (defining && isWrittenAgain(defining)))) return [];
    // In C and Ruby, any library may give a name, so a use that is tied by its name alone counts only after a rename.
    const isTied = (use: Use): boolean =>
      use.isExact === true ||
      dialectOf(file.path)?.sees !== 'all' ||
      findPlaceOf({ file: edited, definition }).heir !== undefined;
    const theirs = edited.now ? undefined : this.atDefiner(user);
    // The definer moved both files, and they still see each other.
    const seen = theirs && theirs.path !== user.path ? after.scopes.lookUp(theirs, name) : undefined;
    if (!isLostMember && seen?.is === 'definition') return [];
    // The definer still names the class whose file it deleted, so the class now comes from elsewhere.
    const isClassKept =
      isLostMember && theirs !== undefined && findWord(theirs.text, definition.container ?? '').length > 0;
    const isBroken = (use: Use): boolean => {
      if (definition.change === 'signature') {
        const call = readArguments(file, use);
        return call !== undefined && whyStale(call, old, now) !== undefined;
      }
      // Where both change one file, the merged text is not at hand: the definer's version stands for it.
      if (originOf(user) === originOf(edited)) {
        const merged = after.project.file(edited.path);
        const found = merged && after.scopes.lookUp(merged, definition.container ?? name);
        if (!found || definition.container === undefined) return isUnresolved(found);
        // The class may inherit it now.
        return after.memberOf(found, name)?.is !== 'definition';
      }
      const { value } = resolveUse(after, file, use);
      if (value?.is === 'unknown' && isClassKept) return false;
      if (value?.is === 'foreign' && !edited.now && this.isStillImported(file, name)) return false;
      return (
        !isConstructor(definition) &&
        (isUnresolved(value) || (value?.is === 'foreign' && definition.container === undefined))
      );
    };
    return new UseFinder(before, name, called)
      .usesIn(file)
      .filter(
        (use) =>
          use.certainty === 'sure' &&
          !use.isDefinition &&
          isAmongAdded(user.edit.hunks, use.line) &&
          isTied(use) &&
          isBroken(use),
      )
      .map(({ line }) => line);
  }
}

function describeBreakage(
  { file, definition }: Broken,
  changedBy: Side,
  user: EditedFile,
  lines: readonly number[],
): Clash {
  const { name, change } = definition;
  const used = joinRanges(lines.map((line): LineRange => [line, line]));
  const { line, heir } = findPlaceOf({ file, definition });
  const removal = heir ? `replaces ${name} with ${heir}` : `removes or renames ${name}`;
  const deed = change === 'signature' ? `changes the parameters of ${name}` : removal;
  const sides: LineRange[][] = [file.now ? [[line, line]] : [], used];
  return {
    kind: 'definition',
    path: originOf(file),
    lines: changedBy === 0 ? sides : sides.reverse(),
    definition: name,
    usedIn: user.path,
    userSide: otherSide(changedBy),
    breaks: [{ definition: name, changedBy, deed, usedIn: user.path, lines: used }],
    sentences: [],
  };
}

/** One for each definition and file that uses it. `project` may hold either change, or neither. */
export function findBreakages(
  suspects: readonly Suspect[],
  project: Project,
  changedBy: Side,
  versions: readonly [Versions, Versions],
): Clash[] {
  if (suspects.length === 0) return [];
  const merge = new Merge(project, versions[changedBy], versions[otherSide(changedBy)]);
  return suspects.flatMap((suspect) =>
    suspect.users.flatMap((user) => {
      const lines = merge.findBrokenLines(suspect, user);
      return lines.length > 0 ? describeBreakage(suspect, changedBy, user, lines) : [];
    }),
  );
}
