// The names that a changed file no longer offers.

import { definedIn, isConstructor } from '../../../analysis/links/breaks.js';
import { codeIn } from '../../../analysis/links/code.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { isTopLevel } from '../../../analysis/links/scopes.js';
import { findImporters } from '../../../analysis/links/uses.js';
import type { Defined } from '../../../analysis/links/value.js';
import { nameOf } from '../../../common/base/paths.js';
import type { Definition } from '../../../snapshot/facts/definitions.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { isTitled } from '../../../snapshot/facts/test-cases.js';
import type { ChangedFile } from '../../../work/changes/model.js';
import type { Impact } from '../impact.js';

export interface Loss {
  changed: ChangedFile;
  old: FileFacts;
  name: string;
  /** Its line in the old text. */
  line: number;
  /** What it meant. That lies in another file when this one only passed the name on. */
  target: Defined;
  /** With `target`. */
  overloads: Defined[];
  isMember: boolean;
  /** Today's name of the type that it was a member of. */
  owner?: string;
  /** What it was renamed to. */
  heir?: Definition;
}

function findLostDefinitions(impact: Impact, changed: ChangedFile, old: FileFacts): Loss[] {
  const now = impact.file(changed.path);
  const removed = changed.definitions.filter((one) => one.change === 'removed' && !one.isLocal);
  // A script reaches a moved file's names only through an import of it, which is the line to mend.
  const hasMoved =
    dialectOf(old.path)?.family !== 'javascript' &&
    (changed.status === 'renamed' || old.imports.namespace !== now?.imports.namespace);
  const moved = hasMoved ? old.definitions.filter((one) => isTopLevel(old, one)) : [];
  const goneNames = new Set(removed.filter((one) => !isConstructor(one)).map(({ name }) => name));
  return [...removed, ...moved].flatMap((one): Loss | [] => {
    const overloads = definedIn(old, one).filter(({ definition }) => !isTitled(definition));
    const [target] = overloads;
    if (!target) return [];
    const { name, container, lines } = target.definition;
    const isMember = !isTopLevel(old, target.definition);
    const hasLostOwner = container !== undefined && goneNames.has(container);
    // The old name of its type is now an alias of the new.
    const isAliased = now?.definitions.some((type) => type.name === container && type.kind === 'type');
    const isUnderAlias =
      isAliased && changed.definitions.some((other) => other.change === 'added' && other.name === name);
    if (isConstructor(one) || isUnderAlias) return [];
    const owner = hasLostOwner ? impact.heirOfType(changed, container)?.name : container;
    // A member that went with its class, or stayed with it under its new name, is told of with the class.
    if (hasLostOwner && (!owner || !isMember || definedIn(now, { name, container: owner }).length > 0)) return [];
    const heir = impact.heirOf(changed, target.definition);
    return { changed, old, name, line: lines[0], target, overloads, isMember, owner, heir };
  });
}

/** Python and Rust pass on what they import, and JavaScript what it exports again. */
function findLostReexports(impact: Impact, changed: ChangedFile, old: FileFacts): Loss[] {
  const kept = new Set(impact.file(changed.path)?.imports.bindings.map(({ kind, local }) => `${kind} ${local}`));
  const { family, sees } = dialectOf(old.path) ?? {};
  const passesImportsOn = sees === 'file' && family !== 'javascript';
  // A package's names are also reached through its parents, and Rust's imports lead past the module that passes them on.
  const isEntry = family === 'rust' || nameOf(old.path) === '__init__.py';
  let importers: FileFacts[] | undefined;
  // Most imports are dropped because they are not needed, and nobody took them from here.
  const mayBeTaken = (name: string): boolean => {
    importers ??= findImporters(impact.before, old.path);
    return importers.some(
      ({ text, imports }) =>
        text.includes(name) || imports.bindings.some((one) => one.name === '*' || one.kind === 'export'),
    );
  };
  return old.imports.bindings.flatMap((binding): Loss | [] => {
    const { kind, local: name, start } = binding;
    if (!name || kept.has(`${kind} ${name}`) || (kind !== 'export' && !passesImportsOn)) return [];
    const target = impact.before.scopes.resolveImport(old, binding);
    if (target.is !== 'definition' || target.definition.name !== name || target.file.path === old.path) return [];
    // A definition that is itself gone is told of with its own file.
    if (definedIn(impact.file(target.file.path), target.definition).length === 0) return [];
    if (!isEntry && !mayBeTaken(name)) return [];
    const isMember = !isTopLevel(target.file, target.definition);
    return { changed, old, name, line: codeIn(old).lineAt(start), target, overloads: [target], isMember };
  });
}

export function findLosses(impact: Impact, changed: ChangedFile): Loss[] {
  const old = impact.oldFile(changed);
  if (!old || !dialectOf(old.path) || (changed.status !== 'deleted' && !impact.file(changed.path))) return [];
  const own = findLostDefinitions(impact, changed, old);
  const passedOn = findLostReexports(impact, changed, old).filter(({ name }) => own.every((one) => one.name !== name));
  return [...new Map([...own, ...passedOn].map((loss) => [`${loss.name} ${loss.line}`, loss])).values()];
}
