// What git would merge without a word: one change removes, moves or reshapes something, and the other adds a use of it.

import {
  asCalled,
  definedIn,
  isBuiltInMember,
  isConstructor,
  isSureToLack,
  isUnresolved,
  makesNamesAtRunTime,
  mayDefineAt,
  readArguments,
  resolveField,
  resolveUse,
  typeOfReceiver,
  whyStale,
} from '../../analysis/links/breaks.js';
import { codeIn, findName, findWord } from '../../analysis/links/code.js';
import { declarationsBetween, findDeclarations } from '../../analysis/links/declarations.js';
import { dialectOf } from '../../analysis/links/dialects.js';
import { Linker } from '../../analysis/links/linker.js';
import { haveOtherParameters } from '../../analysis/links/parameters.js';
import { type Project, withFiles } from '../../analysis/links/project.js';
import { type Use, UseFinder } from '../../analysis/links/uses.js';
import type { Defined, Value } from '../../analysis/links/value.js';
import { directoryOf } from '../../common/base/paths.js';
import { FileFacts } from '../../snapshot/facts/file-facts.js';
import type { Import } from '../../snapshot/facts/imports/import.js';
import { originOf } from '../changes/delta.js';
import { isAmongAdded, joinRanges, lineToday } from '../changes/line-diff.js';
import type { LostName } from '../changes/lost-names.js';
import type { LineRange, Side, TouchedDefinition } from '../changes/model.js';
import type { Clash, EditedFile } from '../changes/overlap.js';
import { otherSide } from '../changes/wording.js';
import type { Broken, Suspect } from './suspects.js';

/** Where a broken definition is, or was, in today's text, and the only one that was added there. */
function findPlaceOf(file: EditedFile, definition: TouchedDefinition): { line: number; heir?: string } {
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

/** The added lines that use a name by an import which they did not add. */
function findUsesOfImport(name: string, { edit }: EditedFile, file: FileFacts): number[] {
  const code = codeIn(file);
  const added = findName(code, name).filter((at) => isAmongAdded(edit.hunks, code.lineAt(at)));
  const isBoundAgain =
    findDeclarations(file, name).some(({ is, start }) => is === 'local' && !code.importAt(start)) ||
    file.definitions.some((one) => one.name === name && one.container === undefined) ||
    added.some((at) => code.importAt(at));
  const isBare = (at: number): boolean =>
    !code.dialect?.qualifier.test(code.before(code.skipBack(at), 3)) &&
    declarationsBetween(file, name, [at, at]).length === 0 &&
    file.definitions.every((one) => one.name !== name || one.lines[0] !== code.lineAt(at));
  return isBoundAgain ? [] : added.filter(isBare).map((at) => code.lineAt(at));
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

  /** The user's file at the path that the merge gives it. */
  private asMerged(file: FileFacts, user: EditedFile): FileFacts {
    const path = this.definer.paths.get(originOf(user)) ?? originOf(user);
    return path === originOf(user) ? file : FileFacts.ofText(path, file.wholeText);
  }

  /** The added lines of `user` that surely use what is broken, and would no longer hold. */
  findBrokenLines({ file: edited, definition, lost }: Broken, user: EditedFile): number[] {
    if (definition) return this.findUsesOfDefinition(edited, definition, user);
    const file = this.before.project.file(user.path);
    if (!file) return [];
    if (lost?.how === 'import') return findUsesOfImport(lost.name, user, file);
    return lost ? this.findUsesOfName(edited, lost, user, file) : this.findImportsOfPath(edited, user, file);
  }

  private findImportsOfPath(edited: EditedFile, user: EditedFile, file: FileFacts): number[] {
    const [before, after] = [this.before.scopes, this.after.scopes];
    const [code, merged] = [codeIn(file), this.asMerged(file, user)];
    const isBroken = (binding: Import): boolean => {
      if (!before.filesImported(file, binding).includes(originOf(edited))) return false;
      const { is } = after.resolveImport(merged, binding);
      // What was deleted may now come from a dependency.
      if (is === 'foreign' && !edited.now) return false;
      // `from shop import tax` still finds its package, and no longer the module in it.
      const isLostFromPackage = is === 'unknown' && before.resolveImport(file, binding).is === 'module';
      return isLostFromPackage || after.filesImported(merged, binding).length === 0;
    };
    return file.imports.bindings.flatMap((binding) => {
      const [first, last] = [code.lineAt(binding.start), code.lineAt(binding.end - 1)];
      return isAmongAdded(user.edit.hunks, first, last) && isBroken(binding) ? first : [];
    });
  }

  private findUsesOfName(edited: EditedFile, { how, name }: LostName, user: EditedFile, file: FileFacts): number[] {
    const { before, after } = this;
    const [origin, code, merged] = [originOf(edited), codeIn(file), this.asMerged(file, user)];
    const defining = this.definer.now.get(edited.path);
    if (defining && makesNamesAtRunTime(after, defining, how === 'field')) return [];
    const isAdded = (offset: number): boolean => isAmongAdded(user.edit.hunks, code.lineAt(offset));
    const meaning = (linker: Linker, text: FileFacts, start: number): Value | undefined => {
      const end = start + name.length;
      return (how === 'field' ? resolveField(linker, text, start, end) : resolveUse(linker, text, { start, end }))
        .value;
    };
    const exportedBy = ({ scopes }: Linker, path: string): Value | undefined =>
      scopes.exportedBy({ is: 'module', paths: [path] }, name);
    const isLost = (was: Value | undefined): boolean => {
      if (how === 'field')
        return (
          was?.is === 'variable' &&
          was.declaration.is === 'field' &&
          !was.isGuess &&
          was.file.path === origin &&
          !(was.file === file && isAdded(was.declaration.start))
        );
      if (was?.is !== 'definition' || was.isGuess) return false;
      if (how === 'package') return was.file.path === origin;
      const passedOn = exportedBy(before, origin);
      return (
        passedOn?.is === 'definition' &&
        passedOn.definition === was.definition &&
        isUnresolved(exportedBy(after, edited.path))
      );
    };
    const isBroken = (start: number): boolean => {
      if (!isLost(meaning(before, file, start))) return false;
      // Where both change one file, the merged text is not at hand, and the definer's no longer holds the field.
      if (originOf(user) === origin) return how === 'field';
      const now = meaning(after, merged, start);
      return isUnresolved(now) || (now?.is === 'foreign' && how === 'field');
    };
    return findWord(code.text, name).flatMap((start) => (isAdded(start) && isBroken(start) ? code.lineAt(start) : []));
  }

  /**
   * A variable's member that is not found looks like a dependency's. It is missing if its type is ours and has no base
   * that we cannot see. Such a base may have a method that was removed, but hardly one that was renamed.
   */
  private isMissingMember(receiver: Value | undefined, name: string, isRenamed: boolean): boolean {
    const { after } = this;
    const type = receiver && typeOfReceiver(after, receiver);
    if (type?.is !== 'definition' || !isSureToLack(after, type, name)) return false;
    if (isRenamed) return true;
    return after.memberOf(type, name) === undefined && !makesNamesAtRunTime(after, type.file, true);
  }

  private findUsesOfDefinition(edited: EditedFile, definition: TouchedDefinition, user: EditedFile): number[] {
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
    const isRenamed = findPlaceOf(edited, definition).heir !== undefined;
    // In C and Ruby, any library may give a name, so a use that is tied by its name alone counts only after a rename.
    const isTied = (use: Use): boolean => use.isExact === true || dialectOf(file.path)?.sees !== 'all' || isRenamed;
    const theirs = edited.now ? undefined : this.atDefiner(user);
    // The definer moved both files, and they still see each other.
    const seen = theirs && theirs.path !== user.path ? after.scopes.lookUp(theirs, name) : undefined;
    if (!isLostMember && seen?.is === 'definition') return [];
    // The definer still names the class whose file it deleted, so the class now comes from elsewhere.
    const isClassKept =
      isLostMember && theirs !== undefined && findWord(theirs.text, definition.container ?? '').length > 0;
    const isBroken = (use: Use): boolean => {
      const misfits = (today: readonly Defined[]): boolean => {
        const call = readArguments(file, use);
        return call !== undefined && whyStale(call, old, today) !== undefined;
      };
      if (definition.change === 'signature') return misfits(now);
      // Where both change one file, the merged text is not at hand: the definer's version stands for it.
      if (originOf(user) === originOf(edited)) {
        const merged = after.project.file(edited.path);
        const found = merged && after.scopes.lookUp(merged, definition.container ?? name);
        if (!found || definition.container === undefined) return isUnresolved(found);
        // The class may inherit it now.
        return after.memberOf(found, name)?.is !== 'definition';
      }
      const { value, receiver } = resolveUse(after, file, use);
      if (value?.is === 'unknown' && isClassKept) return false;
      if (value?.is === 'foreign' && !edited.now && this.isStillImported(file, name)) return false;
      if (isConstructor(definition)) return false;
      if (value?.is === 'definition' && !value.isGuess) return misfits(definedIn(value.file, value.definition));
      if (value?.is !== 'foreign') return isUnresolved(value);
      return !isLostMember || this.isMissingMember(receiver, name, isRenamed);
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

/** What an import names: a file, or in Go its directory. */
const moduleOf = (path: string): string => (dialectOf(path)?.sees === 'directory' ? directoryOf(path) : path);

function describeRemoval(file: EditedFile, definition: TouchedDefinition, { old, now }: Versions): string {
  const { name } = definition;
  const { heir } = findPlaceOf(file, definition);
  if (heir && heir !== name) return `replaces ${name} with ${heir}`;
  const isNewIn = (path: string): boolean => definedIn(old.get(path), definition).length === 0;
  const moved = [...now].flatMap(([path, text]) => (isNewIn(path) ? definedIn(text, definition) : []));
  if (!moved[0]) return `removes or renames ${name}`;
  const isReshaped = haveOtherParameters(definedIn(old.get(originOf(file)), definition), moved);
  return `moves ${name} to ${moved[0].file.path}${isReshaped ? ' with other parameters' : ''}`;
}

/** What the definer does, to what, and at which line of today's text. */
function describeDeed(
  { file, definition, lost }: Broken,
  definer: Versions,
): { name: string; deed: string; line: number } {
  if (definition) {
    const { name, change } = definition;
    const deed =
      change === 'signature' ? `changes the parameters of ${name}` : describeRemoval(file, definition, definer);
    return { name, line: findPlaceOf(file, definition).line, deed };
  }
  const origin = originOf(file);
  const module = moduleOf(origin);
  if (!lost)
    return {
      name: module,
      line: 1,
      deed: file.now ? `moves ${module} to ${moduleOf(file.path)}` : `deletes ${module}`,
    };
  const { how, name, heir, line } = lost;
  const deeds = {
    field: `renames the field ${name} to ${heir}`,
    export: `no longer exports ${name} from ${origin}`,
    import: `drops the import of ${name}`,
    package: `moves ${name} to ${file.path}`,
  };
  return { name, line: lineToday(file.edit.hunks, line), deed: deeds[how] };
}

function describeBreakage(
  broken: Broken,
  definer: Versions,
  changedBy: Side,
  user: EditedFile,
  lines: readonly number[],
): Clash {
  const { file } = broken;
  const { name, deed, line } = describeDeed(broken, definer);
  const used = joinRanges([...new Set(lines)].map((one): LineRange => [one, one]));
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

/** One for each broken thing and file that uses it. `project` may hold either change, or neither. */
export function findBreakages(
  suspects: readonly Suspect[],
  project: Project,
  changedBy: Side,
  versions: readonly [Versions, Versions],
): Clash[] {
  if (suspects.length === 0) return [];
  const merge = new Merge(project, versions[changedBy], versions[otherSide(changedBy)]);
  const told = new Set<string>();
  return suspects.flatMap((suspect) =>
    suspect.users.flatMap((user) => {
      // Paths come after names, and the import of a file says nothing new once a use of one of its names is told.
      const pair = `${moduleOf(originOf(suspect.file))}\0${user.path}`;
      if (!suspect.definition && !suspect.lost && told.has(pair)) return [];
      const lines = merge.findBrokenLines(suspect, user);
      if (lines.length === 0) return [];
      told.add(pair);
      return describeBreakage(suspect, versions[changedBy], changedBy, user, lines);
    }),
  );
}
