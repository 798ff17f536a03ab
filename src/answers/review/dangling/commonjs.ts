// What a CommonJS module no longer assigns to its exports, and is still taken from it.

import { makesNamesAtRunTime } from '../../../analysis/links/breaks.js';
import { codeIn, findWord } from '../../../analysis/links/code.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import type { Linker } from '../../../analysis/links/linker.js';
import { splitItems } from '../../../analysis/links/parameters.js';
import { findImporters } from '../../../analysis/links/uses.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import type { ChangedFile } from '../../../work/changes/model.js';
import { causeOf, linesOf } from '../finding.js';
import type { Impact } from '../impact.js';

interface Exports {
  /** Each name, with its line. */
  names: Map<string, number>;
  /** What `module.exports` itself is. A module that we cannot read in full is `unknown`. */
  is: 'object' | 'callable' | 'unknown';
  line: number;
}

const ASSIGNMENT = /^(?:module\.)?exports(?:\.([\w$]+))?\s*=(?!=)\s*(?:(?:module\.)?exports\s*=\s*)?/gm;
const KEY = /^(?:(?:async|get|set)\s+)?\*?\s*([\w$]+)\s*(?:[:(]|$)/;
const CALLABLE = /(?:class|(?:async\s+)?function)\b/y;
const LONE_NAME = /[\w$]+(?=[ \t\r]*[;\n])/y;
/** `exports` in any place but before a member's name, as when it is handed to a function that may fill it. */
const WHOLE_EXPORTS = /(?<![\w$])(?<!(?<!module)\.)exports\b(?!\.[\w$])/g;

function readExports(file: FileFacts): Exports | undefined {
  const code = codeIn(file);
  const assignments = [...code.text.matchAll(ASSIGNMENT)];
  if (assignments.length === 0) return undefined;
  const found: Exports = { names: new Map(), is: 'object', line: 1 };
  let isOpen = [...code.text.matchAll(WHOLE_EXPORTS)].some(({ index }) =>
    assignments.every((one) => index < one.index || index >= one.index + one[0].length),
  );
  for (const { 0: written, 1: name, index } of assignments) {
    const [value, line] = [index + written.length, code.lineAt(index)];
    if (name) found.names.set(name, line);
    else if (code.text[value] === '{') {
      Object.assign(found, { is: 'object', line });
      for (const item of splitItems(code, value, false)) {
        const key = KEY.exec(item)?.[1];
        if (key) found.names.set(key, code.lineAt(code.text.indexOf(item, value)));
        else isOpen = true;
      }
    } else {
      const named = code.text.slice(value, value + Math.max(0, code.lengthAt(LONE_NAME, value)));
      const isCallable =
        code.lengthAt(CALLABLE, value) > 0 ||
        file.definitions.some((one) => one.name === named && ['class', 'function'].includes(one.kind));
      Object.assign(found, { is: 'callable', line });
      isOpen ||= !isCallable;
    }
  }
  return isOpen ? { ...found, is: 'unknown' } : found;
}

/** It may still be put there under a condition, or be a member of the exported class. */
function mayStillGive(file: FileFacts, now: Exports, name: string): boolean {
  const code = codeIn(file);
  const isAssigned = (at: number): boolean =>
    code.text[at - 1] === '.' && code.lengthAt(/\s*=(?!=)/y, at + name.length) > 0;
  const isStatic = (at: number): boolean => /\bstatic\s+(?:\w+\s+)?$/.test(code.before(at, 20));
  return findWord(code.text, name).some((at) => isAssigned(at) || (now.is === 'callable' && isStatic(at)));
}

/** The offsets at which a file writes the name that it gave to a whole module. */
function findModuleUses(linker: Linker, user: FileFacts, local: string): number[] {
  const code = codeIn(user);
  return findWord(code.text, local).filter((at) => {
    if (code.text[at - 1] === '.' || code.importAt(at)) return false;
    const { value } = linker.resolveAt(user, at, at + local.length);
    const isModule = value?.is === 'module' || (value?.is === 'definition' && value.module !== undefined);
    return isModule && !value.isGuess;
  });
}

const MEMBER = /^\s*\??\.([\w$]+)(?![\w$]|\s*=(?!=))/;
const AS_CALLABLE = /\b(?:new|extends|instanceof)\s+$/;

/** Where a file takes each name from a module. Calling or extending the module itself counts as taking the empty name. */
function findTaken(linker: Linker, user: FileFacts, path: string): { name: string; line: number }[] {
  const code = codeIn(user);
  const bindings = user.imports.bindings.filter((one) => linker.scopes.filesImported(user, one).includes(path));
  return bindings.flatMap(({ name, local, start }) => {
    if (name && name !== 'default') return { name, line: code.lineAt(Math.max(start, code.text.indexOf(name, start))) };
    return findModuleUses(linker, user, local ?? '\0').flatMap((at) => {
      const [after, line] = [code.text.slice(at + (local as string).length).slice(0, 120), code.lineAt(at)];
      const member = MEMBER.exec(after)?.[1];
      if (member) return { name: member, line };
      const isCalled = /^\s*\(/.test(after) || (AS_CALLABLE.test(code.before(at, 20)) && !/^\s*[.[]/.test(after));
      return isCalled ? { name: '', line } : [];
    });
  });
}

export function findUnassigned(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  const [old, file] = [impact.oldFile(changed), impact.file(changed.path)];
  if (!old || !file || dialectOf(file.path)?.family !== 'javascript') return [];
  const [before, now] = [readExports(old), readExports(file)];
  if (!before || !now || now.is === 'unknown' || makesNamesAtRunTime(impact.now, file, false)) return [];
  const lost = new Map([...before.names].filter(([name]) => !now.names.has(name) && !mayStillGive(file, now, name)));
  if (before.is === 'callable' && now.is === 'object') lost.set('', before.line);
  if (lost.size === 0) return [];
  return findImporters(impact.now, file.path).flatMap((user) => {
    // TypeScript may read the module's declarations instead.
    const taken = /\.[cm]?jsx?$/.test(user.path) ? findTaken(impact.now, user, file.path) : [];
    return [...lost].flatMap(([name, oldLine]): ReviewFinding | [] => {
      const uses = taken.filter((use) => use.name === name);
      if (uses.length === 0) return [];
      return {
        code: 'dangling_use',
        severity: 'error',
        path: user.path,
        lines: linesOf(uses),
        definition: name || undefined,
        ...causeOf(impact, changed, oldLine),
        message: name
          ? `${changed.path} no longer exports ${name}, and it is still used here.`
          : `${changed.path} now exports an object, and is still used as a class or a function here.`,
      };
    });
  });
}
