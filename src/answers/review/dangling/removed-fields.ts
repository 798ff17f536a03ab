// A field that is removed, and still read from a value of its type.

import { isSureToLack, makesNamesAtRunTime, resolveField, typeOfReceiver } from '../../../analysis/links/breaks.js';
import { codeIn, findWord } from '../../../analysis/links/code.js';
import { declaresField } from '../../../analysis/links/declarations.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { TYPE_KINDS } from '../../../analysis/links/value.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { findRemovedFields, findRenamedFields } from '../../../work/changes/lost-names.js';
import type { ChangedFile } from '../../../work/changes/model.js';
import { causeOf, isSample, linesOf } from '../finding.js';
import type { Impact } from '../impact.js';

/** A word that more files hold is sought only in those that name its type too. */
const MAX_HOLDERS = 50;
const ASSIGNMENT = /\s*=(?!=)/y;

/** The untouched lines that read it from a type of the changed file which had it, and surely lacks it now. */
function findReads(impact: Impact, user: FileFacts, old: FileFacts, name: string): { line: number }[] {
  const { now, before } = impact;
  const code = codeIn(user);
  return findWord(code.text, name).flatMap((at) => {
    const line = code.lineAt(at);
    const { receiver } = impact.isAdded(user.path, line) ? {} : resolveField(now, user, at, at + name.length);
    const type = receiver && typeOfReceiver(now, receiver);
    if (type?.is !== 'definition' || !TYPE_KINDS.has(type.definition.kind)) return [];
    if (now.memberOf(type, name, 'field') !== undefined || !isSureToLack(now, type, name)) return [];
    const was = before.scopes.definitionsOf(type.definition.name).find(({ file }) => file.path === type.file.path);
    const member = was && before.memberOf(was, name, 'field');
    return member?.is === 'variable' && member.file === old ? { line } : [];
  });
}

export function findUsesOfRemovedFields(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  const { project } = impact.now;
  const { family, isDynamic } = dialectOf(changed.path) ?? {};
  const [old, file] = [impact.oldFile(changed), impact.file(changed.path)];
  if (!family || !old || !file || isSample(changed.path) || makesNamesAtRunTime(impact.now, file, true)) return [];
  const renamed = new Set(findRenamedFields(old, file, changed.hunks).map(({ name }) => name));
  const removed = findRemovedFields(old, file, changed.hunks).filter(({ name }) => !renamed.has(name));
  return removed.flatMap(({ name, line }) => {
    const holders = project.holders(name);
    const owner = old.definitions.findLast(({ kind, lines }) => TYPE_KINDS.has(kind) && lines[0] <= line);
    const near = new Set(holders.length > MAX_HOLDERS ? project.holders(owner?.name ?? '') : holders);
    const users = holders.flatMap(
      (path) => (near.has(path) && dialectOf(path)?.family === family && impact.file(path)) || [],
    );
    // Without a compiler, a subclass or any assignment can give an object the field.
    const givesIt = (user: FileFacts): boolean =>
      declaresField(user, name) ||
      findWord(user.masked.code, name).some(
        (at) =>
          user.text[at - 1] === '.' &&
          impact.isAdded(user.path, codeIn(user).lineAt(at)) &&
          codeIn(user).lengthAt(ASSIGNMENT, at + name.length) >= 0,
      );
    if (isDynamic && users.some((user) => !isSample(user.path) && givesIt(user))) return [];
    return users.flatMap((user): ReviewFinding | [] => {
      const reads = findReads(impact, user, old, name);
      if (reads.length === 0) return [];
      return {
        code: 'dangling_use',
        severity: 'warning',
        path: user.path,
        lines: linesOf(reads),
        definition: name,
        ...causeOf(impact, changed, line),
        message: `The field ${name} is gone from ${changed.path}, and is still used here.`,
      };
    });
  });
}
