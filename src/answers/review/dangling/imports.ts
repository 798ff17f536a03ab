// Imports that led to a file before the change, and lead nowhere now.

import { codeIn } from '../../../analysis/links/code.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { findImporters } from '../../../analysis/links/uses.js';
import { directoryOf, stemOf } from '../../../common/base/paths.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import type { Import } from '../../../snapshot/facts/imports/import.js';
import type { ChangedFile } from '../../../work/changes/model.js';
import { linesOf } from '../finding.js';
import type { Impact } from '../impact.js';

/** Java and Rust import definitions, which are told of by name. Only Rust's `mod` names a file. */
const importsFiles = (path: string): boolean => dialectOf(path) !== undefined && !dialectOf(path)?.importsPaths;

const linesOfImports = (file: FileFacts, imports: readonly Import[]): number[] =>
  linesOf(
    imports.map(({ start, module }) => ({
      line: codeIn(file).lineAt(Math.max(start, file.text.indexOf(module, start))),
    })),
  );

function isBroken(impact: Impact, file: FileFacts, binding: Import, lost: string): boolean {
  const isOfFile = importsFiles(file.path) || (binding.module.startsWith('mod ') && !file.text.includes('#[path'));
  if (!isOfFile) return false;
  const [before, now] = [impact.beforeFor(file.path).scopes, impact.now.scopes];
  if (!before.filesImported(file, binding).includes(lost)) return false;
  if (now.resolveModule(file.path, binding.module).is !== 'module') return true;
  // `from shop import tax` still finds its package, and no longer the module in it.
  return before.resolveImport(file, binding).is === 'module' && now.resolveImport(file, binding).is === 'unknown';
}

function findImportsOfLostFile(impact: Impact, changed: ChangedFile, lost: string): ReviewFinding[] {
  const { project, scopes } = impact.now;
  const importers = dialectOf(lost)
    ? findImporters(impact.before, lost).map(({ path }) => path)
    : project.holders(stemOf(lost));
  // Go imports a directory.
  const [what, place] =
    dialectOf(lost)?.sees === 'directory'
      ? [`The package ${directoryOf(lost)}`, directoryOf(changed.path)]
      : [lost, changed.path];
  const fate = changed.status === 'renamed' ? `now ${place}` : 'deleted';
  return [...new Set([...importers, ...impact.changed.keys()])].flatMap((path): ReviewFinding | [] => {
    const file = impact.file(path);
    const broken = file?.imports.bindings.filter((binding) => isBroken(impact, file, binding, lost)) ?? [];
    if (!file || broken.length === 0) return [];
    // A name that is no relative path may now mean a dependency.
    const mayBeDependency =
      changed.status === 'deleted' && broken.every(({ module }) => scopes.resolveModule(path, module).is === 'foreign');
    return {
      code: 'dangling_use',
      severity: mayBeDependency || dialectOf(path)?.sees === 'all' ? 'warning' : 'error',
      path,
      lines: linesOfImports(file, broken),
      because: changed.path,
      message: `${what} is ${fate}, and is still imported here.`,
    };
  });
}

/** The relative imports that led to a file until their own file was moved, or their path rewritten. */
function findStrandedImports(impact: Impact, changed: ChangedFile, old: FileFacts): ReviewFinding[] {
  const { path } = changed;
  const file = importsFiles(path) ? impact.file(path) : undefined;
  const takes = ({ name, local }: Import, other: Import): boolean =>
    local !== undefined && local === other.local && name === other.name;
  const stranded = (file?.imports.bindings ?? []).flatMap((binding) => {
    const { module } = binding;
    const same = old.imports.bindings.find((one) => one.module === module);
    if (!module.startsWith('.') || (same && old.path === path)) return [];
    if (impact.now.scopes.resolveModule(path, module).is === 'module') return [];
    const was = same ?? old.imports.bindings.find((one) => takes(one, binding));
    const target = was && impact.before.scopes.resolveModule(old.path, was.module);
    if (target?.is !== 'module') return [];
    // Unless it follows a move, a new path may be that of a file which a build makes.
    const isSure = old.path !== path || impact.change.files.some(({ from = '' }) => target.paths.includes(from));
    return { ...binding, isSure };
  });
  if (!file || stranded.length === 0) return [];
  const modules = [...new Set(stranded.map(({ module }) => module))].join(', ');
  const lines = linesOfImports(file, stranded);
  const message =
    old.path === path
      ? `The import is now from ${modules}, which leads to no file.`
      : `It has moved from ${old.path}, and from here ${modules} leads to no file.`;
  const severity = stranded.some(({ isSure }) => isSure) ? 'error' : 'warning';
  return [{ code: 'dangling_use', severity, path, lines, because: path, because_line: lines[0], message }];
}

export function findDanglingImports(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  const old = impact.oldFile(changed);
  if (!old) return [];
  const stranded = findStrandedImports(impact, changed, old);
  const isThere = changed.status === 'modified' || impact.now.project.has(old.path);
  const imports = isThere ? [] : findImportsOfLostFile(impact, changed, old.path);
  return [...stranded, ...imports.filter(({ path }) => path !== stranded[0]?.path)];
}
