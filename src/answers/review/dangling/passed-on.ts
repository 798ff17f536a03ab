// What others import through a statement that the change drops: `export *`, `export { default as A }`, or Rust's `mod a`.

import { makesNamesAtRunTime, mayDefineAt } from '../../../analysis/links/breaks.js';
import { codeIn, findWord } from '../../../analysis/links/code.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { findImporters } from '../../../analysis/links/uses.js';
import type { Value } from '../../../analysis/links/value.js';
import { listAndCount } from '../../../common/base/text.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import type { Import } from '../../../snapshot/facts/imports/import.js';
import type { ChangedFile } from '../../../work/changes/model.js';
import { causeOf, linesOf } from '../finding.js';
import type { Impact } from '../impact.js';

const MAX_NAMES_SHOWN = 3;

const isSame = (a: Import, b: Import): boolean =>
  a.kind === b.kind && a.module === b.module && a.name === b.name && a.local === b.local;

const passesOn = ({ path }: FileFacts, { kind, name, module }: Import): boolean =>
  dialectOf(path)?.family === 'javascript'
    ? kind === 'export' && module !== ''
    : dialectOf(path)?.sees === 'file' && (name === '*' || module.startsWith('mod '));

/** The files that import one, directly or through those that pass all its names on. */
function findTakers(impact: Impact, path: string, dropped: readonly Import[]): Set<string> {
  const { before } = impact;
  const takers = new Set([path, ...dropped.flatMap(({ local }) => (local ? before.project.holders(local) : []))]);
  const sources = new Set([path]);
  for (const source of sources)
    for (const file of findImporters(before, source)) {
      takers.add(file.path);
      const isWhole = (one: Import): boolean =>
        one.name === '*' && passesOn(file, one) && before.scopes.filesImported(file, one).includes(source);
      if (file.imports.bindings.some(isWhole)) sources.add(file.path);
    }
  return takers;
}

/** What one of today's imports took before the change. */
function resolveBefore(impact: Impact, user: FileFacts, binding: Import): Value {
  const changed = impact.changed.get(user.path);
  const old = changed && impact.oldFile(changed);
  const same = old?.imports.bindings.find((one) => isSame(one, binding));
  return old && same
    ? impact.before.scopes.resolveImport(old, same)
    : impact.beforeFor(user.path).scopes.resolveImport(user, binding);
}

export function findNoLongerPassedOn(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  const [old, file] = [impact.oldFile(changed), impact.file(changed.path)];
  if (!old || !file || old.path !== file.path) return [];
  const differing = (one: FileFacts, other: FileFacts): Import[] =>
    one.imports.bindings.filter((a) => passesOn(one, a) && !other.imports.bindings.some((b) => isSame(a, b)));
  const dropped = differing(old, file);
  const isOpaque = (one: Import): boolean =>
    one.name === '*' && impact.now.scopes.resolveImport(file, one).is !== 'module';
  // The names may have moved to a dependency.
  if (dropped.length === 0 || differing(file, old).some(isOpaque)) return [];
  const isWrittenAgain = (name: string): boolean =>
    findWord(file.text, name).some(
      (at) =>
        impact.isAdded(file.path, codeIn(file).lineAt(at)) && !codeIn(file).importAt(at) && mayDefineAt(file, at, name),
    );
  /** The statement that an import led through. One whose definition is itself gone is told of with that. */
  const wayOf = (user: FileFacts, binding: Import): Import | undefined => {
    const { name = '*', module } = binding;
    if (name === '*' || module === '' || impact.now.scopes.resolveImport(user, binding).is !== 'unknown')
      return undefined;
    const was = resolveBefore(impact, user, binding);
    if ((was.is !== 'definition' && was.is !== 'module') || isWrittenAgain(name)) return undefined;
    return dropped.find((one) => {
      if (one.local !== undefined)
        return [name, ...(one.module.startsWith('mod ') ? module.split('.') : [])].includes(one.local);
      const whole = impact.before.scopes.resolveImport(old, one);
      const taken = impact.before.memberOf(whole, name);
      return taken?.is === 'definition' && was.is === 'definition' && taken.definition === was.definition;
    });
  };
  return [...findTakers(impact, file.path, dropped)].flatMap((path): ReviewFinding | [] => {
    const user = dialectOf(path)?.family === dialectOf(file.path)?.family ? impact.file(path) : undefined;
    const broken = (user?.imports.bindings ?? []).flatMap((binding) => {
      const way = wayOf(user as FileFacts, binding);
      return way ? { way, name: way.local ?? (binding.name as string), start: binding.start } : [];
    });
    const [first] = broken;
    if (!user || !first) return [];
    const names = [...new Set(broken.map(({ name }) => name))];
    return {
      code: 'dangling_use',
      severity: makesNamesAtRunTime(impact.now, file, false) ? 'warning' : 'error',
      path,
      lines: linesOf(
        broken.map(({ name, start }) => ({
          line: codeIn(user).lineAt(Math.max(start, user.text.indexOf(name, start))),
        })),
      ),
      definition: first.name,
      ...causeOf(impact, changed, codeIn(old).lineAt(first.way.start)),
      message: `${changed.path} no longer offers ${listAndCount(names, MAX_NAMES_SHOWN)}, which this file still imports.`,
    };
  });
}
