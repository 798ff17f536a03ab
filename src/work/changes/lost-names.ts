// The names that an edit takes from other files, though no definition is removed.

import { isBuiltIn } from '../../analysis/links/breaks.js';
import { codeIn, definitionsCalled, findWord } from '../../analysis/links/code.js';
import { declaresField, fieldsCalled } from '../../analysis/links/declarations.js';
import { dialectOf } from '../../analysis/links/dialects.js';
import { isTopLevel } from '../../analysis/links/scopes.js';
import { directoryOf, nameOf } from '../../common/base/paths.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import type { Hunk } from './model.js';

export interface LostName {
  /** A field is renamed, a name is no longer passed on or no longer imported, or its file has moved to another Go package. */
  how: 'field' | 'export' | 'import' | 'package';
  name: string;
  /** In the old text. */
  line: number;
  /** A field's new name. */
  heir?: string;
}

const WORD = /[A-Za-z_$][\w$]*/g;
/** Of one file, this many replaced words are looked at. */
const MAX_WORDS = 50;

function wordsAt(file: FileFacts, line: number): string[] {
  const code = codeIn(file);
  return code.text.slice(...code.offsetsOf({ lines: [line, line] })).match(WORD) ?? [];
}

const isKept = (now: FileFacts, name: string): boolean =>
  fieldsCalled(now, name).length > 0 || definitionsCalled(now, name).length > 0;

/** A field is no definition, so its rename is known by its line: one word became another, and the rest stayed. */
export function findRenamedFields(old: FileFacts, now: FileFacts, hunks: readonly Hunk[]): LostName[] {
  const replaced = new Map<string, Required<LostName>>();
  for (const { oldFirst, oldCount, newFirst } of hunks.filter((hunk) => hunk.oldCount === hunk.newCount)) {
    for (let at = 0; at < oldCount && replaced.size < MAX_WORDS; at++) {
      const [before, after] = [wordsAt(old, oldFirst + at), wordsAt(now, newFirst + at)];
      const place = before.length === after.length ? before.findIndex((word, index) => word !== after[index]) : -1;
      const [name, heir] = [before[place], after[place]];
      if (name && heir && !replaced.has(name)) replaced.set(name, { how: 'field', name, heir, line: oldFirst + at });
    }
  }
  return [...replaced.values()].filter(
    ({ name, heir }) =>
      declaresField(old, name) && declaresField(now, heir) && !declaresField(old, heir) && !isKept(now, name),
  );
}

/** Any Python module passes its imports on, but only a package's own file is meant to. */
function findDroppedExports(old: FileFacts, now: FileFacts): LostName[] {
  const passedOn = ({ path, imports }: FileFacts) =>
    imports.bindings.filter(({ kind }) => kind === 'export' || nameOf(path) === '__init__.py');
  const before = passedOn(old);
  const kept = new Set(before.length > 0 ? passedOn(now).map(({ local }) => local) : []);
  return before.flatMap(({ local: name, start }) =>
    name && !kept.has(name) ? { how: 'export', name, line: codeIn(old).lineAt(start) } : [],
  );
}

/** The names that the file itself can no longer use. */
function findDroppedImports(old: FileFacts, now: FileFacts): LostName[] {
  const isOfPackage = dialectOf(old.path)?.sees === 'directory';
  const imported = ({ imports }: FileFacts) =>
    imports.bindings.flatMap(({ kind, local, name, module, start }) =>
      kind === 'import' ? { name: name === '*' ? name : (local ?? (isOfPackage ? nameOf(module) : '')), start } : [],
    );
  const before = imported(old);
  if (before.length === 0 || now.imports.bindings.some(({ name }) => name === '*')) return [];
  const kept = new Set(imported(now).map(({ name }) => name));
  // Where a file sees its package, what it still names has moved there.
  const isGone = (name: string): boolean =>
    /^\w{2,}$/.test(name) &&
    !kept.has(name) &&
    !isBuiltIn(old.path, name) &&
    findWord(now.masked.code, name).length === 0;
  return before.flatMap(({ name, start }) =>
    isGone(name) ? { how: 'import', name, line: codeIn(old).lineAt(start) } : [],
  );
}

function findNamesOfOldPackage(old: FileFacts, now: FileFacts): LostName[] {
  if (dialectOf(old.path)?.sees !== 'directory' || directoryOf(old.path) === directoryOf(now.path)) return [];
  return old.definitions
    .filter((one) => isTopLevel(old, one))
    .map(({ name, lines: [line] }) => ({ how: 'package', name, line }));
}

export const findLostNames = (old: FileFacts, now: FileFacts, hunks: readonly Hunk[]): LostName[] =>
  dialectOf(old.path)
    ? [
        ...findRenamedFields(old, now, hunks),
        ...findDroppedExports(old, now),
        ...findDroppedImports(old, now),
        ...findNamesOfOldPackage(old, now),
      ]
    : [];
