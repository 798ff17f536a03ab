// A name whose import the change drops, and which the file still uses.

import { importAt, isBuiltIn, makesNamesAtRunTime } from '../../../analysis/links/breaks.js';
import { type Code, codeIn, findName } from '../../../analysis/links/code.js';
import { declarationsBetween, findDeclarations } from '../../../analysis/links/declarations.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { findPublicListings } from '../../../analysis/links/judge.js';
import { isTestPath } from '../../../common/formats/file-types.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import type { ChangedFile } from '../../../work/changes/model.js';
import { causeOf, linesOf } from '../finding.js';
import type { Impact } from '../impact.js';

/** Only a call, a member and `new` leave no doubt that a word is a use, and no key or attribute. */
const isPlainUse = (code: Code, start: number, end: number): boolean =>
  /[(.]/.test(code.text.charAt(end)) || /\b(?:new|extends|instanceof|raise|except) $/.test(code.before(start, 12));

const BEFORE_OPERAND = /(?:\w[(<]|[=:|&] |\b(?:return|as) )$/;
const AFTER_OPERAND = /[),;>[\r\n]|<(?!\/)| [=|&{]|$/y;

/** Python has no bare keys or markup, so any word of its code is a name. In a script, a whole argument, value or type is. */
const isUse = (code: Code, start: number, end: number): boolean =>
  isPlainUse(code, start, end) ||
  (code.dialect?.family === 'python'
    ? code.lengthAt(/\s*=(?!=)/y, end) < 0
    : BEFORE_OPERAND.test(code.before(start, 8)) && code.lengthAt(AFTER_OPERAND, end) >= 0);

/** Where Python's `__all__` names it. A package's may also name its modules. */
function findListings({ now }: Impact, file: FileFacts, name: string): number[] {
  const listed = findPublicListings(file, name);
  if (listed.length === 0 || makesNamesAtRunTime(now, file, false)) return [];
  const hasWildcard = file.imports.bindings.some((one) => one.name === '*');
  return hasWildcard || now.scopes.resolveModule(file.path, `.${name}`).is === 'module' ? [] : listed;
}

export function findDroppedImports(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  const { path } = changed;
  const [old, file] = [impact.oldFile(changed), impact.file(path)];
  const { family } = dialectOf(path) ?? {};
  // Elsewhere a file sees its package and the language's prelude without an import.
  if (!old || !file || (family !== 'javascript' && family !== 'python')) return [];
  const kept = new Set(file.imports.bindings.map(({ local }) => local));
  return old.imports.bindings.flatMap((binding): ReviewFinding | [] => {
    const { kind, local: name, start } = binding;
    if (kind === 'export' || !name || kept.has(name) || isBuiltIn(path, name)) return [];
    // What a dependency gave may be a global too, as a test runner's functions are.
    const isSure = family === 'python' || impact.before.scopes.resolveImport(old, binding).is !== 'foreign';
    if (!isSure && isTestPath(path)) return [];
    const code = codeIn(file);
    const unbound = findName(code, name).filter((at) => {
      const end = at + name.length;
      if (
        !isUse(code, at, end) ||
        declarationsBetween(file, name, [at, at]).length > 0 ||
        importAt(file, { start: at, end })
      )
        return false;
      const { value, receiver } = impact.now.resolveAt(file, at, end);
      return !value && !receiver;
    });
    unbound.push(...findListings(impact, file, name));
    const isDeclared =
      findDeclarations(file, name).some(({ is }) => is === 'local') ||
      file.definitions.some((one) => one.name === name);
    // An added line may bind it again, in a form that we do not read.
    const isRewritten = findName(code, name).some(
      (at) => impact.isAdded(path, code.lineAt(at)) && !isPlainUse(code, at, at + name.length),
    );
    if (unbound.length === 0 || isDeclared || isRewritten) return [];
    return {
      code: 'dangling_use',
      severity: isSure ? 'error' : 'warning',
      path,
      lines: linesOf(unbound.map((at) => ({ line: code.lineAt(at) }))),
      definition: name,
      ...causeOf(impact, changed, codeIn(old).lineAt(start)),
      message: `The import of ${name} is gone, and it is still used here.`,
    };
  });
}
