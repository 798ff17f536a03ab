// After a rebase, an added line may use what the base removed meanwhile.

import { isBuiltIn, resolveField, typeOfReceiver } from '../../analysis/links/breaks.js';
import { codeIn, definitionsCalled } from '../../analysis/links/code.js';
import { dialectOf } from '../../analysis/links/dialects.js';
import type { Linker } from '../../analysis/links/linker.js';
import { isVariable } from '../../analysis/links/value.js';
import { compareText } from '../../common/base/order.js';
import { stemOf } from '../../common/base/paths.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import type { Import } from '../../snapshot/facts/imports/import.js';
import { isWrittenAsCode } from '../../snapshot/index/words.js';
import type { Hunk } from '../../work/changes/model.js';
import { findDanglingIn } from './dangling/dangling.js';
import type { Check } from './finding.js';
import type { Impact } from './impact.js';

const MAX_NAMES = 20;
/** A name that more files hold than this is one that the repository still lives with, such as a test runner's global. */
const MAX_HOLDERS = 8;
/** A name that is called, is a member, or is a key. */
const USED = /(?<![\w$])[A-Za-z_$][\w$]{2,}(?=[(:])|(?<=\.|->)[A-Za-z_$][\w$]{2,}/g;

/** An import by a path of names that leads nowhere looks like one of a dependency, but for sharing the file's own root. */
function leadsNowhere({ scopes }: Linker, file: FileFacts, binding: Import): boolean {
  const root = file.imports.namespace?.split('.').slice(0, 2).join('.');
  const { is } = scopes.resolveImport(file, binding);
  const isOurs = dialectOf(file.path)?.importsPaths === true && root !== undefined && binding.module.startsWith(root);
  return is === 'unknown' || (is === 'foreign' && isOurs);
}

function findUnknownImports(impact: Impact, file: FileFacts): string[] {
  const code = codeIn(file);
  return file.imports.bindings
    .filter(({ start, end }) => impact.isAdded(file.path, code.lineAt(start), code.lineAt(end - 1)))
    .filter((binding) => leadsNowhere(impact.now, file, binding))
    .map(({ name, module }) => (name && name !== 'default' ? name : stemOf(module)))
    .filter((name) => /^[\w$-]+$/.test(name));
}

/** `doubtful` are members that a library may give, of a name that only the changed files hold. */
function findUnknownUses({ now, changed }: Impact, file: FileFacts, hunks: readonly Hunk[]) {
  const code = codeIn(file);
  const firstUses = new Map<string, [name: string, start: number]>();
  for (const { newFirst, newCount } of hunks.filter((hunk) => hunk.newCount > 0)) {
    const [from, to] = code.offsetsOf({ lines: [newFirst, newFirst + newCount - 1] });
    for (const { 0: name, index } of code.text.slice(from, to).matchAll(USED)) {
      const form = code.text.slice(from + index, from + index + name.length + 1);
      if (!firstUses.has(form)) firstUses.set(form, [name, from + index]);
    }
  }
  const [unknown, doubtful]: [string[], string[]] = [[], []];
  for (const [name, start] of firstUses.values()) {
    if (isBuiltIn(file.path, name) || definitionsCalled(file, name).length > 0) continue;
    const isCalled = code.text[start + name.length] === '(';
    if (!isCalled && !isWrittenAsCode(name)) continue;
    const holders = now.project.holders(name);
    if (holders.length > MAX_HOLDERS) continue;
    const { value, receiver } = resolveField(now, file, start, start + name.length);
    if (!receiver) {
      if (isCalled && !value) unknown.push(name);
    } else if (!value || value.is === 'unknown' || value.is === 'foreign') {
      const type = typeOfReceiver(now, receiver);
      const isOfOurType = type.is === 'definition';
      const isOnlyHere = holders.every((path) => changed.has(path) || !dialectOf(path));
      if (!value || (isOfOurType && isVariable(receiver) && now.memberOf(type, name) === undefined)) unknown.push(name);
      else if (isOfOurType || (isCalled && value.is === 'unknown' && isOnlyHere && isWrittenAsCode(name)))
        doubtful.push(name);
    }
  }
  return { unknown, doubtful };
}

/** The names that the added lines import or use, and that nothing in the repository gives. */
export function findUnknownNames(impact: Impact): string[] {
  const [names, members] = [new Set<string>(), new Set<string>()];
  for (const { path, hunks } of impact.change.files) {
    const file = names.size < MAX_NAMES && dialectOf(path) ? impact.file(path) : undefined;
    if (!file) continue;
    const { unknown, doubtful } = findUnknownUses(impact, file, hunks);
    for (const name of [...findUnknownImports(impact, file), ...unknown]) names.add(name);
    for (const name of doubtful) members.add(name);
  }
  return [...new Set([...names, ...members])].slice(0, MAX_NAMES).sort(compareText);
}

export const findUsesOfBaseRemovals: Check = ({ impact, recent }) =>
  recent.flatMap((commit) =>
    findDanglingIn(commit).flatMap((finding) => {
      const lines = finding.lines?.filter((line) => impact.isAdded(finding.path, line)) ?? [];
      const message = `${finding.message} The base did that in ${commit.change.key.slice(0, 10)}.`;
      return lines[0] ? { ...finding, lines, because: finding.path, because_line: lines[0], message } : [];
    }),
  );
